plugins += {
  'kind': 'module',
  'name': 'sys',
  'sources': files('execution.cpp', 'facts.cpp', 'hooks.cpp', 'module.cpp', 'monitoring.cpp', 'streams.cpp'),
  'cpp_args': lib_version_args + ['-DPYCORE_CLANG="@0@"'.format(cpp.version())],
}
