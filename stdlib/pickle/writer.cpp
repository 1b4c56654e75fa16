#include "writer.h"

#include <algorithm>
#include <cstring>

#include "pycore/short_strings.h"

namespace pycore::pickle {
namespace {

void encode_opcode(char* place, Op op, uint64_t number, size_t width) {
    *place++ = static_cast<char>(op);
    for (; width > 0; --width, number >>= 8)
        *place++ = static_cast<char>(number);
}

}  // namespace

PYCORE_INLINE Result<char*> Writer::extend(size_t count) {
    if (is_framing_ && frame_start_ == no_frame) {
        TRY(bytes_.extend(header_size));
        frame_start_ = bytes_.view().size() - header_size;
    }
    return bytes_.extend(count);
}

Result<void> Writer::write(std::string_view bytes) {
    std::ranges::copy(bytes, TRY(extend(bytes.size())));
    return {};
}

Result<void> Writer::write(Op op, uint64_t number, size_t width) {
    encode_opcode(TRY(extend(1 + width)), op, number, width);
    return {};
}

Result<void> Writer::write_line(Op op, std::string_view text) {
    TRY(write(op));
    TRY(write(text));
    return write("\n");
}

Result<void> Writer::write_counted(Op op, size_t width, std::string_view bytes, Value source) {
    if (bytes.size() < frame_target) {
        char* place = TRY(extend(1 + width + bytes.size()));
        encode_opcode(place, op, bytes.size(), width);
        copy_bytes(place + 1 + width, bytes.data(), bytes.size());
        return {};
    }
    end_frame();
    encode_opcode(TRY(bytes_.extend(1 + width)), op, bytes.size(), width);
    if (!write_)
        return bytes_.append(bytes);
    Owned payload = source ? Owned{source} : Owned{TRY(Bytes::from(thread_, bytes))};
    TRY(flush());
    TRY(call(thread_, write_, payload));
    return {};
}

void Writer::end_frame() {
    if (frame_start_ == no_frame)
        return;
    char* header = const_cast<char*>(bytes_.view().data()) + frame_start_;
    size_t length = bytes_.view().size() - frame_start_ - header_size;
    if (length >= smallest_frame) {
        encode_opcode(header, Op::Frame, length, header_size - 1);
    } else {
        std::memmove(header, header + header_size, length);
        bytes_.truncate(frame_start_ + length);
    }
    frame_start_ = no_frame;
}

Result<void> Writer::flush() {
    end_frame();
    if (write_)
        TRY(call(thread_, write_, TRY(bytes_.finish())));
    return {};
}

}  // namespace pycore::pickle
