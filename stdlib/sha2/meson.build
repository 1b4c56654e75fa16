plugins += {'kind': 'module', 'name': '_sha2', 'sources': files('sha2.cpp'), 'dependencies': dependency('libcrypto')}
