// How a program starts and ends, where dialects differ.
#pragma once

#include <string_view>

#include "pycore/result.h"

namespace pycore {

struct ProgramConventions {
    bool makes_paths_absolute = true;  // The script's __file__, and the folder that -m puts on sys.path.
    bool dies_by_interrupt = true;     // An uncaught KeyboardInterrupt ends the process with SIGINT.
    // If set, each takes over from the function of its name, with the exception pending. SystemExit is the core's.
    int (*report_uncaught)(Thread&) = nullptr;
    void (*report_unraisable)(Thread&, Value object, std::string_view message) = nullptr;
};

ProgramConventions& program_conventions(Thread& thread);

}  // namespace pycore
