// The steps of reading and writing UTF-8.
#pragma once

#include "pycore/text_view.h"

namespace pycore {

PYCORE_INLINE bool is_all_ascii(std::string_view bytes) {
    auto load = [&]<class Word>(Word word, size_t position) {
        std::memcpy(&word, bytes.data() + position, sizeof(word));
        return word;
    };
    size_t size = bytes.size();
    if (size > 64)
        return ascii_prefix(bytes) == size;
    uint64_t bits = 0;
    if (size >= 8) {
        bits = load(uint64_t{}, size - 8);
#pragma clang loop unroll(disable) vectorize(disable)
        for (size_t position = 0; position + 8 < size; position += 8)
            bits |= load(uint64_t{}, position);
    } else if (size >= 4) {
        bits = load(uint32_t{}, 0) | load(uint32_t{}, size - 4);
    } else if (size > 0) {
        bits = load(uint8_t{}, 0) | load(uint8_t{}, size / 2) | load(uint8_t{}, size - 1);
    }
    return (bits & 0x8080808080808080) == 0;
}

// The longest well-formed start of some bytes.
struct Utf8Run {
    size_t size = 0;
    Index length = 0;  // In code points.
    CodePoint ceiling = 0x7f;
};
Utf8Run measure_utf8(std::string_view bytes);
void read_utf8(std::string_view well_formed, TextWriter writer);
Result<Ref<Str>> str_from_run(Thread& thread, std::string_view bytes, const Utf8Run& run);

// With a byte order mark. Null unless each character is one unit.
Result<Ref<Bytes>> encode_utf16_plainly(Thread& thread, const Str& text);

// These treat a surrogate like any other code point. The writers give the end of what they wrote.
size_t utf8_size(TextView text);
char* write_utf8(char* out, TextView text);

PYCORE_INLINE char* write_utf8(char* out, CodePoint code_point) {
    auto put = [&](unsigned byte) { *out++ = static_cast<char>(byte); };
    auto put_tail = [&](int shift) { put(0x80 | (code_point >> shift & 0x3f)); };
    if (code_point < 0x80) {
        put(code_point);
    } else if (code_point < 0x800) {
        put(0xc0 | code_point >> 6);
        put_tail(0);
    } else if (code_point < 0x10000) {
        put(0xe0 | code_point >> 12);
        put_tail(6);
        put_tail(0);
    } else {
        put(0xf0 | code_point >> 18);
        put_tail(12);
        put_tail(6);
        put_tail(0);
    }
    return out;
}

// How "surrogateescape" keeps a byte that cannot be decoded.
constexpr CodePoint escaped_byte(uint8_t byte) { return 0xdc00 + byte; }

}  // namespace pycore
