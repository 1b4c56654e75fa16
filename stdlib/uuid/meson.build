plugins += {'kind': 'module', 'name': '_uuid', 'sources': files('uuid.cpp'), 'dependencies': dependency('uuid')}
