#pragma once

#include "../support/process.h"

namespace pycore::tools {

// Runs `pycore new-plugin` and returns its exit code.
int new_plugin_command(const Command& arguments);

}  // namespace pycore::tools
