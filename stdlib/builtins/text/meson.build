builtins_sources += files('binary.cpp', 'bytearray_type.cpp', 'bytes_type.cpp', 'item_formats.cpp',
  'iterators.cpp', 'letter_case.cpp', 'memory_view.cpp', 'memory_view_items.cpp', 'rewriting.cpp', 'searching.cpp',
  'splitting.cpp', 'str_type.cpp', 'strided.cpp', 'strings.cpp')
