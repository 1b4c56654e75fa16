plugins += {'kind': 'module', 'name': '_csv', 'sources': files('dialect.cpp', 'module.cpp', 'reader.cpp', 'writer.cpp')}
