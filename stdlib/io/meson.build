plugins += {'kind': 'module', 'name': '_io', 'sources': files('base.cpp', 'buffered.cpp', 'buffered_types.cpp',
  'bytes_io.cpp', 'file_io.cpp', 'module.cpp', 'newlines.cpp', 'string_io.cpp', 'text_codec.cpp', 'text_io.cpp',
  'text_position.cpp', 'text_type.cpp')}
