plugins += {'kind': 'compiler', 'name': 'standard', 'dependencies': scopes_dep, 'sources': files(
  'builder.cpp', 'calls.cpp', 'comprehensions.cpp', 'control.cpp', 'definitions.cpp', 'dialects.cpp', 'expressions.cpp', 'handlers.cpp',
  'lines.cpp', 'literals.cpp', 'names.cpp', 'patterns.cpp', 'statements.cpp', 'units.cpp', 'unparse.cpp')}

plugins += {'kind': 'module', 'name': '_symtable', 'dependencies': scopes_dep, 'sources': symtable_sources}
