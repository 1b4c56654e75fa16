plugins += {'kind': 'module', 'name': 'binascii', 'sources': files('module.cpp', 'quoted_printable.cpp'),
  'dependencies': dependency('zlib')}
