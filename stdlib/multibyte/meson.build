multibyte_tables = custom_target(output: 'multibyte_tables.h',
  input: [unicode_tools / 'multibyte_tables.py', unicode_tools / 'packing.py'],
  command: [cpython, '-B', '@INPUT0@', '@OUTPUT@'])

plugins += {'kind': 'module', 'name': '_multibytecodec',
  'sources': files('coder.cpp', 'iso2022.cpp', 'module.cpp', 'schemes.cpp', 'table.cpp'),
  'dependencies': declare_dependency(sources: multibyte_tables, include_directories: '.')}
