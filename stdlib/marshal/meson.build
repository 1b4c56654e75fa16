plugins += {'kind': 'module', 'name': 'marshal', 'sources': files('marshal.cpp')}
