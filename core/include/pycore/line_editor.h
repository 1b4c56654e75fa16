// How input() reads from a terminal once a module has supplied line editing.
#pragma once

#include "pycore/str.h"

namespace pycore {

struct LineEditor {
    // Gives the line with its newline, or an empty string at the end of input. Null until `readline` is imported.
    Result<Ref<Str>> (*read_line)(Thread&, const Str& prompt) = nullptr;
};

LineEditor& line_editor(Thread& thread);

}  // namespace pycore
