// Decides which programs run, and under which commands.
#pragma once

#include <algorithm>
#include <climits>
#include <map>
#include <thread>

#include "suite_report.h"

namespace pycore::tools {

struct ConformSettings {
    bool record = false;
    bool check_goldens = false;
    bool matrix = false;
    bool names_programs = false;
    int jobs = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
    int level = INT_MAX;
    int random_count = 0;
    int first_seed = 0;
    int shard = 1;
    int shard_count = 1;
    double time_limit = 60;
    std::string python;
    std::string interpreter;
    std::string expectation;
    std::string junit;
    std::string cpython_tests;
    std::string table;
    std::vector<std::string> columns;
    Command variant;

    bool uses_cpython() const { return check_goldens || (record && expectation.empty()); }
};

// Keyed by matrix column, and by the program's settings that change the command.
using Interpreters = std::map<std::vector<std::string>, GradedInterpreter>;

// The last one that these options of `run` name.
std::string dialect_in(const Command& options);
// A variant is for one dialect, so it leaves out the others' programs unless the command line names them.
bool is_covered(const ConformSettings& settings, const std::string& column, const Program& program);
absl::StatusOr<Command> choose_command(const ConformSettings& settings, const std::string& column,
                                       const Program& program = {});

absl::StatusOr<std::vector<Program>> select_programs(const ConformSettings& settings,
                                                     const std::vector<std::string>& paths);
// The trials point into `interpreters`.
absl::StatusOr<std::vector<Trial>> plan_trials(const ConformSettings& settings, const std::vector<Program>& programs,
                                               Interpreters& interpreters);

}  // namespace pycore::tools
