handler_sources = files(
  'arithmetic.cpp',
  'attribute_cache.cpp',
  'attributes.cpp',
  'builders.cpp',
  'calls.cpp',
  'comparisons.cpp',
  'control.cpp',
  'install.cpp',
  'items.cpp',
  'keyword_calls.cpp',
  'loops.cpp',
  'pairs.cpp',
  'variables.cpp',
)

handlers_dep = declare_dependency(
  link_with: static_library('handlers', handler_sources, dependencies: pycore_dep, gnu_symbol_visibility: 'hidden'))
