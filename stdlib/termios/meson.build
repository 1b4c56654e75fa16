plugins += {'kind': 'module', 'name': 'termios', 'sources': files('termios.cpp')}
