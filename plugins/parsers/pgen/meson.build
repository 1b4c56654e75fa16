plugins += {
  'kind': 'parser',
  'name': 'pgen',
  'sources': files('driver.cpp', 'expression_builders.cpp', 'generator.cpp', 'grammar_reader.cpp',
    'pattern_builders.cpp', 'plugin.cpp', 'reader.cpp', 'statement_builders.cpp', 'python27/expressions.cpp',
    'python27/language.cpp', 'python27/literals.cpp', 'python27/statements.cpp', 'python27/targets.cpp'),
  'dependencies': parser_support,
}
install_data('python313.gram', 'python27/python27.gram', install_dir: home_dir / 'grammars')
