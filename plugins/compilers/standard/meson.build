# The _symtable module shows the same scopes.
scopes_dep = declare_dependency(include_directories: '.',
  link_with: static_library('scopes', 'scopes.cpp', 'symbols.cpp', dependencies: pycore_dep,
    gnu_symbol_visibility: 'hidden'))

plugins += {'kind': 'compiler', 'name': 'standard', 'dependencies': scopes_dep, 'sources': files(
  'builder.cpp', 'calls.cpp', 'comprehensions.cpp', 'control.cpp', 'definitions.cpp', 'expressions.cpp', 'handlers.cpp',
  'lines.cpp', 'literals.cpp', 'names.cpp', 'patterns.cpp', 'statements.cpp', 'units.cpp', 'unparse.cpp')}

plugins += {'kind': 'module', 'name': '_symtable', 'dependencies': scopes_dep, 'sources': symtable_sources}
