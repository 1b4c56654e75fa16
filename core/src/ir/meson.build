core_sources += files('blocks.cpp', 'constant_pool.cpp', 'instructions.cpp', 'pipeline.cpp', 'text.cpp')
