// What the Unicode database says about a code point, as str's methods see it.
#pragma once

#include <optional>
#include <string>

#include "pycore/str.h"

namespace pycore::unicode {

inline constexpr CodePoint max_code_point = 0x10ffff;
inline constexpr CodePoint replacement_character = 0xfffd;

// tools/unicode/character_tables.py writes these by name.
enum Trait : uint16_t {
    Alphabetic = 1 << 0,
    Decimal = 1 << 1,
    Digit = 1 << 2,
    Numeric = 1 << 3,
    Lower = 1 << 4,
    Upper = 1 << 5,
    Title = 1 << 6,
    Cased = 1 << 7,
    CaseIgnorable = 1 << 8,
    Space = 1 << 9,
    LineBreak = 1 << 10,
    Printable = 1 << 11,
    IdentifierStart = 1 << 12,  // With the underscore.
    IdentifierPart = 1 << 13,
    Alphanumeric = Alphabetic | Decimal | Digit | Numeric,
};

extern const uint16_t latin1_traits[256];
uint16_t look_up_traits(CodePoint code_point);

inline uint16_t traits_of(CodePoint code_point) {
    return code_point < 256 ? latin1_traits[code_point] : look_up_traits(code_point);
}
inline bool has(CodePoint code_point, unsigned any_of_traits) { return (traits_of(code_point) & any_of_traits) != 0; }

inline bool is_alpha(CodePoint code_point) { return has(code_point, Alphabetic); }
inline bool is_alnum(CodePoint code_point) { return has(code_point, Alphanumeric); }
inline bool is_decimal(CodePoint code_point) { return has(code_point, Decimal); }
inline bool is_space(CodePoint code_point) { return has(code_point, Space); }
inline bool is_line_break(CodePoint code_point) { return has(code_point, LineBreak); }
inline bool is_printable(CodePoint code_point) { return has(code_point, Printable); }
inline bool is_identifier_start(CodePoint code_point) { return has(code_point, IdentifierStart); }
inline bool is_identifier_part(CodePoint code_point) { return has(code_point, IdentifierPart); }
bool is_identifier(const Str& text);

constexpr bool is_surrogate(CodePoint code_point) { return code_point >= 0xd800 && code_point <= 0xdfff; }
constexpr bool is_high_surrogate(CodePoint code_point) { return code_point >= 0xd800 && code_point <= 0xdbff; }
constexpr bool is_low_surrogate(CodePoint code_point) { return code_point >= 0xdc00 && code_point <= 0xdfff; }
constexpr CodePoint high_surrogate_of(CodePoint code_point) { return 0xd800 + ((code_point - 0x10000) >> 10); }
constexpr CodePoint low_surrogate_of(CodePoint code_point) { return 0xdc00 + (code_point & 0x3ff); }
constexpr CodePoint join_surrogates(CodePoint high, CodePoint low) {
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

// Each is -1 if the code point has no such value.
int decimal_value(CodePoint code_point);
int digit_value(CodePoint code_point);

enum class Case : uint8_t { Lower, Upper, Title, Folded };

// One code point can map to as many as three: the upper case of U+00DF is "SS".
struct CaseMapping {
    const CodePoint* begin() const { return code_points; }
    const CodePoint* end() const { return code_points + length; }

    CodePoint code_points[3];
    uint32_t length;
};
CaseMapping map_case(CodePoint code_point, Case target);
// The first code point of the mapping, which is what regular expressions compare.
inline CodePoint to_lower(CodePoint code_point) { return map_case(code_point, Case::Lower).code_points[0]; }
inline CodePoint to_upper(CodePoint code_point) { return map_case(code_point, Case::Upper).code_points[0]; }

// Encodes a surrogate like any other code point.
void append_utf8(std::string& text, CodePoint code_point);
// \xhh, \uhhhh or \Uhhhhhhhh, whichever is the shortest that fits.
std::string hex_escape(CodePoint code_point);

// The tables for these three are large, so they lie in the unicodedata module, which is imported when needed.
Result<Ref<Str>> normalize_nfkc(Thread& thread, const Str& text);
Result<std::optional<CodePoint>> code_point_named(Thread& thread, std::string_view name);  // As in "\N{name}".
Result<std::string> name_of(Thread& thread, CodePoint code_point);                         // Empty if it has none.

}  // namespace pycore::unicode
