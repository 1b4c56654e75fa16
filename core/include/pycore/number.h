// Ints, floats and complex numbers. An int or a float is usually held in the Value itself.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

// An int beyond 63 bits, or any instance of a subclass. The magnitude's limbs follow, least significant first.
struct Int : Object {
    static constexpr Kind builtin = Kind::Int;

    size_t limb_count() const { return signed_size < 0 ? -signed_size : signed_size; }
    uint64_t* limbs() const { return reinterpret_cast<uint64_t*>(const_cast<Int*>(this) + 1); }
    size_t byte_size() const { return sizeof(Int) + capacity * sizeof(uint64_t); }

    int32_t signed_size;
    uint32_t capacity;
};

struct Float : Object {
    static constexpr Kind builtin = Kind::Float;
    explicit Float(double number) : value{number} {}
    double value;
};

struct Complex : Object {
    static constexpr Kind builtin = Kind::Complex;
    Complex(double real_part, double imaginary_part) : real{real_part}, imag{imaginary_part} {}
    double real;
    double imag;
};

// Subclasses count, and so bool is an int. Every int_ function below takes any such value.
inline bool is_int(Value value) { return value.is_small_int() || value.is_bool() || value.is<Int>(); }
inline bool is_exact_int(Value value) { return value.is_small_int() || value.is_exact<Int>(); }
inline bool is_float(Value value) { return value.is_small_float() || value.is<Float>(); }
inline bool is_exact_float(Value value) { return value.is_small_float() || value.is_exact<Float>(); }
inline double float_value(Value value) {
    return value.is_small_float() ? value.as_small_float() : value.as<Float>().value;
}

Owned make_wide_int(Thread& thread, __int128 number);
Owned box_float(Thread& thread, double number);

template <class Integer>
PYCORE_INLINE Owned make_int(Thread& thread, Integer number) {
    auto wide = static_cast<__int128>(number);
    if (wide >= Value::small_int_min && wide <= Value::small_int_max) [[likely]]
        return Owned::adopt(Value::small_int(static_cast<int64_t>(number)));
    return make_wide_int(thread, wide);
}

PYCORE_INLINE Owned make_float(Thread& thread, double number) {
    if (Value encoded; Value::encode_float(number, encoded)) [[likely]]
        return Owned::adopt(encoded);
    return box_float(thread, number);
}

// Any operator but @. Division and negative powers give floats.
Result<Owned> int_binary(Thread& thread, BinaryOp op, Value left, Value right);
Result<Owned> int_unary(Thread& thread, UnaryOp op, Value operand);
int int_compare(Value left, Value right);  // Negative, zero or positive.
int int_sign(Value number);
uint64_t int_bit_length(Value number);
bool int_fits(Value number, int64_t& result);
bool int_fits(Value number, uint64_t& result);
uint64_t int_low_bits(Value number);  // Modulo 2^64.
Result<double> int_to_double(Thread& thread, Value number);
Result<Owned> int_from_double(Thread& thread, double number);
// As int(text, base), for ASCII text. Gives empty if it is malformed, and raises if it is over the limit on digits.
Result<Owned> int_from_text(Thread& thread, std::string_view text, int base);
// Sign and digits, with no prefix. Raises if it is over the limit on digits.
Result<std::string> int_to_text(Thread& thread, Value number, int base = 10);
Result<Owned> int_from_bytes(Thread& thread, std::string_view bytes, bool little_endian, bool is_signed);
// Raises OverflowError if it does not fit.
Result<void> int_to_bytes(Thread& thread, Value number, std::span<char> bytes, bool little_endian, bool is_signed);
int& int_max_str_digits(Thread& thread);

// + - * / // % ** and divmod on floats, with Python's errors.
Result<Owned> float_binary(Thread& thread, BinaryOp op, double left, double right);
double square_as_pow(double base);                            // Exactly pow(base, 2), only sooner.
bool float_from_text(std::string_view text, double& result);  // As float(text), for ASCII text.
std::string float_repr(double number);

Hash hash_int(Value number);
Hash hash_float(double number);  // Not for NaNs, which hash by identity.
constexpr Hash hash_small_int(int64_t number) {
    constexpr int64_t modulus = (int64_t{1} << 61) - 1;
    Hash hash = number > -modulus && number < modulus ? number : number % modulus;
    return hash == -1 ? -2 : hash;
}

// Conversions of any object.
Result<Owned> to_exact_int(Thread& thread, Value value);  // Through __index__.
// Through __index__. Raises `overflow` with "cannot fit 'int' into an index-sized integer".
Result<Index> to_index(Thread& thread, Value value, Exc overflow = Exc::OverflowError);
Result<Index> to_clamped_index(Thread& thread, Value value);
Result<double> to_double(Thread& thread, Value value);  // Through __float__ or __index__.
inline bool has_index(Thread& thread, Value value) { return type_of(thread, value).slots.to_index != nullptr; }

}  // namespace pycore
