// Reads standard input a byte at a time, so that what is typed ahead stays there for the program. A terminal that was
// asked to puts marks around pasted text, which is then read whole.
#pragma once

#include <optional>
#include <string>

#include "pycore/thread.h"

namespace pycore::line_editing {

class Keyboard {
public:
    // Nothing at the end of input, or if a signal's handler raises.
    std::optional<char> next(Thread& thread);
    // What the editor has yet to be given.
    std::string_view pasted() const { return std::string_view{paste_}.substr(position_); }

private:
    bool read_keys(Thread& thread);
    bool read_paste(Thread& thread);

    std::string typed_;
    std::string paste_;
    size_t position_ = 0;
    bool is_quoting_ = false;
};

}  // namespace pycore::line_editing
