// Making decimals from ints, floats, text and tuples.
#include <cmath>

#include "decimal.h"
#include "pycore/arithmetic.h"
#include "pycore/unicode.h"

namespace pycore::decimal {
namespace {

Result<void> check_memory(Thread& thread, uint32_t status) {
    return status & MPD_Malloc_error ? thread.raise(Exc::MemoryError) : Result<void>{};
}

void multiply_by_power(Number& number, int base, int64_t exponent, uint32_t& status) {
    const mpd_context_t exact = exact_limits();
    Number factor, count;
    factor.set_small_int(base);
    count.set_small_int(exponent);
    mpd_qpow(&factor, &factor, &count, &exact, &status);
    mpd_qmul(&number, &number, &factor, &exact, &status);
}

// libmpdec's own conversion is quadratic, so long ints go by halves.
void set_from_limbs(Number& number, std::span<const uint64_t> limbs, uint32_t& status) {
    constexpr size_t longest_direct = 256;
    const mpd_context_t exact = exact_limits();
    if (limbs.size() <= longest_direct) {
        return mpd_qimport_u16(&number, reinterpret_cast<const uint16_t*>(limbs.data()), limbs.size() * 4, MPD_POS,
                               1 << 16, &exact, &status);
    }
    size_t half = limbs.size() / 2;
    Number low;
    set_from_limbs(low, limbs.first(half), status);
    set_from_limbs(number, limbs.subspan(half), status);
    multiply_by_power(number, 2, static_cast<int64_t>(half) * 64, status);
    mpd_qadd(&number, &number, &low, &exact, &status);
}

// Reads the likes of "-12.50", if the digits fit in a word.
bool read_plain_text(Number& number, const Str& source) {
    if (!source.is_ascii())
        return false;
    std::string_view text = source.bytes();
    bool negative = text.starts_with('-');
    text.remove_prefix(negative);
    if (text.size() > MPD_RDIGITS)
        return false;
    uint64_t coefficient = 0;
    const char* point = nullptr;
    for (const char& character : text) {
        if (character >= '0' && character <= '9')
            coefficient = coefficient * 10 + (character - '0');
        else if (character == '.' && !point)
            point = &character;
        else
            return false;
    }
    if (text.size() == (point ? 1 : 0))
        return false;
    number.set_word(negative, coefficient, point ? point + 1 - text.end() : 0);
    return true;
}

// Gives an empty text, which is malformed too, if a character cannot be part of a number.
std::string to_ascii_digits(const Str& text, bool allows_spacing) {
    Index start = 0;
    Index stop = text.length();
    while (allows_spacing && start < stop && unicode::is_space(text[start]))
        ++start;
    while (allows_spacing && start < stop && unicode::is_space(text[stop - 1]))
        --stop;
    std::string ascii;
    for (Index position = start; position < stop; ++position) {
        CodePoint character = text[position];
        if (character == '_' && allows_spacing)
            continue;
        if (character > 0 && character < 128)
            ascii += static_cast<char>(character);
        else if (int digit = unicode::decimal_value(character); digit >= 0)
            ascii += static_cast<char>('0' + digit);
        else
            return {};
    }
    return ascii;
}

bool is_list_or_tuple(Value value) { return value.is<Tuple>() || value.is<List>(); }

// The value of an int from 0 to `highest`, or else -1.
int small_value(Value value, int highest) {
    int64_t number;
    return is_int(value) && int_fits(value, number) && number >= 0 && number <= highest ? static_cast<int>(number) : -1;
}

Result<std::string> spell_triple(Thread& thread, Values triple) {
    if (triple.size() != 3)
        return thread.raise(Exc::ValueError, "argument must be a sequence of length 3");
    int sign = small_value(triple[0], 1);
    if (sign < 0)
        return thread.raise(Exc::ValueError, "sign must be an integer with the value 0 or 1");
    std::string text = sign ? "-" : "+";
    std::string exponent;
    bool is_infinite = false;
    if (const Str* special = triple[2].as_if<Str>()) {
        is_infinite = special->equals("F");
        if (!is_infinite && !special->equals("n") && !special->equals("N"))
            return thread.raise(Exc::ValueError, "string argument in the third position must be 'F', 'n' or 'N'");
        text += is_infinite ? "Inf" : special->equals("n") ? "NaN" : "sNaN";
    } else if (is_int(triple[2])) {
        exponent = "E" + std::to_string(TRY(to_ssize(thread, triple[2])));
        text += '0';
    } else {
        return thread.raise(Exc::ValueError, "exponent must be an integer");
    }
    if (!is_list_or_tuple(triple[1]))
        return thread.raise(Exc::ValueError, "coefficient must be a tuple of digits");
    for (Value item : items_of(triple[1])) {
        int digit = small_value(item, 9);
        if (digit < 0)
            return thread.raise(Exc::ValueError, "coefficient must be a tuple of digits");
        if (!is_infinite)
            text += static_cast<char>('0' + digit);
    }
    return text + exponent;
}

Result<std::string> spell(Thread& thread, Value text_or_triple, bool allows_spacing) {
    if (text_or_triple.is<Str>())
        return to_ascii_digits(text_or_triple.as<Str>(), allows_spacing);
    return spell_triple(thread, items_of(text_or_triple));
}

// From a Decimal, a float or an int.
Result<void> set_from_number(Thread& thread, Number& number, Value value) {
    if (is_float(value))
        return set_from_double(thread, number, float_value(value));
    if (!value.is<Decimal>())
        return set_from_int(thread, number, value);
    uint32_t status = 0;
    mpd_qcopy(&number, &value.as<Decimal>().number, &status);
    return check_memory(thread, status);
}

Result<void> expect_int_or_float(Thread& thread, Value value) {
    if (!is_int(value) && !is_float(value))
        return thread.raise(Exc::TypeError, "argument must be int or float");
    return {};
}

Result<Ref<Decimal>> rounded_copy(Thread& thread, Context& context, Value value) {
    Ref<Decimal> result = new_decimal(thread);
    TRY(set_from_number(thread, result->number, value));
    uint32_t status = 0;
    mpd_qfinalize(&result->number, &context.limits, &status);
    TRY(context.signal(thread, status));
    return result;
}

}  // namespace

Result<void> set_from_int(Thread& thread, Number& number, Value integer) {
    if (!is_int(integer))
        return thread.raise(Exc::TypeError, "conversion from {} to Decimal is not supported", TypeName{integer});
    IntView view{integer};
    if (view.size <= 1 && view.limb(0) < MPD_RADIX) {
        number.set_word(view.negative, view.limb(0), 0);
        return {};
    }
    uint32_t status = 0;
    set_from_limbs(number, {view.limbs, view.size}, status);
    mpd_set_sign(&number, view.negative);
    return check_memory(thread, status);
}

Result<void> set_from_double(Thread& thread, Number& number, double real) {
    bool negative = std::signbit(real);
    if (!std::isfinite(real)) {
        mpd_setspecial(&number, negative && std::isinf(real), std::isinf(real) ? MPD_INF : MPD_NAN);
        return {};
    }
    int exponent;
    auto significand = static_cast<uint64_t>(std::ldexp(std::frexp(std::fabs(real), &exponent), 53));
    if (significand == 0) {
        number.set_word(negative, 0, 0);
        return {};
    }
    int zeros = __builtin_ctzll(significand);
    exponent += zeros - 53;
    // 2^-k is 5^k * 10^-k.
    number.set_word(negative, significand >> zeros, std::min(exponent, 0));
    uint32_t status = 0;
    multiply_by_power(number, exponent < 0 ? 5 : 2, std::abs(exponent), status);
    return check_memory(thread, status);
}

Result<Ref<Decimal>> decimal_new(Thread& thread, Type& type, Value value, const ChosenContext& context) {
    if (&type == thread.state<State>().decimal_type && &type_of(thread, value) == &type)
        return value.as<Decimal>();
    Ref<Decimal> result = make_as<Decimal>(thread, type);
    if (value.is<Str>() && read_plain_text(result->number, value.as<Str>()))
        return result;
    if (value.is<Str>() || is_list_or_tuple(value)) {
        const mpd_context_t exact = exact_limits();
        uint32_t status = 0;
        mpd_qset_string(&result->number, TRY(spell(thread, value, true)).c_str(), &exact, &status);
        if (status & (MPD_Inexact | MPD_Rounded | MPD_Clamped))
            mpd_seterror(&result->number, MPD_Invalid_operation, &status);
        TRY(context->signal(thread, status & MPD_Errors));
        return result;
    }
    if (is_float(value))
        TRY(context->signal(thread, float_operation));
    TRY(set_from_number(thread, result->number, value));
    return result;
}

Result<Owned> construct_decimal(Thread& thread, Type& type, Args args) {
    if (args.count != 1 || args.names)
        return Owned{};
    return decimal_new(thread, type, args[0], ChosenContext{*TRY(current_context(thread))});
}

Result<Owned> decimal_from_float(Thread& thread, Type& type, Value value) {
    TRY(expect_int_or_float(thread, value));
    Ref<Decimal> result = new_decimal(thread);
    TRY(set_from_number(thread, result->number, value));
    return call(thread, type, result);
}

Result<Ref<Decimal>> create_decimal(Thread& thread, Context& context, Value value) {
    std::string text;
    if (value.is<Str>() || is_list_or_tuple(value)) {
        text = TRY(spell(thread, value, false));
    } else {
        const mpd_t* given = value.is<Decimal>() ? &value.as<Decimal>().number : nullptr;
        if (is_float(value))
            TRY(context.signal(thread, float_operation));
        // A NaN whose payload is too long is malformed, like the empty text.
        if (!given || !mpd_isnan(given) || given->digits <= context.limits.prec - context.limits.clamp)
            return rounded_copy(thread, context, value);
    }
    Ref<Decimal> result = new_decimal(thread);
    uint32_t status = 0;
    mpd_qset_string(&result->number, text.c_str(), &context.limits, &status);
    TRY(context.signal(thread, status));
    return result;
}

Result<Ref<Decimal>> create_decimal_from_float(Thread& thread, Context& context, Value value) {
    TRY(expect_int_or_float(thread, value));
    return rounded_copy(thread, context, value);
}

Result<Ref<Decimal>> apply_limits(Thread& thread, Context& context, Value value) {
    return rounded_copy(thread, context, TRY(to_decimal(thread, value)));
}

Result<Ref<Decimal>> to_decimal(Thread& thread, Value decimal_or_int) {
    if (decimal_or_int.is<Decimal>())
        return decimal_or_int.as<Decimal>();
    Ref<Decimal> result = new_decimal(thread);
    TRY(set_from_int(thread, result->number, decimal_or_int));
    return result;
}

}  // namespace pycore::decimal
