// What lies behind sys.monitoring: tools, their callbacks, and the events that each has asked for.
#pragma once

#include <array>

#include "pycore/code.h"

namespace pycore::monitoring {

// The positions of the bits in sys.monitoring.events.
enum Event : uint8_t {
    Start,
    Resume,
    Return,
    Yield,
    Call,
    Line,
    Instruction,
    Jump,
    Branch,
    StopIteration,
    Raise,  // From here on, events cannot be asked for in one code object, or be disabled.
    Handled,
    Unwind,
    Throw,
    Reraise,
    NativeReturn,  // These two come with Call.
    NativeRaise,
};
inline constexpr unsigned local_event_count = Raise;
inline constexpr unsigned event_count = NativeRaise + 1;
inline constexpr const char* event_names[event_count] = {
    "PY_START",    "PY_RESUME", "PY_RETURN", "PY_YIELD",       "CALL",   "LINE",
    "INSTRUCTION", "JUMP",      "BRANCH",    "STOP_ITERATION", "RAISE",  "EXCEPTION_HANDLED",
    "PY_UNWIND",   "PY_THROW",  "RERAISE",   "C_RETURN",       "C_RAISE"};

using EventSet = uint32_t;
constexpr EventSet bit(Event event) { return EventSet{1} << event; }

inline constexpr int tool_count = 6;
inline constexpr int profiler_tool = 2;

struct Tools {
    static Tools& of(Thread& thread);

    std::array<Ref<Str>, tool_count> names;  // Null for a tool that is not in use.
    std::array<std::array<Owned, event_count>, tool_count> callbacks;
    Owned disable;  // sys.monitoring.DISABLE
    Owned missing;
};

EventSet global_events(Thread& thread, int tool);
void set_global_events(Thread& thread, int tool, EventSet events);
EventSet local_events(const Code& code, int tool);
Result<void> set_local_events(Thread& thread, Code& code, int tool, EventSet events);
void restart_events(Thread& thread);  // Wherever a callback has disabled them.

}  // namespace pycore::monitoring
