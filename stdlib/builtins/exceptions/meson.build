builtins_sources += files('attributes.cpp', 'base_exception.cpp', 'groups.cpp', 'hierarchy.cpp', 'os_error.cpp',
  'unicode_errors.cpp')
