plugins += {'kind': 'module', 'name': '_functools', 'sources': files('lru_cache.cpp', 'module.cpp', 'partial.cpp')}
