plugins += {'kind': 'module', 'name': '_ast', 'sources': files('conversion.cpp', 'node_classes.cpp')}
