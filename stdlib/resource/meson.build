plugins += {'kind': 'module', 'name': 'resource', 'sources': files('resource.cpp')}
