core_sources += files('coercions.cpp', 'float_arithmetic.cpp', 'float_text.cpp', 'hashing.cpp', 'int_arithmetic.cpp',
  'int_builder.cpp', 'int_conversions.cpp', 'long_operation.cpp')
