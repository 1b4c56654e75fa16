command_sources += files('help.cpp', 'invocation.cpp', 'main.cpp', 'plugins_command.cpp', 'run_command.cpp')
command_sources += files('program_text.cpp', 'syntax_commands.cpp')
command_sources += files('dialect_hint.cpp', 'dis_command.cpp')
command_sources += files('profile_command.cpp')

tools_test_sources += files('command_test.cpp')
if get_option('tests')
  subdir('faulty_plugins')
endif
command_sources += files('trace_command.cpp')
tools_test_sources += files('profile_test.cpp')
