#pragma once

#include "pycore/thread.h"

namespace pycore {

// Fills in Builtins::empty_str and Builtins::latin1_strs. It needs the shapes, and must come before any other string.
void create_text_singletons(Thread& thread);

}  // namespace pycore
