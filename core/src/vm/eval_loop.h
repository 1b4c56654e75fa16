#pragma once

#include "pycore/frame_stack.h"

namespace pycore {

// Runs a frame that has been pushed or resumed, with all that it calls, until it returns or yields.
// With `is_throwing`, the pending exception is raised at the frame's pc first. The caller has checked the C stack.
Result<Owned> evaluate(Thread& thread, Frame& frame, bool is_throwing = false);

// Releases a frame's registers and function, or hands them to its frame object if something still refers to that.
void clear_frame(Thread& thread, Frame& frame);

void trace_frame(Frame& frame, Tracer& tracer);

// Ends a generator whose frame is running and has been unlinked.
void finish_generator(Thread& thread, Generator& generator);
// StopIteration must not escape from a generator.
void disguise_stop(Thread& thread, Generator& generator);

}  // namespace pycore
