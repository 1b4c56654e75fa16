core_sources += files('asynchronous.cpp', 'exception_groups.cpp', 'generics.cpp', 'patterns.cpp', 'statements.cpp', 'table.cpp',
  'type_parameters.cpp')
