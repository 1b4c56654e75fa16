// Gathers a pickle's bytes, in frames from protocol 4 on, and passes them to a file if there is one.
#pragma once

#include "pickle.h"

namespace pycore::pickle {

class Writer {
public:
    // `write` is a file's method, or empty.
    Writer(Thread& thread, Owned write) : thread_{thread}, write_{std::move(write)}, bytes_{thread} {}

    void start_framing() { is_framing_ = true; }
    Result<void> write(std::string_view bytes);
    Result<void> write(Op op) { return write(op, 0, 0); }
    Result<void> write(Op op, uint64_t number, size_t width);  // The number is little-endian.
    Result<void> write_line(Op op, std::string_view text);
    // A length and that many bytes. A long run goes to the file apart, as `source` if that is given.
    Result<void> write_counted(Op op, size_t width, std::string_view bytes, Value source = {});

    // Call it between opcodes, where a frame may end.
    Result<void> end_full_frame() {
        if (frame_start_ == no_frame || bytes_.view().size() - frame_start_ < header_size + frame_target) [[likely]]
            return {};
        return flush();
    }
    Result<void> flush();
    Result<Ref<Bytes>> take_bytes() { return bytes_.finish(); }

private:
    static constexpr size_t no_frame = SIZE_MAX;
    static constexpr size_t header_size = 9;
    static constexpr size_t smallest_frame = 4;
    static constexpr size_t frame_target = 65536;

    Result<char*> extend(size_t count);
    void end_frame();

    Thread& thread_;
    Owned write_;
    BytesBuilder bytes_;
    size_t frame_start_ = no_frame;
    bool is_framing_ = false;
};

}  // namespace pycore::pickle
