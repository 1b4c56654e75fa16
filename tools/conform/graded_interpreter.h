#pragma once

#include "../support/process.h"
#include "program.h"

namespace pycore::tools {

struct GradedInterpreter {
    Command command;
    std::string expectation = {};  // Names the variant's own goldens, if it has any.
    std::string lib_folder = {};   // Empty if the interpreter cannot import from Lib.

    // Runs the program in a scratch folder. Paths that depend on the machine become placeholders in the output.
    ProcessResult run(const Program& program, double time_limit_seconds) const;
};

// Checks that the command starts, and asks it where its Lib is.
absl::StatusOr<GradedInterpreter> prepare_interpreter(Command command, std::string expectation);

// Finds CPython `version` ("3.13") on PATH or in pyenv. A `given` command is only checked to be that CPython.
absl::StatusOr<Command> find_cpython(const std::string& version, const std::string& given);

}  // namespace pycore::tools
