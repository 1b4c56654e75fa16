libcrypto = dependency('libcrypto', version: '>=3.0')
plugins += {'kind': 'module', 'name': '_hashlib', 'sources': files('openssl.cpp'), 'dependencies': libcrypto}
plugins += {'kind': 'module', 'name': '_blake2', 'sources': files('blake2.cpp')}

digest_families = declare_dependency(dependencies: libcrypto,
  link_with: static_library('digest-families', 'families.cpp', include_directories: core_include,
    dependencies: libcrypto, gnu_symbol_visibility: 'hidden', pic: true))
foreach family : ['md5', 'sha1', 'sha2', 'sha3']
  plugins += {'kind': 'module', 'name': '_' + family, 'sources': files('family_entry.cpp'),
    'cpp_args': '-DFAMILY=' + family + '_module', 'dependencies': digest_families}
endforeach
