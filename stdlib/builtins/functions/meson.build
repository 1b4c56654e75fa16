builtins_sources += files('code.cpp', 'console.cpp', 'install.cpp', 'iteration.cpp', 'numbers.cpp', 'objects.cpp')
