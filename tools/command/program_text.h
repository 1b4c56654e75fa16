// The program that `pycore tokens`, `parse` and `dis` are asked to show.
#pragma once

#include <optional>

#include "pycore/syntax.h"

namespace pycore::command {

// The arguments are `FILE`, `-c CODE` or `-`. If they are not, or the file cannot be read, says so and gives nothing.
Result<std::optional<Source>> read_program_text(Thread& thread, std::span<const std::string> arguments);

}  // namespace pycore::command
