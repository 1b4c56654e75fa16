core_sources += files('argument_errors.cpp', 'binder.cpp', 'calling.cpp', 'native_function.cpp')
