tools_sources += files(
  'ablation.cpp',
  'bench_command.cpp',
  'chart.cpp',
  'json_report.cpp',
  'measurement.cpp',
  'statistics.cpp',
  'text_report.cpp',
  'workloads.cpp',
)
tools_test_sources += files('measurement_test.cpp', 'statistics_test.cpp')
tools_deps += dependency('nlohmann_json')
