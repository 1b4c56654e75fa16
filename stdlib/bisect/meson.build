plugins += {'kind': 'module', 'name': '_bisect', 'sources': files('module.cpp')}
