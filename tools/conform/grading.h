#pragma once

#include "graded_interpreter.h"

namespace pycore::tools {

enum class Verdict { passed, failed, unsupported };

struct Grade {
    Verdict verdict = Verdict::failed;
    std::string detail;
    double seconds = 0;
};

// Compares a run with the interpreter's own golden for the program if there is one, or else with CPython's.
Grade grade_program(const Program& program, const GradedInterpreter& interpreter, double time_limit_seconds);

// Writes the golden, provided that two runs agree. A variant's own golden is kept only while it differs from CPython's.
Grade record_program(const Program& program, const GradedInterpreter& interpreter, double time_limit_seconds);

}  // namespace pycore::tools
