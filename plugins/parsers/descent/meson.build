plugins += {
  'kind': 'parser',
  'name': 'descent',
  'sources': files('atoms.cpp', 'blocks.cpp', 'diagnostics.cpp', 'expressions.cpp', 'parameters.cpp', 'parser.cpp',
    'patterns.cpp', 'statements.cpp'),
  'dependencies': parser_support,
}
