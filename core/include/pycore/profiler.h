// What the profiler plugin offers to the command, or to a host that has loaded it.
#pragma once

#include <string>

#include "pycore/result.h"

namespace pycore {

struct ProfileOptions {
    bool includes_lib = false;
    bool as_json = false;
    size_t rows = SIZE_MAX;     // The most in each table.
    std::string observer_file;  // If given, this Python file hears of each step, and nothing is counted.
};

struct Profiler {
    static constexpr const char* interface = "profiler";

    Result<void> (*start)(Thread&, const ProfileOptions&);
    Result<std::string> (*finish)(Thread&);  // Gives the report.
};

}  // namespace pycore
