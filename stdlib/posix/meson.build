plugins += {'kind': 'module', 'name': 'posix', 'sources': files('constants.cpp', 'descriptors.cpp', 'folders.cpp',
  'identity.cpp', 'module.cpp', 'paths.cpp', 'processes.cpp', 'scheduling.cpp', 'spawn.cpp', 'status.cpp', 'system.cpp',
  'timers.cpp')}
