// An opcode set that is meant to be read can ask for branches and loops as a textbook has them, with
// `registry.offer(textbook_control_flow, &its_set)`. Tests and exits are then not copied to save a jump.
#pragma once

#include "pycore/interpreter.h"

namespace pycore {

inline constexpr std::string_view textbook_control_flow = "textbook-control-flow";

inline bool wants_textbook_control_flow(Thread& thread) { return !offers_of(thread, textbook_control_flow).empty(); }

// One that offers this gets calls and dict displays in the shapes that CPython 2 has. There is no LoadMethod or
// LoadSuperAttr. A dict starts empty, with its size in `b`, and gains a pair at a time. A Call's `a` operands are the
// positional arguments, a name and a value for each keyword, then *arguments and **keywords; `b` says which there are.
inline constexpr std::string_view classic_shapes = "classic-shapes";
enum CallShape : uint32_t { SpreadsPositional = 1, SpreadsKeywords = 2, OneKeyword = 4 };

inline bool wants_classic_shapes(Thread& thread) { return !offers_of(thread, classic_shapes).empty(); }

}  // namespace pycore
