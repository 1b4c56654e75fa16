plugins += {'kind': 'module', 'name': 'faulthandler', 'sources': files('faulthandler.cpp')}
