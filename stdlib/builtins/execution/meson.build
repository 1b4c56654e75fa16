builtins_sources += files('async_generators.cpp', 'code_objects.cpp', 'frame_locals.cpp', 'frames.cpp', 'generators.cpp', 'install.cpp')
