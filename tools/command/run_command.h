#pragma once

#include "invocation.h"
#include "pycore/result.h"

namespace pycore::command {

// Not an exit status: the process is to end by SIGINT, so that a shell script which started it stops too.
inline constexpr int ended_by_interrupt = 0x10000;

// Runs the program as __main__, then the REPL if that is asked for. Gives the exit status.
int run_program(Thread& thread, const Program& program);

// Prints the pending exception as the command does, and gives the exit status.
int report_failure(Thread& thread);

}  // namespace pycore::command
