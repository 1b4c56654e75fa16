# The _symtable module shows the same scopes.
scopes_sources = files('scopes.cpp', 'symbols.cpp')

plugins += {'kind': 'compiler', 'name': 'standard', 'sources': scopes_sources + files(
  'builder.cpp', 'calls.cpp', 'comprehensions.cpp', 'control.cpp', 'definitions.cpp', 'expressions.cpp', 'handlers.cpp',
  'lines.cpp', 'literals.cpp', 'names.cpp', 'patterns.cpp', 'statements.cpp', 'units.cpp', 'unparse.cpp')}
