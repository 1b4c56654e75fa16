core_sources += files('dict.cpp', 'items.cpp', 'list.cpp', 'record.cpp', 'set.cpp', 'slice.cpp', 'sort.cpp', 'tuple.cpp')
