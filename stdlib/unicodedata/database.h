// The Unicode character database, in its current version and as of 3.2.0, which IDNA needs.
#pragma once

#include <optional>
#include <string>

#include "pycore/str.h"

namespace pycore::unicodedata {

enum class Version : uint8_t { Current, Old };

struct Properties {
    const char* category;
    const char* bidirectional;
    const char* east_asian_width;
    const char* decomposition;
    std::optional<double> numeric;
    std::optional<int> decimal;
    std::optional<int> digit;
    int combining;
    int mirrored;
};

const char* name_of(Version version);
Properties properties_of(Version version, CodePoint code_point);

struct NormalForm {
    bool is_composed;
    bool is_compatible;
};
Result<Ref<Str>> normalize(Thread& thread, Version version, NormalForm form, const Str& text);

// These know only the current version. Each gives an empty string if there is no answer.
std::string character_name(CodePoint code_point);
std::u32string characters_named(std::string name);

// A Hangul syllable is a leading consonant, a vowel and perhaps a trailing consonant, numbered in that order.
namespace hangul {
inline constexpr CodePoint first_syllable = 0xac00;
inline constexpr CodePoint first_lead = 0x1100;
inline constexpr CodePoint first_vowel = 0x1161;
inline constexpr CodePoint no_tail = 0x11a7;
inline constexpr unsigned lead_count = 19;
inline constexpr unsigned vowel_count = 21;
inline constexpr unsigned tail_count = 28;

struct Syllable {
    static std::optional<Syllable> of(CodePoint code_point) {
        unsigned number = code_point - first_syllable;
        if (number >= lead_count * vowel_count * tail_count)
            return std::nullopt;
        return Syllable{number / tail_count / vowel_count, number / tail_count % vowel_count, number % tail_count};
    }
    CodePoint code_point() const { return first_syllable + (lead * vowel_count + vowel) * tail_count + tail; }

    unsigned lead;
    unsigned vowel;
    unsigned tail;
};
}  // namespace hangul

}  // namespace pycore::unicodedata
