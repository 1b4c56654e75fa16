// Finds what is installed with this executable, in a build folder or in a relocatable tree.
#pragma once

#include <filesystem>

#include "process.h"

namespace pycore::tools {

std::filesystem::path pycore_executable();
Command pycore_run_command(const Command& variant_options);
std::filesystem::path template_folder();
std::filesystem::path opcode_sources_folder();
std::filesystem::path pkg_config_folder();
std::filesystem::path conformance_folder();
std::filesystem::path benchmark_folder();
std::filesystem::path library_benchmark_folder();
std::filesystem::path random_programs_folder();
std::filesystem::path cpython_driver_folder();
std::filesystem::path cpython_fixture_folder();  // Only a build folder has it.

}  // namespace pycore::tools
