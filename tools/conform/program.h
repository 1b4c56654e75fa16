// A conformance program, with the settings from its header comments and from suite.conf files above it.
#pragma once

#include "../support/files.h"

namespace pycore::tools {

struct Program {
    fs::path path;
    std::string name;  // Relative to the suite.
    int level = 2;
    double time_scale = 1;
    std::string dialect;  // Empty for the default.
    std::string variant;  // Options that replace the chosen variant, for a program about one plugin.
    std::string oracle;   // The version of CPython that gives the golden, if it is not the dialect's.

    std::string feature() const;
    // Where the expected output of the variant called `expectation` goes; the empty name is CPython's.
    fs::path golden_path(const std::string& expectation) const;
};

absl::StatusOr<Program> load_program(const fs::path& path);

}  // namespace pycore::tools
