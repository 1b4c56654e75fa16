#include "installation.h"

#include "files.h"

namespace pycore::tools {
namespace {

fs::path executable_folder() {
    std::error_code error;
    return fs::read_symlink("/proc/self/exe", error).parent_path();
}

fs::path data_folder(const char* installed_name, const char* source_name) {
    std::error_code error;
    fs::path installed = executable_folder().parent_path() / "share/pycore" / installed_name;
    return fs::is_directory(installed, error) ? installed : fs::path{PYCORE_SOURCE_DIR} / source_name;
}

}  // namespace

fs::path pycore_executable() { return executable_folder() / "pycore"; }

Command pycore_run_command(const Command& variant_options) {
    return concatenate({pycore_executable(), "run"}, variant_options);
}

fs::path pkg_config_folder() {
    fs::path uninstalled = executable_folder() / "tools/packaging";
    return is_file(uninstalled / "pycore-uninstalled.pc") ? uninstalled
                                                          : executable_folder().parent_path() / "share/pkgconfig";
}

fs::path template_folder() { return data_folder("templates", "tools/new_plugin/templates"); }
fs::path opcode_sources_folder() { return data_folder("opcodes", "plugins/opcodes"); }
fs::path conformance_folder() { return data_folder("conformance", "conformance"); }
fs::path random_programs_folder() { return data_folder("random", "tools/conform/random"); }
fs::path cpython_driver_folder() { return data_folder("cpython", "tools/conform/cpython"); }
fs::path cpython_fixture_folder() { return executable_folder() / "tools/conform/fixtures"; }
fs::path benchmark_folder() { return data_folder("benchmarks", "tools/bench/programs"); }
fs::path library_benchmark_folder() { return data_folder("library-benchmarks", "tools/bench/library"); }

}  // namespace pycore::tools
