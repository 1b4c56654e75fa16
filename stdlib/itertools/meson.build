plugins += {'kind': 'module', 'name': 'itertools', 'sources': files('combinatorics.cpp', 'combiners.cpp', 'filters.cpp', 'module.cpp', 'sources.cpp', 'splitters.cpp')}
