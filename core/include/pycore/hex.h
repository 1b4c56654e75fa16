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
