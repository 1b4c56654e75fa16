// Bytes as hexadecimal text.
#pragma once

#include "pycore/str.h"

namespace pycore {

inline constexpr char hex_digits[] = "0123456789abcdef";

// -1 if it is not a digit.
constexpr int hex_digit_value(CodePoint digit) {
    if (digit >= '0' && digit <= '9')
        return static_cast<int>(digit - '0');
    CodePoint letter = digit | 0x20;
    return letter >= 'a' && letter <= 'f' ? static_cast<int>(letter - 'a') + 10 : -1;
}

constexpr int escape_digit_count(CodePoint code_point) { return code_point < 0x100 ? 2 : code_point < 0x10000 ? 4 : 8; }

// As \xhh, \uhhhh or \Uhhhhhhhh. Gives the end of what it wrote.
PYCORE_INLINE char* write_hex_escape(char* out, CodePoint code_point) {
    int digits = escape_digit_count(code_point);
    *out++ = '\\';
    *out++ = digits == 2 ? 'x' : digits == 4 ? 'u' : 'U';
    while (digits-- > 0)
        *out++ = hex_digits[code_point >> 4 * digits & 15];
    return out;
}

// What goes between groups of bytes. A positive size counts groups from the end, and 0 makes no groups.
struct HexGrouping {
    // From the arguments of bytes.hex(). `separator` is empty if none was given.
    static Result<HexGrouping> of(Thread& thread, Value separator, int size, CodePoint highest_separator = 0x7f);

    uint8_t separator = 0;
    int size = 0;
};

void write_hex(char* out, std::string_view bytes);  // Two digits for each byte.
Result<Ref<Str>> to_hex(Thread& thread, std::string_view bytes, HexGrouping grouping = {});

}  // namespace pycore
