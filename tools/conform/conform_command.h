#pragma once

#include "../support/process.h"

namespace pycore::tools {

// `pycore conform`. Returns the exit code.
int conform_command(const Command& arguments);

}  // namespace pycore::tools
