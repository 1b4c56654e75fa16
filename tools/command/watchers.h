// The subcommands that run a program under an observer. They take the words of `pycore run`, and options of their own.
#pragma once

#include "invocation.h"
#include "pycore/result.h"

namespace pycore::command {

struct Watcher {
    std::string_view name;
    std::span<const OwnOption> options;
    // Gives the exit status. The invocation's configuration has gone to the interpreter.
    Result<int> (*run)(Thread&, const Invocation&);
};

extern const Watcher profile_watcher;
extern const Watcher trace_watcher;

}  // namespace pycore::command
