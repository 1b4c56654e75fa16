plugins += {'kind': 'module', 'name': 'fcntl', 'sources': files('fcntl.cpp')}
