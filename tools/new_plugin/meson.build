tools_sources += files('new_plugin_command.cpp')
