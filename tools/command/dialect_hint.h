#pragma once

#include <string>

#include "pycore/result.h"

namespace pycore::command {

// If the pending exception is a SyntaxError in text that is valid Python 2.7, and a person is there to read it, a line
// that says how to run that. Otherwise empty. `command` is the text after -c, if there was any.
std::string dialect_hint(Thread& thread, std::string_view command);

}  // namespace pycore::command
