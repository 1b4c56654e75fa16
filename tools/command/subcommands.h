// The subcommands that run inside an interpreter.
#pragma once

#include "invocation.h"
#include "pycore/result.h"

namespace pycore::command {

inline constexpr int exit_usage = 2;

struct Subcommand {
    std::string_view name;
    std::span<const OwnOption> options;
    // Gives the exit status. What it raises is reported as an uncaught exception. The invocation's configuration has
    // gone to the interpreter.
    Result<int> (*run)(Thread&, const Invocation&);
    bool runs_program = false;  // Under an observer. It then takes the words of `pycore run`.
};

extern const Subcommand plugins_command;
extern const Subcommand tokens_command;
extern const Subcommand parse_command;
extern const Subcommand dis_command;
extern const Subcommand trace_command;
extern const Subcommand profile_command;

// Prints the problem on one line, and gives the status back.
int refuse(const std::string& problem, int status);

}  // namespace pycore::command
