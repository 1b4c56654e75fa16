// The functions on integers of any size.
#include <gmp.h>

#include <algorithm>
#include <cmath>

#include "math_module.h"
#include "pycore/arithmetic.h"
#include "pycore/long_operation.h"

namespace pycore::math {
namespace {

// An int's magnitude, as GMP reads it.
class Operand {
public:
    explicit Operand(Value number) : view_{number} {
        mpz_roinit_n(number_, view_.limbs, static_cast<mp_size_t>(view_.size));
    }
    operator mpz_srcptr() const { return number_; }

private:
    IntView view_;
    mpz_t number_;
};

// A natural number that GMP writes.
class Outcome {
public:
    Outcome() { mpz_init(number_); }
    Outcome(const Outcome&) = delete;
    Outcome& operator=(const Outcome&) = delete;
    ~Outcome() { mpz_clear(number_); }

    operator mpz_ptr() { return number_; }
    Result<Owned> to_int(Thread& thread) const {
        return int_from_limbs(thread, {mpz_limbs_read(number_), mpz_size(number_)}, false);
    }

private:
    mpz_t number_;
};

// Work on numbers of this many bits takes long enough for someone to press Ctrl-C.
constexpr double long_bits = 0x1p23;

// The step leaves its result in the last of the numbers.
[[gnu::cold]] Result<Owned> at_length(Thread& thread, Value first, Value second, LongOperation::Step step) {
    auto done = TRY(run_interruptibly(thread, {Operand{first}, Operand{second}}, step));
    return int_from_limbs(thread, {mpz_limbs_read(done->numbers[2]), mpz_size(done->numbers[2])}, false);
}

bool is_long(Value number) { return static_cast<double>(int_bit_length(number)) >= long_bits; }

void count_selections(mpz_ptr ways, mpz_srcptr all, uint64_t count, bool is_ordered) {
    if (mpz_fits_ulong_p(all))
        mpz_bin_uiui(ways, mpz_get_ui(all), count);
    else
        mpz_bin_ui(ways, all, count);
    if (is_ordered) {
        Outcome orders;
        mpz_fac_ui(orders, count);
        mpz_mul(ways, ways, orders);
    }
}

template <bool IsOrdered>
void selections_step(mpz_t* numbers) {
    count_selections(numbers[2], numbers[0], mpz_get_ui(numbers[1]), IsOrdered);
}

// GMP aborts when it cannot allocate, so a result's size is checked first, with room for the work.
Result<void> check_bits(Thread& thread, double bits) {
    if (bits < 0x1p20)
        return {};
    return bits > 0x1p36 ? thread.raise(Exc::MemoryError) : check_allocation(thread, static_cast<size_t>(bits));
}

// Stein's method, arranged so that its only branch is the loop's.
int64_t small_gcd(int64_t left, int64_t right) {
    left = std::abs(left);
    right = std::abs(right);
    if (left == 0 || right == 0)
        return left | right;
    int common_twos = __builtin_ctzll(left | right);
    right >>= __builtin_ctzll(right);
    left >>= __builtin_ctzll(left);
    while (int64_t difference = left - right) {
        right = std::min(left, right);
        left = std::abs(difference) >> __builtin_ctzll(difference);
    }
    return left << common_twos;
}

Result<Owned> gcd_of(Thread& thread, Value left, Value right) {
    if (left.is_small_int() && right.is_small_int())
        return make_int(thread, small_gcd(left.as_small_int(), right.as_small_int()));
    if (is_long(left) && is_long(right))
        return at_length(thread, left, right, [](mpz_t* numbers) { mpz_gcd(numbers[2], numbers[0], numbers[1]); });
    Outcome divisor;
    mpz_gcd(divisor, Operand{left}, Operand{right});
    return divisor.to_int(thread);
}

Result<Owned> lcm_of(Thread& thread, Value left, Value right) {
    if (int_sign(left) == 0 || int_sign(right) == 0)
        return Value::small_int(0);
    if (left.is_small_int() && right.is_small_int()) {
        int64_t first = std::abs(left.as_small_int()), second = std::abs(right.as_small_int());
        if (int64_t product; !__builtin_mul_overflow(first / small_gcd(first, second), second, &product))
            return make_int(thread, product);
    }
    Owned factor = TRY(int_binary(thread, BinaryOp::FloorDivide, left, TRY(gcd_of(thread, left, right))));
    return int_unary(thread, UnaryOp::Absolute, TRY(int_binary(thread, BinaryOp::Multiply, factor, right)));
}

template <auto Combine, int Identity>
Result<Owned> fold(Thread& thread, Args args) {
    if (args.count == 2 && args[0].is_small_int() && args[1].is_small_int())
        return Combine(thread, args[0], args[1]);
    Owned total = Value::small_int(Identity);
    for (Value argument : args)
        total = TRY(
            Combine(thread, total, argument.is_small_int() ? Owned{argument} : TRY(to_exact_int(thread, argument))));
    return total;
}

Result<Owned> integer_root(Thread& thread, Value argument) {
    Owned number = TRY(to_exact_int(thread, argument));
    if (int_sign(number) < 0)
        return thread.raise(Exc::ValueError, "isqrt() argument must be nonnegative");
    if (number.is_small_int()) {
        // The float's root is never too small, and at most one too large.
        auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(number.as_small_int())));
        return Value::small_int(root - (root * root > number.as_small_int()));
    }
    if (is_long(number))
        return at_length(thread, number, Value::small_int(0), [](mpz_t* numbers) { mpz_sqrt(numbers[2], numbers[0]); });
    Outcome root;
    mpz_sqrt(root, Operand{number});
    return root.to_int(thread);
}

// The product of `count` numbers from `first` down. Gives false if that takes more than a word.
bool falling_product(uint64_t first, uint64_t count, uint64_t& product) {
    for (product = 1; count-- > 0 && product != 0;) {
        if (__builtin_mul_overflow(product, first--, &product))
            return false;
    }
    return true;
}

bool is_small_count(Value number) { return number.is_small_int() && number.as_small_int() >= 0; }

Result<Owned> factorial(Thread& thread, Value argument) {
    if (uint64_t product;
        is_small_count(argument) && falling_product(argument.as_small_int(), argument.as_small_int(), product))
        return make_int(thread, product);
    Owned number = TRY(to_exact_int(thread, argument));
    if (int_sign(number) < 0)
        return thread.raise(Exc::ValueError, "factorial() not defined for negative values");
    int64_t count = 0;
    if (!int_fits(number, count))
        return thread.raise(Exc::OverflowError, "factorial() argument should not exceed {}", INT64_MAX);
    double bits = static_cast<double>(count) * static_cast<double>(int_bit_length(number));
    TRY(check_bits(thread, bits));
    if (bits >= long_bits)
        return at_length(thread, number, number,
                         [](mpz_t* numbers) { mpz_fac_ui(numbers[2], mpz_get_ui(numbers[0])); });
    Outcome product;
    mpz_fac_ui(product, count);
    return product.to_int(thread);
}

// The ways to choose k of n things, counting their orders or not.
Result<Owned> selections(Thread& thread, Value all, Value chosen, bool is_ordered) {
    if (is_small_count(all) && is_small_count(chosen) && chosen.as_small_int() <= all.as_small_int()) {
        uint64_t count = chosen.as_small_int(), ways = 0, orders = 1;
        count = is_ordered ? count : std::min(count, all.as_small_int() - count);
        if (falling_product(all.as_small_int(), count, ways) && (is_ordered || falling_product(count, count, orders)))
            return make_int(thread, ways / orders);
    }
    Owned n = TRY(to_exact_int(thread, all));
    Owned k = TRY(to_exact_int(thread, chosen));
    if (int_sign(n) < 0 || int_sign(k) < 0)
        return thread.raise(Exc::ValueError, "{} must be a non-negative integer", int_sign(n) < 0 ? "n" : "k");
    if (int_compare(k, n) > 0)
        return Value::small_int(0);
    if (Owned others = TRY(int_binary(thread, BinaryOp::Subtract, n, k)); !is_ordered && int_compare(others, k) < 0)
        k = others;
    int64_t count = 0;
    if (!int_fits(k, count))
        return thread.raise(Exc::OverflowError, "{} must not exceed {}", is_ordered ? "k" : "min(n - k, k)", INT64_MAX);
    double bits = static_cast<double>(count) * static_cast<double>(int_bit_length(n));
    TRY(check_bits(thread, bits));
    if (bits >= long_bits)
        return at_length(thread, n, k, is_ordered ? selections_step<true> : selections_step<false>);
    Outcome ways;
    count_selections(ways, Operand{n}, count, is_ordered);
    return ways.to_int(thread);
}

Result<Owned> combinations(Thread& thread, Value n, Value k) { return selections(thread, n, k, false); }

Result<Owned> permutations(Thread& thread, Value n, Value k) {
    return k.is_none() ? factorial(thread, n) : selections(thread, n, k, true);
}

constexpr MethodDef functions[] = {
    method<"comb(n, k, /)", combinations>("Counts the ways to choose k of n items, in no order."),
    method<"factorial(n, /)", factorial>("Gives the product of the integers from 1 to n."),
    method<"gcd(*integers)", fold<gcd_of, 0>>("Gives the greatest common divisor."),
    method<"isqrt(n, /)", integer_root>("Gives the square root, rounded down to an integer."),
    method<"lcm(*integers)", fold<lcm_of, 1>>("Gives the least common multiple."),
    method<"perm(n, k=None, /)", permutations>("Counts the ways to choose k of n items, in order. By default k is n."),
};

}  // namespace

std::span<const MethodDef> integer_functions() { return functions; }

}  // namespace pycore::math
