core_sources += files('arithmetic.cpp', 'class_checks.cpp', 'comparison.cpp', 'items.cpp', 'iteration.cpp', 'text_forms.cpp')
