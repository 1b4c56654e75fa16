python3_scanner = declare_dependency(include_directories: '.',
  link_with: static_library('python3-scanner', 'numbers.cpp', 'scanner.cpp', 'strings.cpp',
    include_directories: core_include, gnu_symbol_visibility: 'hidden', pic: true))

plugins += {'kind': 'tokenizer', 'name': 'python3', 'sources': files('plugin.cpp'), 'dependencies': python3_scanner}
plugins += {'kind': 'module', 'name': '_tokenize', 'sources': files('tokenize_module.cpp'),
  'dependencies': python3_scanner}
