plugins += {'kind': 'module', 'name': '_sqlite3', 'dependencies': dependency('sqlite3', version: '>=3.37'),
  'sources': files('blob.cpp', 'callbacks.cpp', 'connection.cpp', 'constants.cpp', 'cursor.cpp', 'module.cpp', 'row.cpp',
    'statements.cpp')}
