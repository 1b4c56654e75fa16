command_sources += files('main.cpp')
