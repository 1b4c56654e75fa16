# The _symtable module shows the same scopes.
scopes_dep = declare_dependency(include_directories: '.', dependencies: boost,
  link_with: static_library('scopes', 'scopes.cpp', 'symbols.cpp', dependencies: [pycore_dep, boost],
    gnu_symbol_visibility: 'hidden'))
