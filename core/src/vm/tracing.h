// The events of observers, sys.settrace, sys.setprofile and sys.monitoring, told in that order.
// Only a thread whose dispatch is diverted makes them.
#pragma once

#include "vm/monitors.h"
#include "vm/opcode_table.h"

namespace pycore {

inline bool is_traced(Thread& thread) {
    return thread.trace_function || thread.profile_function || !OpcodeTable::of(thread).observers.empty();
}
inline bool is_watched(Thread& thread) { return is_traced(thread) || monitoring::is_active(thread); }
inline bool is_observed(Thread& thread) { return is_diverted(thread) && is_watched(thread) && !thread.is_in_observer; }

// Call it before giving the thread a reason to be watched.
void start_watching(Thread& thread);

// What the trace or profile function that this OS thread is running was told of.
struct TraceEvent {
    const Str* name = nullptr;
    const Frame* frame = nullptr;
};
TraceEvent current_trace_event();

// Before the instruction at the frame's pc runs.
Result<void> observe_instruction(Thread& thread, Frame& frame);
Result<void> observe_call(Thread& thread, Frame& frame, monitoring::Event event, Value thrown = {});
Result<void> observe_return(Thread& thread, Frame& frame, Value result);
// Trace functions see the StopIteration that ends a delegation, though none is raised.
Result<void> observe_exhaustion(Thread& thread, Frame& frame, Value iterator, Value result);
// With an exception pending, which one from the observer replaces.
void observe_exception(Thread& thread, Frame& frame);
void observe_reraising(Thread& thread, Frame& frame);
void observe_catching(Thread& thread, Frame& frame);  // The pc is the handler's.
void observe_unwinding(Thread& thread, Frame& frame);

}  // namespace pycore
