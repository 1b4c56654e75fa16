builtins_sources += files(
  'dict_iterators.cpp',
  'dict_type.cpp',
  'dict_views.cpp',
  'install.cpp',
  'iterator_types.cpp',
  'list_type.cpp',
  'range_type.cpp',
  'sequence_iterators.cpp',
  'set_algebra.cpp',
  'set_type.cpp',
  'slice_type.cpp',
  'tuple_type.cpp',
)
