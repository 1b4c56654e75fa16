plugins += {'kind': 'dispatch', 'name': 'loop', 'cpp_args': ['-mllvm', '-jump-threading-threshold=200'],
            'sources': files('loops.cpp', 'plugin.cpp', '../opcodes/handlers/attribute_cache.cpp')}
