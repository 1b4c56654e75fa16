stack_machine_dep = declare_dependency(dependencies: handlers_dep,
  link_with: static_library('stack-machine', 'decoder.cpp', 'emitter.cpp', 'stack_machine.cpp',
    dependencies: pycore_dep, gnu_symbol_visibility: 'hidden'))
