// Between ints and machine integers, floats, text and bytes.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "numbers/int_builder.h"
#include "pycore/hex.h"

namespace pycore {
namespace {

constexpr int significand_bits = 53;
constexpr int invalid_digit = 36;

struct DigitLimit {
    int digits = 4300;
};

// The 64 most significant bits of a magnitude, and whether any below them is set.
struct LeadingBits {
    explicit LeadingBits(const IntView& number) : bits{number.limb(0)} {
        if (number.size <= 1)
            return;
        exponent = static_cast<int64_t>(number.bit_length()) - limb_bits;
        size_t lowest = exponent / limb_bits;
        bits = (DoubleLimb{number.limb(lowest + 1)} << limb_bits | number.limbs[lowest]) >> exponent % limb_bits;
        inexact = mpn_scan1(number.limbs, 0) < static_cast<uint64_t>(exponent);
    }

    uint64_t bits;
    int64_t exponent = 0;
    bool inexact = false;
};

int digit_value(char character) {
    if (character >= '0' && character <= '9')
        return character - '0';
    char lower = static_cast<char>(character | 0x20);
    return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : invalid_digit;
}

int base_of_prefix(std::string_view text) {
    if (text.size() < 2 || text[0] != '0')
        return 0;
    char letter = static_cast<char>(text[1] | 0x20);
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

// Zero if the digits are malformed.
size_t count_digits(std::string_view digits, int base) {
    // Plain decimal text that is over the limit must be refused quickly.
    uint8_t highest = 0;
#pragma clang loop vectorize_width(16) interleave_count(2)
    for (char digit : digits)
        highest = std::max(highest, static_cast<uint8_t>(digit - '0'));
    if (base == 10 && highest <= 9)
        return digits.size();
    size_t count = 0;
    bool after_digit = false;
    for (char character : digits) {
        if (character == '_' ? !after_digit : digit_value(character) >= base)
            return 0;
        after_digit = character != '_';
        count += after_digit;
    }
    return after_digit ? count : 0;
}

// Takes quadratic time, but needs no table of digits.
Result<Owned> read_decimal(Thread& thread, std::string_view digits, size_t capacity, bool negative) {
    constexpr size_t digits_in_limb = 19;
    IntBuilder number{thread};
    Limb* limbs = TRY(number.reserve(capacity));
    size_t used = 0;
    for (; !digits.empty(); digits.remove_prefix(std::min(digits_in_limb, digits.size()))) {
        Limb carry = 0, scale = 1;
        for (char digit : digits.substr(0, digits_in_limb)) {
            carry = carry * 10 + (digit - '0');
            scale *= 10;
        }
        for (Limb& limb : std::span{limbs, used}) {
            DoubleLimb product = DoubleLimb{limb} * scale + carry;
            limb = static_cast<Limb>(product);
            carry = static_cast<Limb>(product >> limb_bits);
        }
        limbs[used++] = carry;
    }
    std::fill(limbs + used, limbs + capacity, 0);
    return number.finish(negative);
}

Result<Owned> read_digits(Thread& thread, std::string_view digits, size_t count, unsigned base, bool negative) {
    size_t most_bits = count * std::bit_width(base - 1);
    if (most_bits <= 2 * limb_bits) {
        DoubleLimb magnitude = 0;
        for (char character : digits) {
            if (character != '_')
                magnitude = magnitude * base + digit_value(character);
        }
        return int_from_magnitude(thread, magnitude, negative);
    }
    size_t capacity = most_bits / limb_bits + 2;
    if (constexpr size_t short_enough = 700; base == 10 && count == digits.size() && count <= short_enough)
        return read_decimal(thread, digits, capacity, negative);
    TRY(check_scratch(thread, capacity + count / limb_bits));
    std::vector<unsigned char> values;
    values.reserve(count);
    for (char character : digits) {
        if (character != '_')
            values.push_back(digit_value(character));
    }
    IntBuilder number{thread};
    Limb* limbs = TRY(number.reserve(capacity));
    std::fill(limbs + mpn_set_str(limbs, values.data(), count, static_cast<int>(base)), limbs + capacity, 0);
    return number.finish(negative);
}

size_t digit_limit(Thread& thread, unsigned base) {
    int limit = int_max_str_digits(thread);
    return limit <= 0 || std::has_single_bit(base) ? SIZE_MAX : limit;
}

Raised raise_over_limit(Thread& thread, const std::string& detail = "") {
    return thread.raise(Exc::ValueError,
                        "Exceeds the limit ({} digits) for integer string conversion{}; use "
                        "sys.set_int_max_str_digits() to increase the limit",
                        int_max_str_digits(thread), detail);
}

}  // namespace

int& int_max_str_digits(Thread& thread) { return thread.state<DigitLimit>().digits; }

bool int_fits(Value number, int64_t& result) {
    IntView view{number};
    if (view.size > 1 || view.limb(0) > uint64_t{INT64_MAX} + view.negative)
        return false;
    result = static_cast<int64_t>(int_low_bits(number));
    return true;
}

bool int_fits(Value number, uint64_t& result) {
    IntView view{number};
    if (view.size > 1 || view.negative)
        return false;
    result = view.limb(0);
    return true;
}

uint64_t int_low_bits(Value number) {
    IntView view{number};
    return view.negative ? -view.limb(0) : view.limb(0);
}

double round_to_double(uint64_t significand, int64_t exponent, bool inexact) {
    constexpr int64_t lowest_exponent = -1074, highest_exponent = 1024;
    if (significand == 0)
        return 0;
    int64_t dropped =
        std::max<int64_t>(std::bit_width(significand) - int64_t{significand_bits}, lowest_exponent - exponent);
    if (dropped > limb_bits)
        return 0;
    if (dropped > 0) {
        uint64_t half = uint64_t{1} << (dropped - 1);
        bool has_half = significand & half, has_more = inexact || (significand & (half - 1));
        significand = significand >> (dropped - 1) >> 1;
        significand += has_half && (has_more || significand % 2);
        exponent += dropped;
    }
    return std::ldexp(static_cast<double>(significand), static_cast<int>(std::min(exponent, highest_exponent)));
}

Result<double> int_to_double(Thread& thread, Value number) {
    if (number.is_small_int())
        return static_cast<double>(number.as_small_int());
    IntView view{number};
    LeadingBits leading{view};
    double magnitude = round_to_double(leading.bits, leading.exponent, leading.inexact);
    if (std::isinf(magnitude))
        return thread.raise(Exc::OverflowError, "int too large to convert to float");
    return view.negative ? -magnitude : magnitude;
}

Result<Owned> int_from_double(Thread& thread, double number) {
    if (std::fabs(number) < 0x1p63)
        return make_int(thread, static_cast<int64_t>(number));
    if (std::isnan(number))
        return thread.raise(Exc::ValueError, "cannot convert float NaN to integer");
    if (std::isinf(number))
        return thread.raise(Exc::OverflowError, "cannot convert float infinity to integer");
    int exponent = std::ilogb(number) - significand_bits;
    auto significand = static_cast<int64_t>(std::ldexp(number, -exponent));
    return int_binary(thread, BinaryOp::ShiftLeft, Value::small_int(significand), Value::small_int(exponent));
}

int compare_int_with_float(Value integer, double number) {
    int sign = int_sign(integer), other_sign = (number > 0) - (number < 0);
    if (sign != other_sign || sign == 0)
        return sign - other_sign;
    LeadingBits leading{IntView{integer}};
    constexpr int64_t beyond_any_double = 2048;
    double scaled = std::ldexp(std::fabs(number), -static_cast<int>(std::min(leading.exponent, beyond_any_double)));
    if (scaled >= 0x1p64)
        return -sign;
    auto whole = static_cast<uint64_t>(scaled);
    if (leading.bits != whole)
        return leading.bits < whole ? -sign : sign;
    return leading.inexact ? sign : scaled > static_cast<double>(whole) ? -sign : 0;
}

Result<Owned> int_from_text(Thread& thread, std::string_view text, int base) {
    constexpr size_t longest_small = 18;
    if (int64_t small = 0; base == 10 && !text.empty() && text.size() <= longest_small) {
        auto [end, error] = std::from_chars(text.begin(), text.end(), small);
        if (end == text.end())
            return Value::small_int(small);
    }
    text = trim_ascii_space(text);
    bool negative = text.starts_with('-');
    if (negative || text.starts_with('+'))
        text.remove_prefix(1);
    if (int prefixed = base_of_prefix(text); prefixed && (base == 0 || base == prefixed)) {
        base = prefixed;
        text.remove_prefix(text.substr(2).starts_with('_') ? 3 : 2);
    } else if (base == 0) {
        base = 10;
        if (text.starts_with('0') && text.find_first_not_of("0_") != text.npos)
            return Owned{};
    }
    size_t count = count_digits(text, base);
    if (count == 0)
        return Owned{};
    if (count > digit_limit(thread, base))
        return raise_over_limit(thread, ": value has " + std::to_string(count) + " digits");
    return read_digits(thread, text, count, base, negative);
}

static std::string hex_text(const IntView& number) {
    size_t count = (number.bit_length() + 3) / 4;
    std::string text(number.negative + count, '-');
    char* out = text.data() + text.size();
    for (size_t at = 0; at < count / 16; ++at) {
        Limb big_endian = __builtin_bswap64(number.limbs[at]);
        write_hex(out -= 16, {reinterpret_cast<const char*>(&big_endian), sizeof big_endian});
    }
    for (size_t at = 0; at < count % 16; ++at)
        *--out = hex_digits[number.limbs[count / 16] >> at * 4 & 15];
    return text;
}

Result<std::string> int_to_text(Thread& thread, Value number, int base) {
    IntView view{number};
    if (view.size <= 1) {
        char text[1 + limb_bits] = {'-'};
        return std::string{text, std::to_chars(text + view.negative, std::end(text), view.limb(0), base).ptr};
    }
    if (base == 16 && view.size <= 64)
        return hex_text(view);
    // This is the number of digits, or one more.
    size_t estimate = mpn_sizeinbase(view.limbs, static_cast<mp_size_t>(view.size), base);
    size_t limit = digit_limit(thread, base);
    if (estimate - 1 > limit)
        return raise_over_limit(thread);
    TRY(check_scratch(thread, view.size + estimate / limb_bits));

    std::vector<Limb> scratch(view.size + 1);
    std::copy_n(view.limbs, view.size, scratch.begin());
    std::string text(estimate + limb_bits + 2, '\0');
    auto* digits = reinterpret_cast<unsigned char*>(text.data()) + 1;
    text.resize(1 + mpn_get_str(digits, base, scratch.data(), static_cast<mp_size_t>(view.size)));
    size_t first = text.find_first_not_of('\0');
    if (text.size() - first > limit)
        return raise_over_limit(thread);
    for (char& digit : text)
        digit = "0123456789abcdefghijklmnopqrstuvwxyz"[static_cast<size_t>(digit)];
    if (view.negative)
        text[--first] = '-';
    text.erase(0, first);
    return text;
}

Result<Owned> int_from_bytes(Thread& thread, std::string_view bytes, bool little_endian, bool is_signed) {
    if (bytes.empty())
        return Value::small_int(0);
    bool negative = is_signed && ((little_endian ? bytes.back() : bytes.front()) & 0x80);
    size_t count = (bytes.size() + sizeof(Limb) - 1) / sizeof(Limb);
    IntBuilder number{thread};
    Limb* limbs = TRY(number.reserve(count));
    static_assert(std::endian::native == std::endian::little);
    auto* raw = reinterpret_cast<char*>(limbs);
    limbs[count - 1] = negative ? ~Limb{0} : 0;
    if (little_endian)
        std::copy(bytes.begin(), bytes.end(), raw);
    else
        std::reverse_copy(bytes.begin(), bytes.end(), raw);
    if (negative)
        mpn_neg(limbs, limbs, static_cast<mp_size_t>(count));
    return number.finish(negative);
}

Result<void> int_to_bytes(Thread& thread, Value number, std::span<char> bytes, bool little_endian, bool is_signed) {
    IntView view{number};
    if (view.negative && !is_signed)
        return thread.raise(Exc::OverflowError, "can't convert negative int to unsigned");
    uint64_t needed = view.bit_length();
    bool is_lowest_of_its_width = view.negative && mpn_scan1(view.limbs, 0) == needed - 1;
    needed += is_signed && needed > 0 && !is_lowest_of_its_width;
    // As in CPython, -1 fits in no bytes.
    if (needed > bytes.size() * 8 && !(view.negative && needed == 1))
        return thread.raise(Exc::OverflowError, "int too big to convert");

    size_t copied = std::min(bytes.size(), view.size * sizeof(Limb));
    std::fill(std::copy_n(reinterpret_cast<const char*>(view.limbs), copied, bytes.begin()), bytes.end(), 0);
    if (view.negative) {
        bool carry = true;
        for (char& byte : bytes) {
            byte = static_cast<char>(~byte + carry);
            carry = carry && byte == 0;
        }
    }
    if (little_endian)
        return {};
    // Reverses a word from each end at a time, and then what lies between.
    char* front = bytes.data();
    char* back = front + bytes.size();
    for (uint64_t first = 0, last = 0; back - front >= 16; front += 8, back -= 8) {
        std::memcpy(&first, front, 8);
        std::memcpy(&last, back - 8, 8);
        first = __builtin_bswap64(first);
        last = __builtin_bswap64(last);
        std::memcpy(front, &last, 8);
        std::memcpy(back - 8, &first, 8);
    }
    std::reverse(front, back);
    return {};
}

}  // namespace pycore
