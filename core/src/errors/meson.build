core_sources += files('message.cpp', 'raising.cpp', 'reporting.cpp', 'spelling.cpp')
