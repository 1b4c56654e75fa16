plugins += {'kind': 'module', 'name': '_warnings', 'sources': files('warnings.cpp')}
