core_sources += files('clock.cpp', 'processes.cpp', 'streams.cpp', 'system_calls.cpp')
