plugins += {'kind': 'module', 'name': '_weakref', 'sources': files('module.cpp', 'proxy.cpp')}
