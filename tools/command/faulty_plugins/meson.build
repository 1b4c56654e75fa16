not_a_plugin = shared_library('plain', 'faulty_plugin.cpp', cpp_args: '-DNOT_A_PLUGIN', include_directories: core_include)
shared_module('other_abi', 'faulty_plugin.cpp', cpp_args: '-DOTHER_ABI', include_directories: core_include)
shared_module('dependent', 'faulty_plugin.cpp', link_with: not_a_plugin, include_directories: core_include)
shared_module('partial', 'partial_plugin.cpp', dependencies: pycore_dep)
