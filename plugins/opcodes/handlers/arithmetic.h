// The forms of arithmetic on unboxed numbers. Each misses on overflow, division by zero or a result that needs a box.
#pragma once

#include "control.h"

namespace pycore::handlers {

inline constexpr const char* operator_labels[] = {"ADD",        "SUBTRACT",      "MULTIPLY", "MATRIX_MULTIPLY",
                                                  "DIVIDE",     "FLOOR_DIVIDE",  "MODULO",   "POWER",
                                                  "SHIFT_LEFT", "SHIFT_RIGHT",   "AND",      "OR",
                                                  "XOR",        "CLASSIC_DIVIDE"};

PYCORE_INLINE Step float_result(double number) {
    Value encoded;
    return Value::encode_float(number, encoded) ? Step::immediate(encoded) : Step::miss();
}

// Division by 32 bits is several times faster on many processors.
template <BinaryOp Op>
PYCORE_INLINE int64_t divide_ints(int64_t left, int64_t right) {
    if (((left | right) >> 32) == 0) {
        auto dividend = static_cast<uint32_t>(left);
        auto divisor = static_cast<uint32_t>(right);
        return Op == BinaryOp::Modulo ? dividend % divisor : dividend / divisor;
    }
    int64_t remainder = left % right;
    if (Op == BinaryOp::Modulo)
        return remainder < 0 ? remainder + right : remainder;
    return left / right - (remainder < 0);
}

// Works on the tagged words, 2n + 1, where it can.
template <BinaryOp Op, class Left, class Right>
PYCORE_INLINE Step on_ints(Left left, Right right, Only<Op>) {
    using enum BinaryOp;
    int64_t tagged = 0;
    bool misses = false;
    if constexpr (Op == Add) {
        misses = __builtin_add_overflow(left.tagged(), right.tagged() - 1, &tagged);
    } else if constexpr (Op == Subtract) {
        misses = __builtin_sub_overflow(left.tagged(), right.tagged() - 1, &tagged);
    } else if constexpr (Op == Multiply) {
        misses = __builtin_mul_overflow(left.tagged() - 1, right.number(), &tagged);
        tagged |= 1;
    } else if constexpr (Op == FloorDivide || Op == ClassicDivide || Op == Modulo) {
        if (right.number() <= 0) [[unlikely]]
            return Step::miss();
        return Step::immediate(Value::small_int(divide_ints<Op>(left.number(), right.number())));
    } else if constexpr (Op == TrueDivide) {
        constexpr uint64_t exact = uint64_t{1} << 53;
        if (right.number() == 0 || ((left.number() + exact) | (right.number() + exact)) >= 2 * exact) [[unlikely]]
            return Step::miss();
        return float_result(static_cast<double>(left.number()) / static_cast<double>(right.number()));
    } else if constexpr (Op == ShiftLeft || Op == ShiftRight) {
        auto count = static_cast<uint64_t>(right.number());
        if (count > 63) [[unlikely]]
            return Step::miss();
        tagged = Op == ShiftRight ? left.tagged() >> count : static_cast<int64_t>((left.bits() - 1) << count);
        misses = Op == ShiftLeft && tagged >> count != left.tagged() - 1;
        tagged |= 1;
    } else {
        tagged = Op == And  ? left.tagged() & right.tagged()
                 : Op == Or ? left.tagged() | right.tagged()
                            : (left.tagged() ^ right.tagged()) | 1;
    }
    if (misses) [[unlikely]]
        return Step::miss();
    return Step::immediate(Value::from_bits(tagged));
}

template <BinaryOp Op, class Left, class Right>
PYCORE_INLINE Step on_floats(Left left, Right right, Only<Op> only) {
    using enum BinaryOp;
    if (left.is_small_int() && right.is_small_int()) {
        if constexpr (Op == Power)
            return Step::miss();
        else
            return on_ints(SmallInt{left}, SmallInt{right}, only);
    }
    double first = left.number();
    double second = right.number();
    if constexpr (Op == Power) {
        // A result that is not finite may be an error, or complex.
        double power = second == 2 ? square_as_pow(first) : __builtin_pow(first, second);
        return __builtin_isfinite(power) ? float_result(power) : Step::miss();
    } else if constexpr (Op == TrueDivide || Op == ClassicDivide) {
        return second == 0 ? Step::miss() : float_result(first / second);
    } else {
        return float_result(Op == Add ? first + second : Op == Subtract ? first - second : first * second);
    }
}

template <BinaryOp Op, class Left = SmallInt, class Right = SmallInt>
inline constexpr auto int_form =
    form<on_ints<Op, Left, Right>>({operator_labels[static_cast<size_t>(Op)], "_INTS", constant_suffix<Left, Right>});

template <BinaryOp Op, class Left = SmallFloat, class Right = SmallFloat>
inline constexpr auto float_form = form<on_floats<Op, Left, Right>>(
    {operator_labels[static_cast<size_t>(Op)], std::is_base_of_v<Number, Right> ? "_NUMBERS" : "_FLOATS",
     constant_suffix<Left, Right>});

}  // namespace pycore::handlers
