plugins += {'kind': 'module', 'name': '_multiprocessing', 'sources': files('semaphore.cpp')}
plugins += {'kind': 'module', 'name': '_posixshmem', 'sources': files('shared_memory.cpp')}
