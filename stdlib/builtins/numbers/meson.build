builtins_sources += files('complex.cpp', 'float.cpp', 'float_hex.cpp', 'int.cpp', 'numbers.cpp')
