plugins += {
  'kind': 'module',
  'name': '_sre',
  'sources': files('characters.cpp', 'match.cpp', 'matcher.cpp', 'pattern.cpp', 'program.cpp', 'substitution.cpp'),
}
