plugins += {'kind': 'module', 'name': 'select', 'sources': files('select.cpp')}
