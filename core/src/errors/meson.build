core_sources += files('error_writer.cpp', 'message.cpp', 'raising.cpp', 'reporting.cpp', 'spelling.cpp')
