plugins += {'kind': 'module', 'name': '_statistics', 'sources': files('statistics.cpp')}
