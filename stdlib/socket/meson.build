plugins += {'kind': 'module', 'name': '_socket', 'sources': files('addresses.cpp', 'module.cpp', 'socket.cpp')}
