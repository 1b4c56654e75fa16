// The events of sys.monitoring. tracing.cpp calls these after it has told the trace and profile functions.
#pragma once

#include <memory>
#include <unordered_map>

#include "pycore/frame.h"
#include "pycore/monitoring.h"

namespace pycore::monitoring {

// One bit for each tool, by event.
template <size_t Count>
using ToolsByEvent = std::array<uint8_t, Count>;

struct CodeMonitors {
    ToolsByEvent<local_event_count> tools{};
    std::shared_ptr<const bool> local_use;                  // Held while any tool is set.
    uint64_t restarts = 0;                                  // When `disabled` was last cleared.
    std::vector<ToolsByEvent<local_event_count>> disabled;  // By instruction. Empty if there are none.
};

// An instruction whose events depend on how it ends.
struct Unfinished {
    Event event = Call;  // Call, Jump or Branch.
    size_t index = 0;
    Owned callee;
    Owned first_argument;
    // What ended the iterator of a loop: a generator's result, or the StopIteration of a __next__.
    Owned generator_result;
    Owned stop;
};

struct Monitors : Tools {
    bool is_active() const { return has_global_events || local_use.use_count() > 1; }

    ToolsByEvent<event_count> tools{};
    bool has_global_events = false;
    // Shared with each code object that has local events, so that freeing the last of them ends the diversion.
    std::shared_ptr<const bool> local_use = std::make_shared<const bool>();
    uint64_t restarts = 0;
    std::unordered_map<const Frame*, Unfinished> unfinished;
};

inline bool is_active(Thread& thread) { return thread.state<Monitors>().is_active(); }
bool concerns(Thread& thread, const Frame& frame);

// Tells the tools of an event at the frame's instruction. Its offset, or for Line its line, precedes the details.
Result<void> fire(Thread& thread, Frame& frame, Event event, std::initializer_list<Value> details = {});

// Before an instruction runs. A call with * arguments is told of once they are known.
Result<void> begin_instruction(Thread& thread, Frame& frame, size_t index);
Result<void> begin_call(Thread& thread, Frame& frame, Value callee, Value first_argument);
// The frame has come to instruction `next`. Gives false if that is a loop's, running again only to end.
Result<bool> finish_instruction(Thread& thread, Frame& frame, size_t next);
Result<void> fail_instruction(Thread& thread, Frame& frame);

Result<void> on_return(Thread& thread, Frame& frame, Value result);
Result<void> on_unwind(Thread& thread, Frame& frame, Exception& exception);
Result<void> on_exhaustion(Thread& thread, Frame& frame, Value result);

}  // namespace pycore::monitoring
