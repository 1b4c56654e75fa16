core_sources += files('constructors.cpp', 'dict.cpp', 'items.cpp', 'list.cpp', 'record.cpp', 'set.cpp', 'slice.cpp', 'sort.cpp', 'tuple.cpp')
