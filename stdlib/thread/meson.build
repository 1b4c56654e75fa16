plugins += {'kind': 'module', 'name': '_thread', 'sources': files('locals.cpp', 'locks.cpp', 'module.cpp')}
