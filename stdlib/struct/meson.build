plugins += {'kind': 'module', 'name': '_struct', 'sources': files('format.cpp', 'module.cpp')}
