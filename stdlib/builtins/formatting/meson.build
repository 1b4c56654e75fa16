builtins_sources += files('percent.cpp', 'specification.cpp', 'str_format.cpp') + format_fields_sources
