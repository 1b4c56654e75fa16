// The subcommands that need no interpreter of their own. They live apart from `pycore` so that its start-up stays
// small.
#include <cstdio>

#include "bench/bench_command.h"
#include "conform/conform_command.h"
#include "new_plugin/new_plugin_command.h"
#include "support/command_line.h"

int main(int argc, char** argv) {
    using namespace pycore::tools;
    std::string_view tool = argc > 1 ? argv[1] : "";
    if (tool == "new-plugin")
        return new_plugin_command({argv + 2, argv + argc});
    if (tool != "conform" && tool != "bench") {
        std::fputs("usage: pycore-tools conform|bench|new-plugin [ARGS]\n", stderr);
        return exit_usage;
    }
    neutralise_environment();
    stop_children_on_interrupt();
    Command arguments{argv + 2, argv + argc};
    return tool == "conform" ? conform_command(arguments) : bench_command(arguments);
}
