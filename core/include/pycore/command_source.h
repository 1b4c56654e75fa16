// Tracebacks and warnings quote -c's code from linecache. That is slow to import, so the text waits until it is needed.
#pragma once

#include <string>

#include "pycore/result.h"

namespace pycore {

// Makes `text` the source of the file "<string>".
Result<void> set_command_source(Thread& thread, std::string text);
// Gives the text, if there is one, to a linecache that has just been imported.
Result<void> share_command_source(Thread& thread, Value linecache);
// Empty unless the program came from -c.
const std::string& command_source(Thread& thread);

}  // namespace pycore
