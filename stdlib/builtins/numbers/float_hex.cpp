// Floats in hexadecimal: [sign] 0x digits . digits p exponent.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "numbers.h"
#include "pycore/hex.h"

namespace pycore::builtins {
namespace {

bool skip(std::string_view& text, char lower_case) {
    bool found = !text.empty() && (text[0] == lower_case || (lower_case >= 'a' && (text[0] | 0x20) == lower_case));
    text.remove_prefix(found);
    return found;
}

bool read_minus(std::string_view& text) { return !skip(text, '+') && skip(text, '-'); }

// The next digit, or -1.
int read_digit(std::string_view& text, int base) {
    int digit = text.empty() ? -1 : hex_digit_value(static_cast<uint8_t>(text[0]));
    if (digit < 0 || digit >= base)
        return -1;
    text.remove_prefix(1);
    return digit;
}

std::optional<int64_t> read_exponent(std::string_view& text) {
    constexpr int64_t beyond_any_text = int64_t{1} << 56;
    if (!skip(text, 'p'))
        return 0;
    bool negative = read_minus(text);
    int64_t exponent = read_digit(text, 10);
    if (exponent < 0)
        return std::nullopt;
    for (int digit; (digit = read_digit(text, 10)) >= 0;)
        exponent = std::min(exponent * 10 + digit, beyond_any_text);
    return negative ? -exponent : exponent;
}

struct Significand {
    // Gives the number of digits.
    int64_t read(std::string_view& text) {
        int64_t count = 0;
        for (int digit; (digit = read_digit(text, 16)) >= 0; ++count) {
            if (bits >> 60 == 0) {
                bits = bits << 4 | digit;
            } else {
                inexact |= digit != 0;
                dropped_digits += 1;
            }
        }
        return count;
    }

    uint64_t bits = 0;
    int64_t dropped_digits = 0;
    bool inexact = false;
};

}  // namespace

Result<Ref<Str>> float_hex(Thread& thread, double number) {
    if (!std::isfinite(number))
        return Str::from(thread, float_repr(number));
    if (number == 0)
        return Str::from(thread, std::signbit(number) ? "-0x0.0p+0" : "0x0.0p+0");
    constexpr int lowest_exponent = -1022, fraction_bits = 52;
    uint64_t fraction = __builtin_bit_cast(uint64_t, number) & ((uint64_t{1} << fraction_bits) - 1);
    char text[32];
    std::snprintf(text, sizeof text, "%s0x%d.%013llxp%+d", number < 0 ? "-" : "", std::isnormal(number) ? 1 : 0,
                  static_cast<unsigned long long>(fraction), std::max(std::ilogb(number), lowest_exponent));
    return Str::from(thread, text);
}

Result<double> float_from_hex(Thread& thread, const Str& source) {
    std::string_view text = trim_ascii_space(source.is_ascii() ? source.bytes() : "");
    bool may_be_word = std::ranges::any_of(text, [](char letter) { return (letter | 0x20) == 'n'; });
    if (double special; may_be_word && read_float(text, special) == text.size())
        return special;

    bool negative = read_minus(text);
    if (text.starts_with("0x") || text.starts_with("0X"))
        text.remove_prefix(2);
    Significand significand;
    int64_t whole_digits = significand.read(text);
    int64_t fraction_digits = skip(text, '.') ? significand.read(text) : 0;
    std::optional<int64_t> exponent = read_exponent(text);
    if (whole_digits + fraction_digits == 0 || !exponent || !text.empty())
        return thread.raise(Exc::ValueError, "invalid hexadecimal floating-point string");
    double magnitude = round_to_double(significand.bits, *exponent + 4 * (significand.dropped_digits - fraction_digits),
                                       significand.inexact);
    if (std::isinf(magnitude))
        return thread.raise(Exc::OverflowError, "hexadecimal value too large to represent as a float");
    return negative ? -magnitude : magnitude;
}

}  // namespace pycore::builtins
