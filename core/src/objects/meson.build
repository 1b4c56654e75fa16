core_sources += files(
  'attributes.cpp', 'class_buffers.cpp', 'class_creation.cpp', 'dispatchers.cpp', 'inheritance.cpp',
  'instantiation.cpp', 'mapping_proxy.cpp', 'module.cpp', 'namespace.cpp', 'native_type.cpp', 'semantics.cpp', 'shape.cpp', 'slot_inheritance.cpp',
  'special_methods.cpp', 'type.cpp',
)
