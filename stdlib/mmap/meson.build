plugins += {'kind': 'module', 'name': 'mmap', 'sources': files('mmap.cpp')}
