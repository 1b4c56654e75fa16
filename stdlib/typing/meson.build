plugins += {'kind': 'module', 'name': '_typing', 'sources': files('module.cpp', 'variables.cpp')}
