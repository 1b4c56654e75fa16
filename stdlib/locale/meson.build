plugins += {'kind': 'module', 'name': '_locale', 'sources': files('locale.cpp')}
