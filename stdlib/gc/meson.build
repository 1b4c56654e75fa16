plugins += {'kind': 'module', 'name': 'gc', 'sources': files('gc.cpp')}
