tools_sources += files(
  'conform_command.cpp',
  'golden.cpp',
  'grading.cpp',
  'graded_interpreter.cpp',
  'plan.cpp',
  'program.cpp',
  'suite_report.cpp',
)
tools_test_sources += files('golden_test.cpp', 'grading_test.cpp')
if get_option('tests')
  subdir('fixtures')
endif
