plugins += {'kind': 'module', 'name': '_imp', 'sources': files('imp.cpp')}
