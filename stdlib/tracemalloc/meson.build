plugins += {'kind': 'module', 'name': '_tracemalloc', 'sources': files('tracemalloc.cpp')}
