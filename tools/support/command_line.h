// Options declared once, for both parsing and --help.
#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <string>
#include <vector>

#include "process.h"

namespace pycore::tools {

constexpr int exit_usage = 2;

struct Option {
    std::string name;
    std::string value_name;  // Empty for a switch.
    std::string help;
    std::function<bool(const std::string&)> accept;  // False refuses the value.
};

Option switch_option(std::string name, std::string help, bool& target);
Option text_option(std::string name, std::string value_name, std::string help, std::string& target);
Option list_option(std::string name, std::string value_name, std::string help, std::vector<std::string>& target);
Option count_option(std::string name, std::string help, int minimum, int& target);
Option seconds_option(std::string name, std::string help, double& target);

// Adds the options of `pycore run` that choose a variant; they are collected in `target`.
void add_variant_options(std::vector<Option>& options, Command& target);

// Applies the options and returns the other arguments.
absl::StatusOr<std::vector<std::string>> parse_options(const std::vector<Option>& options, Command arguments);
// The same, and then calls `body` with those arguments. For --help it prints `help` and the options instead.
absl::StatusOr<int> run_tool(const char* help, std::vector<Option> options, const Command& arguments,
                             const std::function<absl::StatusOr<int>(std::vector<std::string>)>& body);

// Splits text as a shell would. Words that name files here become absolute, since children run in another folder.
absl::StatusOr<Command> split_command(const std::string& text);

// Prints the error on one line and returns the exit code for it.
int report_error(const char* tool, const absl::Status& error);

}  // namespace pycore::tools
