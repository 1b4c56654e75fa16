parser_support = declare_dependency(include_directories: '.',
  link_with: static_library('parser-support', 'context.cpp', 'literals.cpp', 'targets.cpp',
    include_directories: core_include, gnu_symbol_visibility: 'hidden', pic: true))
