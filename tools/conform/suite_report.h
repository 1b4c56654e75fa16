#pragma once

#include <span>

#include "grading.h"

namespace pycore::tools {

// One program under one variant.
struct Trial {
    Program program;
    std::string variant;
    const GradedInterpreter* interpreter = nullptr;
    Grade grade = {};
};

struct Tally {
    int passed = 0;
    int failed = 0;
    int unsupported = 0;

    void add(Verdict verdict);
    int total() const { return passed + failed + unsupported; }
};

Tally tally(std::span<const Trial> trials);
// Empty for a trial that passed with nothing to note.
std::string format_trial(const Trial& trial);
std::string format_matrix(std::span<const Trial> trials);
std::string format_junit(std::span<const Trial> trials);

}  // namespace pycore::tools
