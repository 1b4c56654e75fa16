plugins += {
  'kind': 'module',
  'name': '_sre',
  'sources': files(
    'characters.cpp',
    'match.cpp',
    'matcher.cpp',
    'pattern.cpp',
    'program.cpp',
    're2_syntax.cpp',
    'scout.cpp',
    'substitution.cpp',
  ),
}
plugins += {'kind': 'regex', 'name': 're2', 'sources': files('re2_engine.cpp'), 'dependencies': dependency('re2')}
