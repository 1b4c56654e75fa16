tools_sources += files('command_line.cpp', 'files.cpp', 'installation.cpp', 'process.cpp', 'report_text.cpp')
tools_test_sources += files('command_line_test.cpp', 'process_test.cpp')
tools_deps += [
  declare_dependency(include_directories: core_include),  # For its inline parts: the tools do not link the core.
  dependency('absl_statusor'),
  dependency('absl_str_format'),
  dependency('absl_strings'),
  dependency('threads'),
]
