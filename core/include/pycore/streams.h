// Text streams, as the runtime and print() use them. The _io plugin implements them.
#pragma once

#include "pycore/str.h"

namespace pycore {

struct StandardStream {
    int descriptor = 1;  // 0, 1 or 2.
    std::string_view encoding = "utf-8";
    std::string_view errors = "strict";
    bool unbuffered = false;  // As under -u.
};

// Makes sys.stdin, sys.stdout or sys.stderr, or gives None if the descriptor is closed.
// Imports _io. For UTF-8, Latin-1 and ASCII it runs no Lib code.
Result<Owned> open_standard_stream(Thread& thread, const StandardStream& stream);

// file.write(text), with no lookup or call if `file` is an unmodified native text stream.
Result<void> write_text(Thread& thread, Value file, const Str& text);

// Filled in by _io when it is imported.
struct StreamHooks {
    Result<Owned> (*open_standard)(Thread&, const StandardStream&) = nullptr;
    // Gives false, having done nothing, if `file` is not one of its own streams.
    Result<bool> (*write)(Thread&, Value file, const Str& text) = nullptr;
};
StreamHooks& stream_hooks(Thread& thread);

}  // namespace pycore
