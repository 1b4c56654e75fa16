// FileIO: a raw stream over a file descriptor.
#pragma once

#include "base.h"

namespace pycore::io {

// What a raw read or write gives when a non-blocking stream is not ready.
inline constexpr Index would_block = -1;

struct FileIO : Object {
    static const TypeSpec spec;
    static bool matches(const Object& object) { return object.shape->type->spec_of_layout == &spec; }

    Result<Index> read_some(Thread& thread, std::span<char> target);
    Result<Index> write_some(Thread& thread, std::string_view bytes);

    int descriptor = -1;
    bool readable = false;
    bool writable = false;
    bool created = false;
    bool appending = false;
    bool closes_descriptor = true;
    std::optional<bool> seekable;
    Index block_size = 0;
    bool finalizing = false;
};

}  // namespace pycore::io
