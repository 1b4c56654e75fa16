// What a program is expected to do, and the file that stores it. docs/conformance.md gives the format.
#pragma once

#include <absl/status/statusor.h>

#include <string>

namespace pycore::tools {

struct Golden {
    int exit_code = 0;  // Minus the signal's number when one ended the program.
    std::string out;
    std::string err;

    bool operator==(const Golden&) const = default;
};

std::string serialise_golden(const Golden& golden);
absl::StatusOr<Golden> parse_golden(absl::string_view text);

// The exit codes if they differ, and a unified diff of each stream that does.
std::string describe_difference(const Golden& expected, const Golden& actual);

}  // namespace pycore::tools
