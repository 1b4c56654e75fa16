core_sources += files('streams.cpp', 'system_calls.cpp')
