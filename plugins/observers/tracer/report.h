// Where a trace goes: to text as it happens, or to a page at the end.
#pragma once

#include <cstdio>
#include <memory>

#include "listing.h"

namespace pycore::tracer {

// The frames that are traced, innermost first.
using FrameChain = std::vector<Frame*>;

class Report {
public:
    virtual ~Report() = default;

    // A call, a return, an exception or the loading of a plugin, between two steps.
    virtual void note(size_t depth, const std::string& text) = 0;
    virtual void start_line() {}
    // The state before the innermost frame's next instruction. `form` is what that is specialised to, or empty.
    virtual Result<void> step(Thread& thread, const FrameChain& frames, std::string_view form) = 0;
    virtual void finish(Thread&) {}
};

std::unique_ptr<Report> make_text_report(std::FILE* output);
std::unique_ptr<Report> make_page_report(std::FILE* output);

}  // namespace pycore::tracer
