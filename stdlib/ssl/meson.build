plugins += {'kind': 'module', 'name': '_ssl', 'dependencies': dependency('openssl', version: '>=3.0'),
  'sources': files('callbacks.cpp', 'certificates.cpp', 'connection.cpp', 'context.cpp', 'credentials.cpp', 'errors.cpp',
    'module.cpp', 'transfer.cpp')}
