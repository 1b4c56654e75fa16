#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pycore::command {

std::span<const std::string_view> subcommand_names();
// For `run`, and with no subcommand, the help on the whole command.
void print_help(std::string_view subcommand);
void print_version(const std::string& dialect, bool as_python);

}  // namespace pycore::command
