register_sources = files(
  'bound_locals.cpp',
  'emitter.cpp',
  'encoding.cpp',
  'plugin.cpp',
)
plugins += {'kind': 'opcodes', 'name': 'register', 'sources': register_sources, 'dependencies': [handlers_dep, boost]}
