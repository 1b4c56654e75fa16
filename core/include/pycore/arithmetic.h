// The less common operations on numbers, and direct access to an int's limbs.
#pragma once

#include "pycore/number.h"

namespace pycore {

// The sign and magnitude of any int, however it is held. The most significant limb is not zero.
struct IntView {
    PYCORE_INLINE explicit IntView(Value number) {
        if (number.is_object()) {
            const Int& boxed = number.as<Int>();
            limbs = boxed.limbs();
            size = boxed.limb_count();
            negative = boxed.signed_size < 0;
        } else {
            int64_t small = number.is_small_int() ? number.as_small_int() : number.as_bool();
            negative = small < 0;
            only_limb_ = negative ? -small : small;
            limbs = &only_limb_;
            size = small != 0;
        }
    }
    IntView(const IntView&) = delete;
    IntView& operator=(const IntView&) = delete;

    uint64_t limb(size_t position) const { return position < size ? limbs[position] : 0; }
    uint64_t bit_length() const { return size ? size * 64 - __builtin_clzll(limbs[size - 1]) : 0; }

    const uint64_t* limbs;
    size_t size;
    bool negative;

private:
    uint64_t only_limb_;
};

// The same number as an instance of `type`, which is int or a subclass.
Result<Owned> int_as(Thread& thread, Type& type, Value number);
Result<Owned> int_from_limbs(Thread& thread, std::span<const uint64_t> limbs, bool negative);
Result<void> int_divmod(Thread& thread, Value dividend, Value divisor, Owned& quotient, Owned& remainder);
Result<Owned> int_power_modulo(Thread& thread, Value base, Value exponent, Value modulus);
int compare_int_with_float(Value integer, double number);  // Exactly. Not for NaNs.

// The double nearest to significand * 2^exponent, or infinity. `inexact` says that lower bits were dropped.
double round_to_double(uint64_t significand, int64_t exponent, bool inexact);

struct FloatStyle {
    char notation = 'r';  // 'e', 'f', 'g', or 'r' for the shortest text that reads back the same.
    int precision = 0;
    bool marks_whole = false;  // Writes 1.0 for 1.
    bool alternate = false;    // Keeps the point, and under 'g' trailing zeros.
};
// Appends the text, in lower case. A NaN has no sign.
void append_float(std::string& text, double number, FloatStyle style);
// Reads the longest float at the start of the text, which has no spaces or underscores. Gives its length, or 0.
size_t read_float(std::string_view text, double& result);
// Removes the underscores. Fails unless each lies between two digits.
bool remove_digit_separators(std::string& text);
std::string_view trim_ascii_space(std::string_view text);

// What __int__ or __index__ returned, as an exact int.
Result<Owned> check_int_result(Thread& thread, std::string_view method, Owned result);
// Whether it has __float__ or __index__.
inline bool is_real_number(Thread& thread, Value value) {
    return type_of(thread, value).slots.to_float || has_index(thread, value);
}
// Whether it has one of those or __int__, or is complex.
inline bool is_number(Thread& thread, Value value) {
    return is_real_number(thread, value) || type_of(thread, value).slots.to_int || value.is<Complex>();
}
// For a real number. Unlike to_double(), it honours the __float__ of a float's subclass.
Result<double> call_float_method(Thread& thread, Value value);

struct ComplexValue {
    double real = 0;
    double imag = 0;
};
inline Owned make_complex(Thread& thread, ComplexValue number) {
    return make<Complex>(thread, number.real, number.imag);
}
// + - * / and **, with Python's errors.
Result<Owned> complex_binary(Thread& thread, BinaryOp op, ComplexValue left, ComplexValue right);
// The result of the value's __complex__, or empty if it has none.
Result<Owned> call_complex_method(Thread& thread, Value value);
Result<ComplexValue> to_complex(Thread& thread, Value value);  // Through __complex__, __float__ or __index__.

}  // namespace pycore
