plugins += {'kind': 'module', 'name': 'atexit', 'sources': files('atexit.cpp')}
