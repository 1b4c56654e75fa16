plugins += {'kind': 'module', 'name': '_contextvars', 'sources': files('contextvars.cpp')}
