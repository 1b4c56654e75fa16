core_sources += files('dump.cpp', 'source.cpp', 'syntax.cpp', 'tree.cpp', 'validate.cpp')
