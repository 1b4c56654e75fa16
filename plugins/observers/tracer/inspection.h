// Looks at values and frames through their layouts. Nothing here runs Python code or keeps a reference.
#pragma once

#include "listing.h"
#include "pycore/dict.h"

namespace pycore::tracer {

struct Entry {
    std::string label;
    Value value;
};
using Entries = std::vector<Entry>;

// The first few of the values that an object holds.
struct Contents {
    Entries entries;
    size_t omitted = 0;
};

// A short text like a repr, with containers opened to this depth.
std::string summarize(Thread& thread, Value value, int depth = 2);
std::string kind_of(Thread& thread, Value value);  // The name of its type, or a plainer word.
// What a value is apart from its contents: a string's text, a function's name. Empty for a mere container.
std::string caption_of(Thread& thread, Value value);
Contents contents_of(Thread& thread, Value value, size_t limit);

// These leave out names that are unbound, and those like __name__. A cell is given as itself.
Entries locals_of(Frame& frame);
Entries globals_of(Frame& frame);
Entries builtins_used_by(Frame& frame);
Entries temporaries_of(Frame& frame, const Instruction& next);
inline bool is_module_level(Frame& frame) { return !frame.code->has(Optimized) && frame.names() == frame.globals(); }

}  // namespace pycore::tracer
