plugins += {'kind': 'module', 'name': '_asyncio', 'sources': files('future.cpp', 'module.cpp', 'task.cpp')}
