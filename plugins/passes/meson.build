plugins += {'kind': 'pass', 'name': 'fold', 'sources': files('fold/fold.cpp', 'fold/trees.cpp')}
plugins += {'kind': 'pass', 'name': 'jump-threading', 'sources': files('jump-threading/jump_threading.cpp')}
plugins += {'kind': 'pass', 'name': 'dead-code', 'sources': files('dead-code/dead_code.cpp')}
plugins += {'kind': 'pass', 'name': 'peephole', 'sources': files('peephole/peephole.cpp')}
plugins += {'kind': 'pass', 'name': 'python', 'sources': files('python/python_passes.cpp')}
unit_test_sources += files('passes_test.cpp')
