// Rules folders out of a search for a module, with fewer system calls than trying each file name takes.
#pragma once

#include "pycore/thread.h"

namespace pycore {

// False only if the folder certainly has no entry that is named `stem`, with or without a suffix.
bool may_hold_module(Thread& thread, const std::string& folder, std::string_view stem);

// Tells of a search that found nothing. A folder is worth listing after a few of them.
void note_absent_module(Thread& thread, const std::string& folder);

}  // namespace pycore
