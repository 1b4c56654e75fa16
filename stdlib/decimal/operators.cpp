// Arithmetic and comparison. Sums, products and roundings that stay within one word and the context's limits,
// as amounts of money do, are worked out here; libmpdec does the rest.
#include <climits>

#include "decimal.h"

namespace pycore::decimal {
namespace {

// A finite number whose coefficient is below MPD_RADIX.
struct Word {
    bool negative;
    uint64_t coefficient;
    int64_t exponent;
};

PYCORE_INLINE Word word_of(const mpd_t& number) { return {is_negative(number), number.data[0], number.exp}; }

PYCORE_INLINE bool read_word(Value value, Word& word) {
    if (value.is_small_int()) {
        word = {value.as_small_int() < 0, static_cast<uint64_t>(std::abs(value.as_small_int())), 0};
        return true;
    }
    if (!value.is<Decimal>() || !is_one_word(value.as<Decimal>().number))
        return false;
    word = word_of(value.as<Decimal>().number);
    return true;
}

PYCORE_INLINE bool multiply_within_word(uint64_t& coefficient, uint64_t factor) {
    return !__builtin_mul_overflow(coefficient, factor, &coefficient) && coefficient < MPD_RADIX;
}

PYCORE_INLINE bool lower_exponent(Word& word, int64_t exponent) {
    int64_t shift = word.exponent - exponent;
    word.exponent = exponent;
    return shift < MPD_RDIGITS && multiply_within_word(word.coefficient, powers_of_ten.of[shift]);
}

PYCORE_INLINE bool align(Word& left, Word& right) {
    if (left.exponent == right.exponent)
        return true;
    return left.exponent > right.exponent ? lower_exponent(left, right.exponent) : lower_exponent(right, left.exponent);
}

// Each leaves its result in `left`, or gives false.
PYCORE_INLINE bool add_words(Word& left, Word right, const mpd_context_t& limits) {
    if (!align(left, right))
        return false;
    if (left.negative == right.negative) {
        return !__builtin_add_overflow(left.coefficient, right.coefficient, &left.coefficient) &&
               left.coefficient < MPD_RADIX;
    }
    if (left.coefficient == right.coefficient)
        left.negative = limits.round == MPD_ROUND_FLOOR;
    else if (left.coefficient < right.coefficient)
        std::swap(left, right);
    left.coefficient -= right.coefficient;
    return true;
}

PYCORE_INLINE bool subtract_words(Word& left, Word right, const mpd_context_t& limits) {
    right.negative = !right.negative;
    return add_words(left, right, limits);
}

PYCORE_INLINE bool multiply_words(Word& left, Word right, const mpd_context_t&) {
    left.negative ^= right.negative;
    left.exponent += right.exponent;
    return multiply_within_word(left.coefficient, right.coefficient);
}

// Whether the context takes the number as it is, with no signal.
PYCORE_INLINE bool is_within(const mpd_context_t& limits, const Word& word) {
    int digits = count_digits(word.coefficient);
    return digits <= limits.prec && word.exponent >= limits.emin && word.exponent + digits <= limits.emax &&
           !limits.clamp;
}

PYCORE_INLINE Owned box(Thread& thread, const Word& word) {
    Ref<Decimal> result = new_decimal(thread);
    result->number.set_word(word.negative, word.coefficient, word.exponent);
    return result;
}

bool rounds_away(int rounding, bool negative, uint64_t kept, uint64_t dropped, uint64_t half) {
    switch (rounding) {
    case MPD_ROUND_HALF_EVEN:
        return dropped > half || (dropped == half && kept % 2 == 1);
    case MPD_ROUND_HALF_UP:
        return dropped >= half;
    case MPD_ROUND_HALF_DOWN:
        return dropped > half;
    case MPD_ROUND_CEILING:
        return !negative;
    case MPD_ROUND_FLOOR:
        return negative;
    case MPD_ROUND_05UP:
        return kept % 5 == 0;
    default:
        return rounding == MPD_ROUND_UP;
    }
}

bool rescale(Word& word, int64_t exponent, int rounding, uint32_t& status) {
    if (exponent <= word.exponent)
        return lower_exponent(word, exponent);
    if (exponent - word.exponent > MPD_RDIGITS)
        return false;
    uint64_t unit = powers_of_ten.of[exponent - word.exponent];
    uint64_t dropped = word.coefficient % unit;
    status = (word.coefficient ? MPD_Rounded : 0) | (dropped ? MPD_Inexact : 0);
    word.coefficient /= unit;
    word.coefficient += dropped && rounds_away(rounding, word.negative, word.coefficient, dropped, unit / 2);
    word.exponent = exponent;
    return true;
}

template <BinaryOperation Operation>
Result<Owned> binary_slot(Thread& thread, Value left, Value right) {
    if (!is_operand(left) || !is_operand(right))
        return NotImplemented;
    return compute(thread, *TRY(current_context(thread)), Operation, left, right);
}

template <BinaryOperation Operation, auto OnWords>
Result<Owned> quick_binary_slot(Thread& thread, Value left, Value right) {
    if (Word result, other; read_word(left, result) && read_word(right, other)) {
        const mpd_context_t& limits = TRY(current_context(thread))->limits;
        if (OnWords(result, other, limits) && is_within(limits, result))
            return box(thread, result);
    }
    return binary_slot<Operation>(thread, left, right);
}

template <UnaryOperation Operation>
Result<Owned> unary_slot(Thread& thread, Value self) {
    return compute(thread, *TRY(current_context(thread)), Operation, self);
}

Result<Owned> power_slot(Thread& thread, Value base, Value exponent, Value modulus) {
    if (!is_operand(base) || !is_operand(exponent) || !(modulus.is_none() || is_operand(modulus)))
        return NotImplemented;
    return raise_to_power(thread, *TRY(current_context(thread)), base, exponent, modulus);
}

bool is_equality(CompareOp op) { return op == CompareOp::Equal || op == CompareOp::NotEqual; }

Result<Owned> compare_numbers(Thread& thread, const mpd_t& left, const mpd_t& right, CompareOp op) {
    uint32_t status = 0;
    int order = mpd_qcmp(&left, &right, &status);
    if (order != INT_MAX)
        return Value::boolean(holds(op, order, 0));
    if (!is_equality(op) || mpd_issnan(&left) || mpd_issnan(&right))
        TRY(TRY(current_context(thread))->signal(thread, status));
    return Value::boolean(op == CompareOp::NotEqual);
}

Result<Owned> compare_with_float(Thread& thread, const mpd_t& left, double right, CompareOp op) {
    Context& context = *TRY(current_context(thread));
    if (is_equality(op))
        context.raised->bits |= float_operation;
    else
        TRY(context.signal(thread, float_operation));
    Number converted;
    TRY(set_from_double(thread, converted, right));
    return compare_numbers(thread, left, converted, op);
}

Result<Owned> compare_with_fraction(Thread& thread, const mpd_t& left, Value right, CompareOp op) {
    Number numerator, denominator, scaled;
    TRY(set_from_int(thread, numerator, TRY(get_attr(thread, right, thread.name<"numerator">()))));
    if (is_special(left))
        return compare_numbers(thread, left, numerator, op);
    TRY(set_from_int(thread, denominator, TRY(get_attr(thread, right, thread.name<"denominator">()))));
    // The exponent is left out of the product, which could otherwise overflow.
    const mpd_context_t exact = exact_limits();
    mpd_t coefficient = left;
    coefficient.exp = 0;
    uint32_t status = 0;
    mpd_qmul(&scaled, &coefficient, &denominator, &exact, &status);
    if (status)
        return thread.raise(Exc::ValueError, "exact conversion for comparison failed");
    scaled.exp = left.exp;
    return compare_numbers(thread, scaled, numerator, op);
}

Result<Owned> compare_slot(Thread& thread, Value self, Value other, CompareOp op) {
    if (Word left, right; read_word(self, left) && read_word(other, right) && align(left, right)) {
        auto with_sign = [](const Word& word) { return __int128{word.coefficient} * (word.negative ? -1 : 1); };
        return Value::boolean(holds(op, with_sign(left), with_sign(right)));
    }
    const Number& number = self.as<Decimal>().number;
    if (Operand operand; is_operand(other))
        return compare_numbers(thread, number, *TRY(operand.read(thread, other)), op);
    if (is_float(other))
        return compare_with_float(thread, number, float_value(other), op);
    if (auto* complex = other.as_if<Complex>(); complex && is_equality(op))
        return complex->imag == 0 ? compare_with_float(thread, number, complex->real, op) : NotImplemented;
    if (other.is_none() || other.is_exact<Str>() || !TRY(is_instance(thread, other, thread.state<State>().rational)))
        return NotImplemented;
    return compare_with_fraction(thread, number, other, op);
}

// `operation` takes the result and the status.
template <class Operation>
Result<Owned> run(Thread& thread, Context& context, Operation operation) {
    Ref<Decimal> result = new_decimal(thread);
    uint32_t status = 0;
    operation(&result->number, &status);
    TRY(context.signal(thread, status));
    return result;
}

}  // namespace

Result<Owned> compute(Thread& thread, Context& context, UnaryOperation operation, Value operand) {
    Operand storage;
    const mpd_t* a = TRY(storage.read(thread, operand));
    return run(thread, context,
               [&](mpd_t* result, uint32_t* status) { operation(result, a, &context.limits, status); });
}

Result<Owned> compute(Thread& thread, Context& context, BinaryOperation operation, Value left, Value right) {
    Operand storage[2];
    const mpd_t* a = TRY(storage[0].read(thread, left));
    const mpd_t* b = TRY(storage[1].read(thread, right));
    return run(thread, context,
               [&](mpd_t* result, uint32_t* status) { operation(result, a, b, &context.limits, status); });
}

Result<Owned> compute(Thread& thread, Context& context, TernaryOperation operation, Value first, Value second,
                      Value third) {
    Operand storage[3];
    const mpd_t* a = TRY(storage[0].read(thread, first));
    const mpd_t* b = TRY(storage[1].read(thread, second));
    const mpd_t* c = TRY(storage[2].read(thread, third));
    return run(thread, context,
               [&](mpd_t* result, uint32_t* status) { operation(result, a, b, c, &context.limits, status); });
}

Result<Owned> divide_with_remainder(Thread& thread, Context& context, Value left, Value right) {
    Operand storage[2];
    const mpd_t* a = TRY(storage[0].read(thread, left));
    const mpd_t* b = TRY(storage[1].read(thread, right));
    Ref<Decimal> remainder = new_decimal(thread);
    Owned quotient = TRY(run(thread, context, [&](mpd_t* result, uint32_t* status) {
        mpd_qdivmod(result, &remainder->number, a, b, &context.limits, status);
    }));
    return pack(thread, quotient, remainder);
}

Result<Owned> raise_to_power(Thread& thread, Context& context, Value base, Value exponent, Value modulus) {
    if (modulus.is_none())
        return compute(thread, context, mpd_qpow, base, exponent);
    return compute(thread, context, mpd_qpowmod, base, exponent, modulus);
}

Result<Owned> quantize(Thread& thread, Context& context, const mpd_t& number, const mpd_t& pattern, int rounding) {
    if (is_one_word(number) && !is_special(pattern)) {
        Word word = word_of(number);
        if (uint32_t status = 0; rescale(word, pattern.exp, rounding, status) && is_within(context.limits, word)) {
            TRY(context.signal(thread, status));
            return box(thread, word);
        }
    }
    mpd_context_t limits = context.limits;
    limits.round = rounding;
    return run(thread, context,
               [&](mpd_t* result, uint32_t* status) { mpd_qquantize(result, &number, &pattern, &limits, status); });
}

void decimal_slots(Slots& slots) {
    slots.construct = construct_decimal;
    slots.str = decimal_str;
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        return format_str(thread, "Decimal('{}')", *TRY(decimal_str(thread, self)));
    };
    slots.hash = decimal_hash;
    slots.compare = compare_slot;
    slots.truth = [](Thread&, Value self) -> Result<bool> { return !mpd_iszero(&self.as<Decimal>().number); };
    slots.to_int = [](Thread& thread, Value self) {
        return round_to_int(thread, self.as<Decimal>().number, MPD_ROUND_DOWN);
    };
    slots.to_float = [](Thread& thread, Value self) -> Result<Owned> {
        return make_float(thread, TRY(to_real(thread, self.as<Decimal>())));
    };
    slots.unary[UnaryOp::Negative] = unary_slot<mpd_qminus>;
    slots.unary[UnaryOp::Positive] = unary_slot<mpd_qplus>;
    slots.unary[UnaryOp::Absolute] = unary_slot<mpd_qabs>;
    slots.set_both(BinaryOp::Add, quick_binary_slot<mpd_qadd, add_words>);
    slots.set_both(BinaryOp::Subtract, quick_binary_slot<mpd_qsub, subtract_words>);
    slots.set_both(BinaryOp::Multiply, quick_binary_slot<mpd_qmul, multiply_words>);
    slots.set_both(BinaryOp::TrueDivide, binary_slot<mpd_qdiv>);
    slots.set_both(BinaryOp::FloorDivide, binary_slot<mpd_qdivint>);
    slots.set_both(BinaryOp::Modulo, binary_slot<mpd_qrem>);
    slots.set_both(BinaryOp::DivMod, [](Thread& thread, Value left, Value right) -> Result<Owned> {
        if (!is_operand(left) || !is_operand(right))
            return NotImplemented;
        return divide_with_remainder(thread, *TRY(current_context(thread)), left, right);
    });
    slots.set_both(BinaryOp::Power,
                   [](Thread& thread, Value base, Value exponent) { return power_slot(thread, base, exponent, None); });
    slots.power_modulo = power_slot;
}

}  // namespace pycore::decimal
