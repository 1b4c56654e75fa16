plugins += {'kind': 'module', 'name': '_random', 'sources': files('random.cpp')}
