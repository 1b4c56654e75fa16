plugins += {'kind': 'opcodes', 'name': 'classic', 'dependencies': stack_machine_dep,
  'sources': files('bytecode.cpp', 'decoder.cpp', 'emitter.cpp', 'plugin.cpp')}
