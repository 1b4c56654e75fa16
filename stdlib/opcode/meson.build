plugins += {'kind': 'module', 'name': '_opcode', 'sources': files('module.cpp')}
