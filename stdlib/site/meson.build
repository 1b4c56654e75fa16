plugins += {'kind': 'module', 'name': 'site', 'sources': files('site.cpp')}
