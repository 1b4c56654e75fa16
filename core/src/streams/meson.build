core_sources += files('streams.cpp')
