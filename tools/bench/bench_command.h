#pragma once

#include "../support/process.h"

namespace pycore::tools {

// `pycore bench`. Returns the exit code.
int bench_command(const Command& arguments);

}  // namespace pycore::tools
