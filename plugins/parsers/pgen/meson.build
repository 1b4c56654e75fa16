plugins += {
  'kind': 'parser',
  'name': 'pgen',
  'sources': files('driver.cpp', 'expression_builders.cpp', 'generator.cpp', 'grammar_reader.cpp',
    'pattern_builders.cpp', 'plugin.cpp', 'reader.cpp', 'statement_builders.cpp'),
  'dependencies': parser_support,
}
install_data('python313.gram', install_dir: home_dir / 'grammars')
