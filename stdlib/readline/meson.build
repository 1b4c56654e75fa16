plugins += {'kind': 'module', 'name': 'readline', 'sources': files('readline.cpp'), 'dependencies': dependency('libedit')}
