builtins_sources += files('generic_alias.cpp', 'parameters.cpp', 'union.cpp')
