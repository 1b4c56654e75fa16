#pragma once

#include "pycore/frame_stack.h"

namespace pycore {

// The register that the next instruction moves this one's result to, or null if it does something else.
Owned* next_store(Thread& thread, Resumption next);

}  // namespace pycore
