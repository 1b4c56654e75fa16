// For debug builds: proves that a program's run has leaked no object.
#pragma once

#include "pycore/interpreter.h"

namespace pycore {

// Frees an interpreter that has shut down, running no more Python code, and tells standard error of each object that
// is then still counted as referred to. Under AddressSanitizer, its leak check finds the objects that hold no others.
// Does nothing if threads were abandoned, as daemon threads and fork() leave them, since their stacks hold objects.
void free_and_report_leaks(Interpreter& interpreter);

}  // namespace pycore
