plugins += {'kind': 'module', 'name': 'errno', 'sources': files('errno.cpp')}
