// The events of observers, sys.settrace and sys.setprofile. Only a thread whose dispatch is diverted makes them.
#pragma once

#include "vm/opcode_table.h"

namespace pycore {

inline bool is_watched(Thread& thread) {
    return thread.trace_function || thread.profile_function || !OpcodeTable::of(thread).observers.empty();
}
inline bool is_observed(Thread& thread) { return is_watched(thread) && !thread.is_in_observer; }

// What the trace or profile function that this OS thread is running was told of.
struct TraceEvent {
    const Str* name = nullptr;
    const Frame* frame = nullptr;
};
TraceEvent current_trace_event();

// Before the instruction at the frame's pc runs.
Result<void> observe_instruction(Thread& thread, Frame& frame);
Result<void> observe_call(Thread& thread, Frame& frame);
Result<void> observe_return(Thread& thread, Frame& frame, Value result);
// Trace functions see the StopIteration that ends a delegation, though none is raised.
Result<void> observe_exhaustion(Thread& thread, Frame& frame, Value result);
// With an exception pending, which one from the observer replaces.
void observe_exception(Thread& thread, Frame& frame);
void observe_unwinding(Thread& thread, Frame& frame);

}  // namespace pycore
