plugins += {'kind': 'module', 'name': '_heapq', 'sources': files('module.cpp')}
