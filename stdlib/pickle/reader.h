// Gives a pickle's bytes from memory or from a file, and takes no more from a file than the pickle holds.
#pragma once

#include "pickle.h"

namespace pycore::pickle {

struct FileMethods {
    void trace(Tracer& tracer) { tracer(read, readline, peek); }

    Owned read;
    Owned readline;
    Owned peek;  // Empty if the file has none.
};

// What it gives stays valid until it is next used.
class Reader {
public:
    Reader(Thread& thread, Buffer bytes) : thread_{thread}, chunk_{std::move(bytes)}, rest_{chunk_.view()} {}
    Reader(Thread& thread, FileMethods file) : thread_{thread}, file_{std::move(file)} {}

    // Gives false if the input ends before there are that many bytes in hand.
    Result<bool> fetch(size_t count) { return count <= rest_.size() ? true : fetch_from_file(count); }
    PYCORE_INLINE Result<std::string_view> read(size_t count) {
        if (!TRY(fetch(count)))
            return raise_truncated();
        std::string_view bytes{rest_.data(), count};
        rest_.remove_prefix(count);
        return bytes;
    }
    Result<uint64_t> read_number(size_t width);  // Little-endian.
    Result<std::string_view> read_line();        // Without its newline.
    // Takes from the file what has so far only been peeked at and used.
    Result<void> settle();
    Raised raise_truncated() { return cannot_unpickle(thread_, "pickle data was truncated"); }

private:
    Result<bool> fetch_from_file(size_t count);
    Result<void> take_chunk(Value bytes);

    Thread& thread_;
    FileMethods file_;
    Buffer chunk_;
    std::string_view rest_;
    bool is_peeked_ = false;
};

}  // namespace pycore::pickle
