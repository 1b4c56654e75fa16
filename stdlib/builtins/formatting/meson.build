builtins_sources += files('fields.cpp', 'percent.cpp', 'specification.cpp', 'str_format.cpp')
format_fields_sources = files('fields.cpp')
