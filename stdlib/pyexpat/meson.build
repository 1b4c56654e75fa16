plugins += {'kind': 'module', 'name': 'pyexpat', 'sources': files('events.cpp', 'module.cpp', 'parser.cpp'),
  'dependencies': dependency('expat')}
