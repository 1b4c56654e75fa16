database_tables = custom_target(output: ['property_tables.h', 'name_tables.h'],
  input: [unicode_tools / 'database_tables.py', unicode_tools / 'packing.py'],
  command: [cpython, '-B', '@INPUT0@', '@OUTPUT@'])

plugins += {'kind': 'module', 'name': 'unicodedata', 'sources': files('module.cpp', 'names.cpp', 'properties.cpp'),
  'dependencies': declare_dependency(sources: database_tables, include_directories: '.')}
