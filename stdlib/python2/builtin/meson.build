python2_sources += files(
  'buffers.cpp', 'classic_classes.cpp', 'classic_operators.cpp', 'comparison.cpp', 'containers.cpp', 'exceptions.cpp',
  'floats.cpp', 'formatting.cpp', 'functions.cpp', 'install.cpp', 'integers.cpp', 'iteration.cpp', 'messages.cpp',
  'methods.cpp', 'names.cpp', 'new_classes.cpp', 'sets.cpp', 'string_methods.cpp', 'strings.cpp',
)
