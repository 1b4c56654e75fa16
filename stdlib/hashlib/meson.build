plugins += {'kind': 'module', 'name': '_hashlib', 'sources': files('openssl.cpp'),
  'dependencies': dependency('libcrypto', version: '>=3.0')}
plugins += {'kind': 'module', 'name': '_blake2', 'sources': files('blake2.cpp')}
