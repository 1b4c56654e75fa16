plugins += {'kind': 'opcodes', 'name': 'stack', 'dependencies': handlers_dep,
  'sources': files('decoder.cpp', 'emitter.cpp', 'plugin.cpp', 'wordcode.cpp')}
unit_test_sources += files('stack_test.cpp')
