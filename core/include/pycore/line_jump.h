#pragma once

#include "pycore/frame.h"

namespace pycore {

// Assigning f_lineno from a trace function. Raises ValueError if the line cannot be reached from where the frame is.
Result<void> jump_to_line(Thread& thread, FrameObject& frame, int line);

}  // namespace pycore
