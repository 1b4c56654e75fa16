plugins += {'kind': 'module', 'name': '_pickle', 'sources': files(
  'building.cpp',
  'globals.cpp',
  'loader.cpp',
  'module.cpp',
  'pickler.cpp',
  'reader.cpp',
  'reduction.cpp',
  'saver.cpp',
  'unpickler.cpp',
  'writer.cpp',
)}
