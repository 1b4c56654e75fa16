// Times interpreters in interleaved rounds, so that drift in the machine's speed touches them all alike.
#pragma once

#include <optional>

#include "../support/process.h"
#include "statistics.h"

namespace pycore::tools {

struct Contender {
    std::string label;
    Command command;
    std::string build = {};  // Its sys.version.
};

struct Workload {
    std::string name;
    Command arguments;
    int rounds = 5;
    std::string group = "programs";  // Each group has its own mean. Empty to be in none.
    std::string source = {};         // The file whose compiling is timed apart, if any.
    Command launcher = {};           // Goes before the interpreter.
};

struct Timings {
    std::vector<double> seconds;  // One for each round; empty after a failure.
    long peak_kilobytes = 0;
    std::string failure;
    std::optional<double> compile_seconds = {};  // A part of each of `seconds`.
};

struct Row {
    Workload workload;
    std::vector<Timings> timings;  // One for each contender.

    // How many times as fast as the baseline a contender is, pairing their runs round by round.
    std::optional<Estimate> speed(size_t contender) const;
};

// The first contender is the baseline.
struct Results {
    std::vector<Contender> contenders;
    std::vector<Row> rows;

    // Those that every contender completed, so that all means cover the same programs. No `group` means every group.
    std::vector<const Row*> rows_in_mean(const std::string& group = {}) const;
    std::vector<std::string> groups() const;  // Those that have a mean.
    std::optional<Estimate> mean_speed(size_t contender, const std::string& group = {}) const;
    double mean_memory(size_t contender, const std::string& group) const;  // As a share of the baseline's.
};

// An untimed first round fills caches. The first contender that completes it decides the answer every run must print.
Row measure(const Workload& workload, const std::vector<Contender>& contenders, double time_limit_seconds);

}  // namespace pycore::tools
