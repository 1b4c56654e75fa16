// The interface between `pycore trace` and the plugin that does the tracing.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "pycore/result.h"

namespace pycore {

struct TraceOptions {
    std::FILE* output = stderr;  // Must stay open until finish().
    bool as_page = false;
    bool includes_lib = false;  // Otherwise only the code of the main program is shown.
    bool shows_startup = false;
    size_t step_limit = 1000;  // 0: none.
};

struct TraceProvider {
    static constexpr const char* interface = "tracer";

    void (*start)(Thread&, const TraceOptions&);
    void (*finish)(Thread&);
};

// A plugin that was installed, or a native module that was filled in.
struct LoadEvent {
    const char* kind;
    std::string name;
    std::string path;  // Empty for a module.
};
std::vector<LoadEvent>& load_events(Thread& thread);  // All of the interpreter's, in order.

}  // namespace pycore
