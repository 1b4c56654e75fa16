plugins += {'kind': 'module', 'name': 'array', 'sources': files(
  'module.cpp',
  'operators.cpp',
  'pickling.cpp',
  'storage.cpp',
)}
