core_sources += files('blocks.cpp', 'code_writer.cpp', 'constant_pool.cpp', 'instructions.cpp', 'pipeline.cpp', 'text.cpp')
