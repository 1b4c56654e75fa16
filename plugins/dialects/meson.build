plugins += {
  'kind': 'dialect',
  'name': '2.7',
  'sources': python2_sources,
  'dependencies': python2_dependencies,
  'cpp_args': '-DPYCORE_LIB27_MICRO=' + (lib27_micro_version == '' ? '18' : lib27_micro_version),
}
