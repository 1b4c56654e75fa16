plugins += {'kind': 'dispatch', 'name': 'loop',
            'sources': files('loops.cpp', 'plugin.cpp', '../opcodes/handlers/attribute_cache.cpp')}
