// Turning decimals into text, ints, floats, tuples and hashes.
#include <algorithm>
#include <cmath>
#include <memory>

#include "decimal.h"
#include "pycore/codecs.h"

namespace pycore::decimal {
namespace {

using Text = std::unique_ptr<char, decltype([](char* text) { mpd_free(text); })>;

Result<Owned> ten_to_the(Thread& thread, int64_t exponent) {
    // No machine has room for more digits than this.
    constexpr int64_t most_digits = int64_t{1} << 35;
    if (exponent > most_digits)
        return thread.raise(Exc::MemoryError);
    return int_binary(thread, BinaryOp::Power, Value::small_int(10), Value::small_int(exponent));
}

Result<Owned> shift_digits(Thread& thread, Value integer, int64_t count) {
    if (count == 0 || int_sign(integer) == 0)
        return integer;
    return int_binary(thread, BinaryOp::Multiply, integer, TRY(ten_to_the(thread, count)));
}

// By halves, which takes less than quadratic time.
Result<Owned> join_words(Thread& thread, std::span<const mpd_uint_t> words) {
    if (words.size() <= 2)
        return make_int(thread, words[0] + (words.size() == 2 ? __int128{words[1]} * MPD_RADIX : 0));
    size_t half = words.size() / 2;
    Owned high = TRY(join_words(thread, words.subspan(half)));
    high = TRY(shift_digits(thread, high, static_cast<int64_t>(half) * MPD_RDIGITS));
    return int_binary(thread, BinaryOp::Add, high, TRY(join_words(thread, words.first(half))));
}

Result<Owned> signed_coefficient(Thread& thread, const mpd_t& number) {
    Owned magnitude = TRY(join_words(thread, {number.data, static_cast<size_t>(number.len)}));
    return is_negative(number) ? int_unary(thread, UnaryOp::Negative, magnitude) : magnitude;
}

Result<void> expect_finite(Thread& thread, const mpd_t& number, const char* target) {
    if (!is_special(number))
        return {};
    if (mpd_isnan(&number))
        return thread.raise(Exc::ValueError, "cannot convert NaN to {}", target);
    return thread.raise(Exc::OverflowError, "cannot convert Infinity to {}", target);
}

// Lib's own class knows the options that libmpdec lacks.
Result<Owned> format_in_python(Thread& thread, Decimal& self, Value specification, Context& context) {
    Owned twin = TRY(call(thread, TRY(import_attr(thread, "_pydecimal", "Decimal")), TRY(decimal_str(thread, self))));
    Result<Owned> text = call_method(thread, twin, "__format__", specification, context);
    if (text.failed() && thread.catch_exception(Exc::ValueError))
        return thread.raise(Exc::ValueError, "invalid format string");
    return text;
}

// Points `setting` into `storage`, if the dict has the key.
Result<void> read_convention(Thread& thread, const Dict& conventions, std::string_view key, std::string& storage,
                             const char*& setting) {
    Value given = conventions.get_name(thread, key);
    if (!given)
        return {};
    if (!given.is<Str>())
        return thread.raise(Exc::TypeError, "bad argument type for built-in operation");
    storage = TRY(to_utf8(thread, given.as<Str>()));
    setting = storage.c_str();
    return {};
}

constexpr uint64_t hash_modulus = (uint64_t{1} << 61) - 1;
constexpr uint64_t inverse_of_ten = 2075258708292324556;
static_assert(static_cast<unsigned __int128>(inverse_of_ten) * 10 % hash_modulus == 1);

uint64_t multiply_add_modulo(uint64_t left, uint64_t right, uint64_t addend = 0) {
    return (static_cast<unsigned __int128>(left) * right + addend) % hash_modulus;
}

}  // namespace

Result<Ref<Str>> to_text(Thread& thread, const mpd_t& number, bool capitals, bool is_engineering) {
    if (is_one_word(number) && number.exp <= 0 && number.exp + number.digits > -6) {
        char buffer[2 * MPD_RDIGITS];
        char* start = std::end(buffer);
        uint64_t rest = number.data[0];
        for (int64_t place = number.exp; rest != 0 || place <= 0; ++place, rest /= 10) {
            if (place == 0 && number.exp < 0)
                *--start = '.';
            *--start = static_cast<char>('0' + rest % 10);
        }
        if (is_negative(number))
            *--start = '-';
        return Str::from_latin1(thread, {start, std::end(buffer)});
    }
    Text text{(is_engineering ? mpd_to_eng : mpd_to_sci)(&number, capitals)};
    if (!text)
        return thread.raise(Exc::MemoryError);
    return Str::from_latin1(thread, text.get());
}

Result<Ref<Str>> decimal_str(Thread& thread, Value self) {
    return to_text(thread, self.as<Decimal>().number, TRY(current_context(thread))->capitals);
}

Result<Owned> decimal_format(Thread& thread, Decimal& self, Value specification, Value conventions) {
    // libmpdec cannot fill with zero bytes, so a byte that is never part of UTF-8 stands in.
    constexpr char zero_stand_in = '\xff';
    Ref<Context> context = *TRY(current_context(thread));
    if (!specification.is<Str>())
        return thread.raise(Exc::TypeError, "format arg must be str");
    std::string options = TRY(to_utf8(thread, specification.as<Str>()));
    if (options.ends_with('N'))
        TRY(warn(thread, Exc::DeprecationWarning, "Format specifier 'N' is deprecated"));
    bool fills_with_zeros = options.starts_with('\0');
    if (fills_with_zeros)
        options[0] = '_';
    mpd_spec_t style;
    if (!mpd_parse_fmt_str(&style, options.c_str(), context->capitals))
        return format_in_python(thread, self, specification, *context);
    if (fills_with_zeros)
        style.fill[0] = zero_stand_in;

    std::string point, separator, grouping;
    if (conventions) {
        if (!conventions.is<Dict>())
            return thread.raise(Exc::TypeError, "optional argument must be a dict");
        TRY(read_convention(thread, conventions.as<Dict>(), "decimal_point", point, style.dot));
        TRY(read_convention(thread, conventions.as<Dict>(), "thousands_sep", separator, style.sep));
        TRY(read_convention(thread, conventions.as<Dict>(), "grouping", grouping, style.grouping));
        if (mpd_validate_lconv(&style) < 0)
            return thread.raise(Exc::ValueError, "invalid override dict");
    }
    uint32_t status = 0;
    Text text{mpd_qformat_spec(&self.number, &style, &context->limits, &status)};
    if (!text && status & MPD_Malloc_error)
        return thread.raise(Exc::MemoryError);
    if (!text)
        return thread.raise(Exc::ValueError, "format specification exceeds internal limits of _decimal");
    std::string_view formatted = text.get();
    if (fills_with_zeros)
        std::replace(text.get(), text.get() + formatted.size(), zero_stand_in, '\0');
    return decode_utf8(thread, formatted);
}

Result<Owned> round_to_int(Thread& thread, const mpd_t& number, int rounding) {
    TRY(expect_finite(thread, number, "integer"));
    if (number.exp >= 0)
        return shift_digits(thread, TRY(signed_coefficient(thread, number)), number.exp);
    mpd_context_t limits = exact_limits();
    limits.round = rounding;
    Number whole;
    uint32_t status = 0;
    mpd_qround_to_int(&whole, &number, &limits, &status);
    if (status & MPD_Malloc_error)
        return thread.raise(Exc::MemoryError);
    return signed_coefficient(thread, whole);
}

Result<double> to_real(Thread& thread, Decimal& self) {
    const Number& number = self.number;
    double sign = is_negative(number) ? -1 : 1;
    // Both operands are exact as doubles, so there is one rounding.
    if (is_one_word(number) && number.data[0] < uint64_t{1} << 53 && number.exp <= 0 && number.exp >= -MPD_RDIGITS)
        return sign * static_cast<double>(number.data[0]) / static_cast<double>(powers_of_ten.of[-number.exp]);
    if (mpd_issnan(&number))
        return thread.raise(Exc::ValueError, "cannot convert signaling NaN to float");
    if (mpd_isnan(&number))
        return std::copysign(NAN, sign);
    double real = 0;
    float_from_text(TRY(to_text(thread, number, false))->bytes(), real);
    return real;
}

Result<Owned> as_tuple(Thread& thread, Decimal& self) {
    const Number& number = self.number;
    bool is_infinite = mpd_isinfinite(&number);
    Ref<Tuple> digits = TRY(Tuple::with_length(thread, is_infinite ? 1 : number.digits));
    uint64_t rest = 0;
    for (Index place = 0; place < digits->length(); ++place, rest /= 10) {
        if (place % MPD_RDIGITS == 0 && !is_infinite)
            rest = number.data[place / MPD_RDIGITS];
        digits->items()[digits->length() - 1 - place] = make_int(thread, rest % 10);
    }
    Owned exponent = make_int(thread, number.exp);
    if (is_special(number))
        exponent = Str::from(thread, is_infinite ? "F" : mpd_issnan(&number) ? "N" : "n");
    return call(thread, thread.state<State>().decimal_tuple, Value::small_int(is_negative(number)), digits, exponent);
}

Result<Owned> as_integer_ratio(Thread& thread, Decimal& self) {
    const Number& number = self.number;
    TRY(expect_finite(thread, number, "integer ratio"));
    Owned numerator = TRY(signed_coefficient(thread, number));
    if (number.exp >= 0 || mpd_iszero(&number))
        return pack(thread, TRY(shift_digits(thread, numerator, number.exp)), 1);
    Owned denominator = TRY(ten_to_the(thread, -number.exp));
    Owned common = TRY(call(thread, TRY(import_attr(thread, "math", "gcd")), numerator, denominator));
    return pack(thread, TRY(binary(thread, BinaryOp::FloorDivide, numerator, common)),
                TRY(binary(thread, BinaryOp::FloorDivide, denominator, common)));
}

Result<Hash> decimal_hash(Thread& thread, Value decimal) {
    auto& self = decimal.as<Decimal>();
    const Number& number = self.number;
    if (self.cached_hash != -1)
        return self.cached_hash;
    if (number.flags & MPD_SNAN)
        return thread.raise(Exc::TypeError, "Cannot hash a signaling NaN value");
    if (is_special(number))
        return number.flags & MPD_NAN ? hash_identity(self) : hash_float(is_negative(number) ? -INFINITY : INFINITY);
    uint64_t residue = 0;
    for (mpd_ssize_t position = number.len; position-- > 0;)
        residue = multiply_add_modulo(residue, MPD_RADIX, number.data[position]);
    uint64_t factor = number.exp < 0 ? inverse_of_ten : 10;
    for (uint64_t rest = std::abs(number.exp); rest != 0; rest >>= 1) {
        if (rest & 1)
            residue = multiply_add_modulo(residue, factor);
        factor = multiply_add_modulo(factor, factor);
    }
    auto magnitude = static_cast<int64_t>(residue);
    return self.cached_hash = hash_small_int(is_negative(number) ? -magnitude : magnitude);
}

}  // namespace pycore::decimal
