// An opcode set that is meant to be read can ask for branches and loops as a textbook has them, with
// `registry.offer(textbook_control_flow, &its_set)`. Tests and exits are then not copied to save a jump.
#pragma once

#include "pycore/interpreter.h"

namespace pycore {

inline constexpr std::string_view textbook_control_flow = "textbook-control-flow";

inline bool wants_textbook_control_flow(Thread& thread) { return !offers_of(thread, textbook_control_flow).empty(); }

}  // namespace pycore
