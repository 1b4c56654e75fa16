builtins_sources += files(
  'descriptors.cpp', 'function.cpp', 'methods.cpp', 'module.cpp', 'object.cpp', 'objects.cpp', 'pickling.cpp',
  'property.cpp', 'super.cpp', 'type.cpp', 'weak_reference.cpp',
)
