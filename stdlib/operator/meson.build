plugins += {'kind': 'module', 'name': '_operator', 'sources': files('getters.cpp', 'module.cpp')}
