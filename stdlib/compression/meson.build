plugins += {'kind': 'module', 'name': 'zlib', 'sources': files('zlib.cpp'), 'dependencies': dependency('zlib')}
plugins += {'kind': 'module', 'name': '_bz2', 'sources': files('bz2.cpp'), 'dependencies': cpp.find_library('bz2')}
plugins += {'kind': 'module', 'name': '_lzma', 'sources': files('lzma.cpp', 'lzma_filters.cpp'),
  'dependencies': dependency('liblzma')}
