plugins += {'kind': 'module', 'name': 'readline', 'sources': files('keyboard.cpp', 'readline.cpp'), 'dependencies': dependency('libedit')}
