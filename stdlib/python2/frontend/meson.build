python2_sources += files('exceptions.cpp', 'execution.cpp', 'install.cpp', 'source.cpp')
