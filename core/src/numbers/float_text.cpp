// Between floats and decimal text. <charconv> finds the digits, and this lays them out as Python does.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "pycore/arithmetic.h"

namespace pycore {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool starts_with_word(std::string_view text, std::string_view lower_case) {
    return text.size() >= lower_case.size() &&
           std::equal(lower_case.begin(), lower_case.end(), text.begin(),
                      [](char expected, char actual) { return (actual | 0x20) == expected; });
}

// For a number that is out of range, whether it is too large or too small.
bool is_above_one(std::string_view number) {
    size_t mark = std::min(number.find_first_of("eE"), number.size());
    std::string_view digits = number.substr(0, mark);
    auto point = static_cast<double>(std::min(digits.find('.'), digits.size()));
    double exponent = 0;
    for (char character : number.substr(mark)) {
        if (is_digit(character))
            exponent = exponent * 10 + (character - '0');
    }
    if (number.find('-') != number.npos)
        exponent = -exponent;
    return point - static_cast<double>(digits.find_first_of("123456789")) + exponent > 0;
}

// Fixed notation, exactly, for a number whose digits fit in one machine integer. False for any other.
bool append_short_fixed(std::string& text, double magnitude, int places) {
    constexpr int most_places = 19, fraction_bits = 52, exponent_bias = 1075;
    auto bits = __builtin_bit_cast(uint64_t, magnitude);
    int shift = exponent_bias - static_cast<int>(bits >> fraction_bits);
    if (places > most_places || shift <= 0 || shift >= 128)
        return false;
    unsigned __int128 scaled = (bits & ((uint64_t{1} << fraction_bits) - 1)) | uint64_t{1} << fraction_bits;
    for (int count = 0; count < places; ++count)
        scaled *= 10;
    // Adding just under a half, and one more if the digits are odd, sends ties to even.
    scaled += (static_cast<unsigned __int128>(1) << (shift - 1)) - 1 + (scaled >> shift & 1);
    if (scaled >> shift > UINT64_MAX)
        return false;

    char digits[24];
    char* first = std::end(digits);
    for (auto rest = static_cast<uint64_t>(scaled >> shift); rest > 0 || places >= 0; rest /= 10) {
        *--first = static_cast<char>('0' + rest % 10);
        if (--places == 0)
            *--first = '.';
    }
    text.append(first, std::end(digits) - first);
    return true;
}

void append_chars(std::string& text, double magnitude, std::chars_format format, int precision) {
    if (format == std::chars_format::fixed && append_short_fixed(text, magnitude, precision))
        return;
    constexpr size_t most_other_characters = 320;
    if (char small[2 * most_other_characters]; static_cast<size_t>(precision) <= most_other_characters) {
        text.append(small, std::to_chars(small, std::end(small), magnitude, format, precision).ptr - small);
        return;
    }
    size_t start = text.size();
    text.resize(start + precision + most_other_characters);
    char* end = std::to_chars(text.data() + start, text.data() + text.size(), magnitude, format, precision).ptr;
    text.resize(end - text.data());
}

// `scientific` is "d.ddde+xx" or "de+xx". Writes it without an exponent unless that is below -4 or reaches `limit`.
void append_general(std::string& text, std::string_view scientific, int limit, FloatStyle style) {
    size_t mark = scientific.rfind('e');
    int exponent = 0;
    std::from_chars(scientific.data() + mark + 1 + (scientific[mark + 1] == '+'), scientific.end(), exponent);
    char first = scientific[0];
    std::string_view rest = mark > 1 ? scientific.substr(2, mark - 2) : "";
    while (!style.alternate && rest.ends_with('0'))
        rest.remove_suffix(1);

    if (exponent < -4 || exponent >= limit) {
        text += first;
        if (!rest.empty() || style.alternate)
            text += '.';
        text.append(rest).append(scientific.substr(mark));
    } else if (exponent < 0) {
        text.append("0.").append(-exponent - 1, '0').append(1, first).append(rest);
    } else if (auto whole = static_cast<size_t>(exponent); whole < rest.size()) {
        text.append(1, first).append(rest.substr(0, whole)).append(1, '.').append(rest.substr(whole));
    } else {
        text.append(1, first).append(rest).append(whole - rest.size(), '0');
        text.append(style.marks_whole ? ".0" : style.alternate ? "." : "");
    }
}

}  // namespace

void append_float(std::string& text, double number, FloatStyle style) {
    if (std::isnan(number)) {
        text += "nan";
        return;
    }
    if (std::signbit(number))
        text += '-';
    double magnitude = std::fabs(number);
    if (std::isinf(magnitude)) {
        text += "inf";
    } else if (style.notation == 'r') {
        constexpr int longest_whole = 16;
        char digits[32];
        char* end = std::to_chars(digits, std::end(digits), magnitude, std::chars_format::scientific).ptr;
        append_general(text, {digits, end}, longest_whole, style);
    } else if (style.notation == 'g') {
        int precision = std::max(style.precision, 1);
        std::string digits;
        append_chars(digits, magnitude, std::chars_format::scientific, precision - 1);
        append_general(text, digits, precision - style.marks_whole, style);
    } else {
        bool is_fixed = style.notation == 'f';
        append_chars(text, magnitude, is_fixed ? std::chars_format::fixed : std::chars_format::scientific,
                     style.precision);
        if (style.alternate && style.precision == 0)
            text.insert(is_fixed ? text.size() : text.rfind('e'), 1, '.');
    }
}

std::string float_repr(double number) {
    std::string text;
    append_float(text, number, {.marks_whole = true});
    return text;
}

size_t read_float(std::string_view text, double& result) {
    bool negative = text.starts_with('-');
    size_t length = negative || text.starts_with('+');
    text.remove_prefix(length);
    double magnitude = 0;
    if (!text.empty() && (is_digit(text[0]) || text[0] == '.')) {
        auto [end, error] = std::from_chars(text.begin(), text.end(), magnitude);
        if (error == std::errc::invalid_argument)
            return 0;
        if (error == std::errc::result_out_of_range)
            magnitude = is_above_one({text.begin(), end}) ? HUGE_VAL : 0;
        length += end - text.begin();
    } else if (starts_with_word(text, "inf")) {
        magnitude = HUGE_VAL;
        length += starts_with_word(text, "infinity") ? 8 : 3;
    } else if (starts_with_word(text, "nan")) {
        magnitude = NAN;
        length += 3;
    } else {
        return 0;
    }
    result = negative ? -magnitude : magnitude;
    return length;
}

bool remove_digit_separators(std::string& text) {
    for (size_t at = text.find('_'); at != text.npos; at = text.find('_', at + 1)) {
        if (at == 0 || !is_digit(text[at - 1]) || !is_digit(text[at + 1]))
            return false;
    }
    std::erase(text, '_');
    return true;
}

std::string_view trim_ascii_space(std::string_view text) {
    auto is_space = [](char character) { return character == ' ' || (character >= '\t' && character <= '\r'); };
    while (!text.empty() && is_space(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && is_space(text.back()))
        text.remove_suffix(1);
    return text;
}

bool float_from_text(std::string_view text, double& result) {
    text = trim_ascii_space(text);
    if (text.find('_') == text.npos)
        return !text.empty() && read_float(text, result) == text.size();
    std::string plain{text};
    return remove_digit_separators(plain) && float_from_text(plain, result);
}

}  // namespace pycore
