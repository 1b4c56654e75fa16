plugins += {'kind': 'module', 'name': '_signal', 'sources': files('signal.cpp')}
