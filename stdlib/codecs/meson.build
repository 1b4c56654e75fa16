plugins += {'kind': 'module', 'name': '_codecs',
  'sources': files('charmap.cpp', 'escapes.cpp', 'module.cpp', 'utf7.cpp', 'wide.cpp')}
