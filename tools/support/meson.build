tools_sources += files('command_line.cpp', 'files.cpp', 'installation.cpp', 'process.cpp', 'report_text.cpp')
tools_test_sources += files('command_line_test.cpp', 'process_test.cpp')
tools_deps += [
  dependency('absl_statusor'),
  dependency('absl_str_format'),
  dependency('absl_strings'),
  dependency('threads'),
]
