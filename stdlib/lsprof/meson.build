plugins += {'kind': 'module', 'name': '_lsprof', 'sources': files('lsprof.cpp')}
