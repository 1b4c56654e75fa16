plugins += {'kind': 'module', 'name': '_abc', 'sources': files('abc.cpp')}
