// The backslash escapes of literals, as parsers and the escape codecs read them.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

namespace pycore {

// A letter, and the character at the same place that it stands for.
inline constexpr std::string_view escape_letters = "tnr\\'\"abfv";
inline constexpr std::string_view escaped_characters = "\t\n\r\\'\"\a\b\f\v";

struct Escape {
    static constexpr int32_t nothing = -1;  // An escaped newline.
    static constexpr int32_t unknown = -2;
    static constexpr int32_t truncated = -3;

    int32_t value;
    size_t length;  // With the backslash. That of an unknown escape is the backslash alone.
};

// The text that these are given starts at the backslash.

inline Escape read_hex_escape(std::string_view escape, size_t digit_count) {
    std::string_view digits = escape.substr(2, digit_count);
    uint32_t value = 0;
    size_t found = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr - digits.data();
    return {found < digit_count ? Escape::truncated : static_cast<int32_t>(std::min<uint32_t>(value, INT32_MAX)),
            2 + found};
}

// Reads an escape of the kinds that text and bytes share.
inline Escape read_escape(std::string_view escape) {
    if (escape.size() == 1 || (escape[1] & 0x80) != 0)
        return {'\\', 1};
    if (size_t position = escape_letters.find(escape[1]); position != std::string_view::npos)
        return {escaped_characters[position], 2};
    if (escape[1] == '\n')
        return {Escape::nothing, 2};
    if (escape[1] == 'x')
        return read_hex_escape(escape, 2);
    std::string_view digits = escape.substr(1, 3);
    uint32_t value = 0;
    size_t found = std::from_chars(digits.data(), digits.data() + digits.size(), value, 8).ptr - digits.data();
    return {found > 0 ? static_cast<int32_t>(value) : Escape::unknown, 1 + found};
}

// Reads \u and \U as well. \N is left to the caller, as an unknown escape.
inline Escape read_text_escape(std::string_view escape) {
    char letter = escape.size() > 1 ? escape[1] : '\0';
    return letter == 'u' || letter == 'U' ? read_hex_escape(escape, letter == 'u' ? 4 : 8) : read_escape(escape);
}

constexpr std::string_view truncated_escape_message(char letter) {
    return letter == 'x'   ? "truncated \\xXX escape"
           : letter == 'u' ? "truncated \\uXXXX escape"
                           : "truncated \\UXXXXXXXX escape";
}

}  // namespace pycore
