plugins += {'kind': 'opcodes', 'name': 'stack', 'dependencies': stack_machine_dep,
  'sources': files('decoder.cpp', 'emitter.cpp', 'plugin.cpp', 'wordcode.cpp')}
unit_test_sources += files('stack_test.cpp')
