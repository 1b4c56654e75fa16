// Equal numbers hash alike: a number's hash is its value modulo the prime 2^61 - 1.
// https://docs.python.org/3.13/library/stdtypes.html#hashing-of-numeric-types
#include <cmath>

#include "numbers/int_builder.h"

namespace pycore {
namespace {

constexpr int modulus_bits = 61;
constexpr uint64_t modulus = (uint64_t{1} << modulus_bits) - 1;
constexpr Hash infinity_hash = 314159;

// Multiplies a residue by 2^count, which for this modulus is a rotation.
uint64_t rotate(uint64_t residue, int count) {
    return (residue << count & modulus) | residue >> (modulus_bits - count);
}

Hash signed_hash(uint64_t residue, bool negative) {
    return hash_small_int(negative ? -static_cast<int64_t>(residue) : static_cast<int64_t>(residue));
}

}  // namespace

Hash hash_int(Value number) {
    if (number.is_small_int())
        return hash_small_int(number.as_small_int());
    IntView view{number};
    uint64_t residue = 0;
    for (size_t at = view.size; at-- > 0;)
        residue = (rotate(residue, limb_bits - modulus_bits) + view.limbs[at] % modulus) % modulus;
    return signed_hash(residue, view.negative);
}

Hash hash_float(double number) {
    constexpr int fraction_bits = 52, exponent_bias = 1075;
    if (std::isinf(number))
        return number > 0 ? infinity_hash : -infinity_hash;
    auto bits = __builtin_bit_cast(uint64_t, std::fabs(number));
    auto biased = static_cast<int>(bits >> fraction_bits);
    uint64_t significand = (bits & ((uint64_t{1} << fraction_bits) - 1)) | uint64_t{biased != 0} << fraction_bits;
    int exponent = (biased ? biased : 1) - exponent_bias;
    return signed_hash(rotate(significand, (exponent % modulus_bits + modulus_bits) % modulus_bits), number < 0);
}

}  // namespace pycore
