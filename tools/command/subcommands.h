// The subcommands that run inside an interpreter. Each gets its arguments without the variant's options, and gives
// the exit status. What one raises is reported as an uncaught exception.
#pragma once

#include <span>
#include <string>

#include "pycore/result.h"

namespace pycore::command {

inline constexpr int exit_usage = 2;

Result<int> plugins_command(Thread& thread, std::span<const std::string> arguments);
Result<int> tokens_command(Thread& thread, std::span<const std::string> arguments);
Result<int> parse_command(Thread& thread, std::span<const std::string> arguments);
Result<int> dis_command(Thread& thread, std::span<const std::string> arguments);

}  // namespace pycore::command
