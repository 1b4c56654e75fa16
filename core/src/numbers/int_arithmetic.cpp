// The operators on ints. Magnitudes of up to two limbs are computed in registers, and larger ones by GMP.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "numbers/int_builder.h"
#include "pycore/long_operation.h"
#include "pycore/sequence.h"

namespace pycore {
namespace {

constexpr unsigned double_limb_bits = 2 * limb_bits;

DoubleLimb low_magnitude(const IntView& number) { return DoubleLimb{number.limb(1)} << limb_bits | number.limb(0); }
bool both_narrow(const IntView& left, const IntView& right) { return left.size <= 2 && right.size <= 2; }

Result<Owned> with_sign(Thread& thread, const IntView& number, bool negative) {
    return int_from_limbs(thread, {number.limbs, number.size}, negative);
}

// A GMP integer that borrows an int's limbs.
struct GmpView {
    explicit GmpView(const IntView& number) {
        auto size = static_cast<mp_size_t>(number.size);
        mpz_roinit_n(value, number.limbs, number.negative ? -size : size);
    }
    mpz_t value;
};

Result<Owned> int_from_gmp(Thread& thread, mpz_srcptr number) {
    return int_from_limbs(thread, {mpz_limbs_read(number), mpz_size(number)}, mpz_sgn(number) < 0);
}

// Whether multiplying or dividing magnitudes of these sizes takes long enough for someone to press Ctrl-C.
bool takes_long(size_t longer, size_t shorter) { return longer >= (1 << 20) && shorter >= (1 << 9); }

[[gnu::cold]] Result<Owned> multiply_at_length(Thread& thread, const IntView& left, const IntView& right) {
    TRY(check_scratch(thread, 2 * (left.size + right.size)));
    auto done = TRY(run_interruptibly(thread, {GmpView{left}.value, GmpView{right}.value}, [](mpz_t* numbers) {
        mpz_mul(numbers[2], numbers[0], numbers[mpz_cmp(numbers[0], numbers[1]) != 0]);
    }));
    return int_from_gmp(thread, done->numbers[2]);
}

[[gnu::cold]] Result<void> divide_at_length(Thread& thread, const IntView& left, const IntView& right, Owned* quotient,
                                            Owned* remainder) {
    TRY(check_scratch(thread, 2 * left.size));
    auto done = TRY(run_interruptibly(thread, {GmpView{left}.value, GmpView{right}.value}, [](mpz_t* numbers) {
        mpz_fdiv_qr(numbers[2], numbers[0], numbers[0], numbers[1]);
    }));
    if (quotient)
        *quotient = TRY(int_from_gmp(thread, done->numbers[2]));
    if (remainder)
        *remainder = TRY(int_from_gmp(thread, done->numbers[0]));
    return {};
}

int compare_magnitudes(const IntView& left, const IntView& right) {
    if (left.size != right.size)
        return left.size < right.size ? -1 : 1;
    return mpn_cmp(left.limbs, right.limbs, static_cast<mp_size_t>(left.size));
}

// Subtraction passes the opposite of the right operand's sign.
Result<Owned> add(Thread& thread, const IntView& left, const IntView& right, bool right_negative) {
    bool same_sign = left.negative == right_negative;
    if (both_narrow(left, right)) {
        DoubleLimb first = low_magnitude(left), second = low_magnitude(right);
        if (!same_sign)
            return first >= second ? int_from_magnitude(thread, first - second, left.negative)
                                   : int_from_magnitude(thread, second - first, right_negative);
        if (DoubleLimb sum; !__builtin_add_overflow(first, second, &sum))
            return int_from_magnitude(thread, sum, left.negative);
    }
    bool left_is_larger = compare_magnitudes(left, right) >= 0;
    const IntView& larger = left_is_larger ? left : right;
    const IntView& smaller = left_is_larger ? right : left;
    IntBuilder sum{thread};
    Limb* limbs = TRY(sum.reserve(larger.size + 1));
    limbs[larger.size] = same_sign ? mpn_add(limbs, larger.limbs, larger.size, smaller.limbs, smaller.size)
                                   : mpn_sub(limbs, larger.limbs, larger.size, smaller.limbs, smaller.size);
    return sum.finish(left_is_larger ? left.negative : right_negative);
}

Result<Owned> multiply(Thread& thread, const IntView& left, const IntView& right) {
    bool negative = left.negative != right.negative;
    if (DoubleLimb product;
        both_narrow(left, right) && !__builtin_mul_overflow(low_magnitude(left), low_magnitude(right), &product))
        return int_from_magnitude(thread, product, negative);
    const IntView& longer = left.size >= right.size ? left : right;
    const IntView& shorter = left.size >= right.size ? right : left;
    if (shorter.size == 0)
        return Value::small_int(0);
    if (takes_long(longer.size, shorter.size)) [[unlikely]]
        return multiply_at_length(thread, left, right);
    IntBuilder product{thread};
    Limb* limbs = TRY(product.reserve(left.size + right.size));
    if (shorter.size == 1) {
        limbs[longer.size] = mpn_mul_1(limbs, longer.limbs, longer.size, shorter.limbs[0]);
        return product.finish(negative);
    }
    TRY(check_scratch(thread, left.size + right.size));
    if (left.limbs == right.limbs)
        mpn_sqr(limbs, left.limbs, left.size);
    else
        mpn_mul(limbs, longer.limbs, longer.size, shorter.limbs, shorter.size);
    return product.finish(negative);
}

DoubleLimb narrow_quotient(DoubleLimb dividend, DoubleLimb divisor) {
    auto low = static_cast<Limb>(divisor), high = static_cast<Limb>(divisor >> limb_bits);
    // Hashes and random generators keep their state in range with `% 2**64` and the like.
    if ((divisor & (divisor - 1)) == 0)
        return dividend >> (low ? std::countr_zero(low) : limb_bits + std::countr_zero(high));
    return (dividend | divisor) >> limb_bits == 0 ? static_cast<Limb>(dividend) / low : dividend / divisor;
}

void divide_narrow(Thread& thread, const IntView& left, const IntView& right, Owned* quotient, Owned* remainder) {
    DoubleLimb dividend = low_magnitude(left), divisor = low_magnitude(right);
    DoubleLimb whole = narrow_quotient(dividend, divisor);
    DoubleLimb rest = dividend - whole * divisor;
    bool negative = left.negative != right.negative;
    if (negative && rest != 0) {
        ++whole;
        rest = divisor - rest;
    }
    if (quotient)
        *quotient = int_from_magnitude(thread, whole, negative);
    if (remainder)
        *remainder = int_from_magnitude(thread, rest, right.negative);
}

// Rounds towards minus infinity. Either result may be null. The divisor is not zero.
Result<void> divide(Thread& thread, const IntView& left, const IntView& right, Owned* quotient, Owned* remainder) {
    if (both_narrow(left, right)) {
        divide_narrow(thread, left, right, quotient, remainder);
        return {};
    }
    bool negative = left.negative != right.negative;
    if (!quotient && right.size == 1) {
        Limb rest = mpn_mod_1(left.limbs, left.size, right.limbs[0]);
        *remainder = int_from_magnitude(thread, negative && rest ? right.limbs[0] - rest : rest, right.negative);
        return {};
    }

    size_t whole_size = left.size >= right.size ? left.size - right.size + 1 : 0;
    if (takes_long(left.size, std::min(right.size, whole_size))) [[unlikely]]
        return divide_at_length(thread, left, right, quotient, remainder);
    IntBuilder whole{thread}, rest{thread};
    Limb* whole_limbs = TRY(whole.reserve(whole_size + 1));
    Limb* rest_limbs = TRY(rest.reserve(right.size));
    whole_limbs[whole_size] = 0;
    if (whole_size == 0) {
        std::fill(std::copy_n(left.limbs, left.size, rest_limbs), rest_limbs + right.size, 0);
    } else {
        TRY(check_scratch(thread, left.size));
        mpn_tdiv_qr(whole_limbs, rest_limbs, 0, left.limbs, left.size, right.limbs, right.size);
    }
    if (negative && !mpn_zero_p(rest_limbs, right.size)) {
        mpn_add_1(whole_limbs, whole_limbs, whole_size + 1, 1);
        mpn_sub_n(rest_limbs, right.limbs, rest_limbs, right.size);
    }
    if (quotient)
        *quotient = TRY(whole.finish(negative));
    if (remainder)
        *remainder = TRY(rest.finish(right.negative));
    return {};
}

Result<Owned> shift_left(Thread& thread, const IntView& number, uint64_t count, bool negative) {
    if (number.size == 0)
        return Value::small_int(0);
    if (count < double_limb_bits && number.bit_length() + count <= double_limb_bits)
        return int_from_magnitude(thread, low_magnitude(number) << count, negative);
    size_t whole_limbs = count / limb_bits;
    IntBuilder shifted{thread};
    Limb* limbs = TRY(shifted.reserve(number.size + whole_limbs + 1));
    limbs = std::fill_n(limbs, whole_limbs, 0);
    if (count % limb_bits == 0)
        *std::copy_n(number.limbs, number.size, limbs) = 0;
    else
        limbs[number.size] = mpn_lshift(limbs, number.limbs, number.size, count % limb_bits);
    return shifted.finish(negative);
}

Result<Owned> shift_right(Thread& thread, const IntView& number, uint64_t count) {
    if (count >= number.bit_length())
        return Value::small_int(number.negative ? -1 : 0);
    if (number.size <= 2) {
        DoubleLimb magnitude = low_magnitude(number);
        return int_from_magnitude(thread, ((magnitude - number.negative) >> count) + number.negative, number.negative);
    }
    size_t dropped = count / limb_bits, size = number.size - dropped;
    IntBuilder shifted{thread};
    Limb* limbs = TRY(shifted.reserve(size + 1));
    limbs[size] = 0;
    if (count % limb_bits == 0)
        std::copy_n(number.limbs + dropped, size, limbs);
    else
        mpn_rshift(limbs, number.limbs + dropped, size, count % limb_bits);
    if (number.negative && mpn_scan1(number.limbs, 0) < count)
        mpn_add_1(limbs, limbs, size + 1, 1);
    return shifted.finish(number.negative);
}

Result<Owned> shift(Thread& thread, BinaryOp op, const IntView& number, const IntView& count) {
    if (count.negative)
        return thread.raise(Exc::ValueError, "negative shift count");
    if (op == BinaryOp::ShiftRight)
        return shift_right(thread, number, count.size > 1 ? UINT64_MAX : count.limb(0));
    if (count.size > 1 && number.size > 0)
        return thread.raise(Exc::OverflowError, "too many digits in integer");
    return shift_left(thread, number, count.limb(0), number.negative);
}

template <class Bits>
Bits combine_bits(BinaryOp op, Bits left, Bits right) {
    return op == BinaryOp::And ? left & right : op == BinaryOp::Or ? left | right : left ^ right;
}

// Converts between a magnitude and two's complement, a limb at a time from the lowest.
class Complementer {
public:
    explicit Complementer(bool negative) : flip_{negative ? ~Limb{0} : 0}, carry_{negative} {}
    Limb operator()(Limb limb) {
        carry_ = __builtin_add_overflow(limb ^ flip_, Limb{carry_}, &limb);
        return limb;
    }

private:
    Limb flip_;
    bool carry_;
};

Result<Owned> combine_magnitudes(Thread& thread, BinaryOp op, const IntView& longer, const IntView& shorter) {
    IntBuilder result{thread};
    Limb* limbs = TRY(result.reserve(op == BinaryOp::And ? shorter.size : longer.size));
    auto combine = [&](auto operation) {
        return std::transform(shorter.limbs, shorter.limbs + shorter.size, longer.limbs, limbs, operation);
    };
    if (op == BinaryOp::And)
        combine(std::bit_and{});
    else
        std::copy(longer.limbs + shorter.size, longer.limbs + longer.size,
                  op == BinaryOp::Or ? combine(std::bit_or{}) : combine(std::bit_xor{}));
    return result.finish(false);
}

Result<Owned> bitwise(Thread& thread, BinaryOp op, const IntView& left, const IntView& right) {
    size_t size = std::max(left.size, right.size);
    if (op == BinaryOp::And && !left.negative)
        size = left.size;
    if (op == BinaryOp::And && !right.negative)
        size = std::min(size, right.size);
    if (size <= 2 && !left.negative && !right.negative)
        return int_from_magnitude(thread, combine_bits(op, low_magnitude(left), low_magnitude(right)), false);

    if (!left.negative && !right.negative)
        return combine_magnitudes(thread, op, left.size >= right.size ? left : right,
                                  left.size >= right.size ? right : left);

    bool negative = combine_bits<int>(op, left.negative, right.negative);
    Complementer left_bits{left.negative}, right_bits{right.negative}, magnitude{negative};
    IntBuilder result{thread};
    Limb* limbs = TRY(result.reserve(size + 1));
    for (size_t at = 0; at <= size; ++at)
        limbs[at] = magnitude(combine_bits(op, left_bits(left.limb(at)), right_bits(right.limb(at))));
    return result.finish(negative);
}

Result<Owned> true_divide(Thread& thread, const IntView& left, const IntView& right) {
    constexpr uint64_t exact_bits = 53;
    constexpr int64_t quotient_bits = 60;
    constexpr int64_t beyond_any_double = 1100;
    if (right.size == 0)
        return thread.raise(Exc::ZeroDivisionError, "division by zero");
    double sign = left.negative != right.negative ? -1 : 1;
    if (left.bit_length() <= exact_bits && right.bit_length() <= exact_bits)
        return make_float(thread, sign * static_cast<double>(left.limb(0)) / static_cast<double>(right.limb(0)));

    auto excess = static_cast<int64_t>(left.bit_length() - right.bit_length());
    double magnitude = excess < 0 ? 0 : HUGE_VAL;
    if (std::abs(excess) < beyond_any_double) {
        int64_t scale = excess - quotient_bits;
        Owned dividend = TRY(shift_left(thread, left, std::max<int64_t>(-scale, 0), false));
        Owned divisor = TRY(shift_left(thread, right, std::max<int64_t>(scale, 0), false));
        Owned quotient, remainder;
        TRY(divide(thread, IntView{dividend}, IntView{divisor}, &quotient, &remainder));
        magnitude = round_to_double(int_low_bits(quotient), scale, int_sign(remainder) != 0);
    }
    if (std::isinf(magnitude))
        return thread.raise(Exc::OverflowError, "integer division result too large for a float");
    return make_float(thread, sign * magnitude);
}

struct GmpResult {
    GmpResult() { mpz_init(value); }
    GmpResult(const GmpResult&) = delete;
    ~GmpResult() { mpz_clear(value); }
    mpz_t value;
};

Result<Owned> raise_to_power(Thread& thread, const IntView& base, const IntView& exponent) {
    bool negative = base.negative && exponent.limb(0) % 2 == 1;
    if (exponent.size == 0 || base.bit_length() <= 1)
        return int_from_magnitude(thread, exponent.size == 0 || base.size > 0, negative);
    uint64_t count = exponent.limbs[0], most_bits;
    if (exponent.size > 1 || __builtin_mul_overflow(base.bit_length(), count, &most_bits))
        return thread.raise(Exc::MemoryError);
    if (most_bits <= double_limb_bits) {
        DoubleLimb result = 1;
        for (DoubleLimb square = low_magnitude(base); count > 0; count /= 2, square *= square)
            result *= count % 2 ? square : 1;
        return int_from_magnitude(thread, result, negative);
    }
    if (count == 2)
        return multiply(thread, base, base);
    if (base.size == 1 && base.limbs[0] == 2)
        return shift_left(thread, base, count - 1, negative);
    TRY(check_scratch(thread, most_bits / limb_bits + limb_bits));
    if (takes_long(most_bits / limb_bits, SIZE_MAX)) {
        auto done = TRY(run_interruptibly(thread, {GmpView{base}.value, GmpView{exponent}.value}, [](mpz_t* numbers) {
            mpz_pow_ui(numbers[2], numbers[0], mpz_get_ui(numbers[1]));
        }));
        return int_from_gmp(thread, done->numbers[2]);
    }
    GmpResult result;
    mpz_pow_ui(result.value, GmpView{base}.value, count);
    return int_from_gmp(thread, result.value);
}

Limb power_modulo_limb(Limb base, Limb exponent, Limb modulus) {
    auto times = [modulus](Limb left, Limb right) -> Limb {
        return modulus <= UINT32_MAX ? left * right % modulus : DoubleLimb{left} * right % modulus;
    };
    Limb result = 1 % modulus;
    for (base %= modulus; exponent > 0; exponent /= 2, base = times(base, base)) {
        if (exponent % 2)
            result = times(result, base);
    }
    return result;
}

}  // namespace

Result<void> int_divmod(Thread& thread, Value dividend, Value divisor, Owned& quotient, Owned& remainder) {
    if (int_sign(divisor) == 0)
        return thread.raise(Exc::ZeroDivisionError, "integer division or modulo by zero");
    return divide(thread, IntView{dividend}, IntView{divisor}, &quotient, &remainder);
}

Result<Owned> int_binary(Thread& thread, BinaryOp op, Value left_value, Value right_value) {
    if (left_value.is_small_int() && right_value.is_small_int()) {
        int64_t first = left_value.as_small_int(), second = right_value.as_small_int();
        if (op == BinaryOp::Add || op == BinaryOp::Subtract)
            return make_int(thread, op == BinaryOp::Add ? first + second : first - second);
        if (int64_t product; op == BinaryOp::Multiply && !__builtin_mul_overflow(first, second, &product))
            return make_int(thread, product);
        if (op == BinaryOp::DivMod && first >= 0 && second > 0)
            return Tuple::of(thread, {Value::small_int(first / second), Value::small_int(first % second)});
    }
    IntView left{left_value}, right{right_value};
    Owned quotient, remainder;
    switch (op) {
    case BinaryOp::Add:
        return add(thread, left, right, right.negative);
    case BinaryOp::Subtract:
        return add(thread, left, right, !right.negative);
    case BinaryOp::Multiply:
        return multiply(thread, left, right);
    case BinaryOp::TrueDivide:
        return true_divide(thread, left, right);
    case BinaryOp::ClassicDivide:
    case BinaryOp::FloorDivide:
        if (right.size == 0)
            return thread.raise(Exc::ZeroDivisionError, "integer division or modulo by zero");
        TRY(divide(thread, left, right, &quotient, nullptr));
        return quotient;
    case BinaryOp::Modulo:
        if (right.size == 0)
            return thread.raise(Exc::ZeroDivisionError, "integer modulo by zero");
        TRY(divide(thread, left, right, nullptr, &remainder));
        return remainder;
    case BinaryOp::DivMod:
        TRY(int_divmod(thread, left_value, right_value, quotient, remainder));
        return Tuple::of(thread, {quotient, remainder});
    case BinaryOp::Power:
        if (right.negative) {
            double base = TRY(int_to_double(thread, left_value));
            return float_binary(thread, op, base, TRY(int_to_double(thread, right_value)));
        }
        return raise_to_power(thread, left, right);
    case BinaryOp::ShiftLeft:
    case BinaryOp::ShiftRight:
        return shift(thread, op, left, right);
    case BinaryOp::And:
    case BinaryOp::Or:
    case BinaryOp::Xor:
        if (left_value.is_bool() && right_value.is_bool())
            return Value::boolean(combine_bits(op, left.size, right.size) != 0);
        return bitwise(thread, op, left, right);
    default:
        return NotImplemented;
    }
}

Result<Owned> int_unary(Thread& thread, UnaryOp op, Value operand) {
    IntView number{operand};
    if (op == UnaryOp::Invert)
        return add(thread, IntView{Value::small_int(-1)}, number, !number.negative);
    bool negative = op == UnaryOp::Negative ? !number.negative : op == UnaryOp::Positive && number.negative;
    if (negative == number.negative && is_exact_int(operand))
        return operand;
    return with_sign(thread, number, negative);
}

Result<Owned> int_power_modulo(Thread& thread, Value base_value, Value exponent_value, Value modulus_value) {
    IntView base{base_value}, exponent{exponent_value}, modulus{modulus_value};
    if (modulus.size == 0)
        return thread.raise(Exc::ValueError, "pow() 3rd argument cannot be 0");
    if (modulus.bit_length() == 1)
        return Value::small_int(0);
    if (std::max({base.size, exponent.size, modulus.size}) == 1 && !base.negative && !exponent.negative &&
        !modulus.negative)
        return make_int(thread, power_modulo_limb(base.limb(0), exponent.limb(0), modulus.limb(0)));

    constexpr size_t table_entries = 64;  // GMP keeps a table of powers.
    TRY(check_scratch(thread, std::max(base.size, modulus.size * table_entries)));
    GmpView gmp_base{base}, gmp_modulus{modulus};
    GmpResult result;
    if (exponent.negative && !mpz_invert(result.value, gmp_base.value, gmp_modulus.value))
        return thread.raise(Exc::ValueError, "base is not invertible for the given modulus");
    constexpr DoubleLimb long_work = 1 << 21;  // Three numbers of 8,192 bits.
    if (DoubleLimb{modulus.size} * modulus.size * exponent.size >= long_work) {
        auto done =
            TRY(run_interruptibly(thread, {gmp_base.value, GmpView{exponent}.value, gmp_modulus.value},
                                  [](mpz_t* numbers) { mpz_powm(numbers[0], numbers[0], numbers[1], numbers[2]); }));
        mpz_swap(result.value, done->numbers[0]);
    } else if (!exponent.negative && exponent.bit_length() <= 32 && modulus.size >= 16 &&
               base.size < modulus.size / 2) {
        // The first squares of a short base are short, which GMP's Montgomery form would throw away.
        mpz_set_ui(result.value, 1);
        for (uint64_t bit = exponent.bit_length(); bit-- > 0;) {
            mpz_mul(result.value, result.value, result.value);
            if (exponent.limb(0) >> bit & 1)
                mpz_mul(result.value, result.value, gmp_base.value);
            mpz_mod(result.value, result.value, gmp_modulus.value);
        }
    } else {
        mpz_powm(result.value, gmp_base.value, GmpView{exponent}.value, gmp_modulus.value);
    }
    if (modulus.negative && mpz_sgn(result.value) != 0)
        mpz_add(result.value, result.value, gmp_modulus.value);
    return int_from_gmp(thread, result.value);
}

int int_compare(Value left_value, Value right_value) {
    if (left_value.is_small_int() && right_value.is_small_int())
        return (left_value.as_small_int() > right_value.as_small_int()) -
               (left_value.as_small_int() < right_value.as_small_int());
    IntView left{left_value}, right{right_value};
    if (left.negative != right.negative)
        return left.negative ? -1 : 1;
    int order = compare_magnitudes(left, right);
    return left.negative ? -order : order;
}

int int_sign(Value number) {
    IntView view{number};
    return view.negative ? -1 : view.size > 0;
}

uint64_t int_bit_length(Value number) { return IntView{number}.bit_length(); }

}  // namespace pycore
