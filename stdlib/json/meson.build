plugins += {'kind': 'module', 'name': '_json', 'sources': files('encoder.cpp', 'module.cpp', 'scanner.cpp')}
