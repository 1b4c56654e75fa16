// The operators on floats and complex numbers.
#include <bit>
#include <cmath>

#include "pycore/arithmetic.h"
#include "pycore/bind.h"
#include "pycore/semantics.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

double floor_remainder(double dividend, double divisor) {
    double remainder = std::fmod(dividend, divisor);
    if (remainder == 0)
        return std::copysign(0.0, divisor);
    return (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

double floor_quotient(double dividend, double divisor) {
    double remainder = std::fmod(dividend, divisor);
    double quotient = (dividend - remainder) / divisor;
    if (remainder != 0 && (remainder < 0) != (divisor < 0))
        quotient -= 1;
    if (quotient == 0)
        return std::copysign(0.0, dividend / divisor);
    // The division may have missed the whole number by a rounding error.
    double whole = std::floor(quotient);
    return quotient - whole > 0.5 ? whole + 1 : whole;
}

Result<Owned> float_power(Thread& thread, double base, double exponent) {
    double result = exponent == 2 ? square_as_pow(base) : std::pow(base, exponent);
    if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) [[likely]]
        return make_float(thread, result);
    if (base == 0)
        return thread.raise(Exc::ZeroDivisionError, "0.0 cannot be raised to a negative power");
    if (std::isnan(result) && !semantics(thread).has_complex_powers)
        return thread.raise(Exc::ValueError, "negative number cannot be raised to a fractional power");
    if (std::isnan(result))
        return complex_binary(thread, BinaryOp::Power, {base, 0}, {exponent, 0});
    return raise_numbered(thread, thread.type(Exc::OverflowError), ERANGE, "Numerical result out of range");
}

bool is_zero(ComplexValue number) { return number.real == 0 && number.imag == 0; }

ComplexValue times(ComplexValue left, ComplexValue right) {
    return {left.real * right.real - left.imag * right.imag, left.real * right.imag + left.imag * right.real};
}

// Smith's method, which scales by the divisor's larger part to avoid needless overflow.
ComplexValue divided(ComplexValue left, ComplexValue right) {
    if (std::fabs(right.real) >= std::fabs(right.imag)) {
        double ratio = right.imag / right.real, scale = right.real + right.imag * ratio;
        return {(left.real + left.imag * ratio) / scale, (left.imag - left.real * ratio) / scale};
    }
    double ratio = right.real / right.imag, scale = right.real * ratio + right.imag;
    return {(left.real * ratio + left.imag) / scale, (left.imag * ratio - left.real) / scale};
}

ComplexValue whole_power(ComplexValue base, unsigned count) {
    ComplexValue result{1, 0};
    for (; count > 0; count /= 2, base = times(base, base)) {
        if (count % 2)
            result = times(result, base);
    }
    return result;
}

ComplexValue polar_power(ComplexValue base, ComplexValue exponent) {
    double radius = std::hypot(base.real, base.imag), angle = std::atan2(base.imag, base.real);
    double length = std::pow(radius, exponent.real), phase = angle * exponent.real;
    if (exponent.imag != 0) {
        length /= std::exp(angle * exponent.imag);
        phase += exponent.imag * std::log(radius);
    }
    return {length * std::cos(phase), length * std::sin(phase)};
}

Result<Owned> complex_power(Thread& thread, ComplexValue base, ComplexValue exponent) {
    constexpr double largest_multiplied = 100;
    auto undefined = [&] { return thread.raise(Exc::ZeroDivisionError, "0.0 to a negative or complex power"); };
    ComplexValue result;
    if (exponent.imag == 0 && exponent.real == std::floor(exponent.real) &&
        std::fabs(exponent.real) <= largest_multiplied) {
        result = whole_power(base, static_cast<unsigned>(std::fabs(exponent.real)));
        if (exponent.real < 0 && is_zero(result))
            return undefined();
        if (exponent.real < 0)
            result = divided({1, 0}, result);
    } else if (!is_zero(base)) {
        result = polar_power(base, exponent);
    } else if (exponent.imag != 0 || exponent.real < 0) {
        return undefined();
    }
    if (std::isinf(result.real) || std::isinf(result.imag))
        return thread.raise(Exc::OverflowError, "complex exponentiation");
    return make_complex(thread, result);
}

}  // namespace

Owned box_float(Thread& thread, double number) { return make<Float>(thread, number); }

Result<Owned> float_binary(Thread& thread, BinaryOp op, double left, double right) {
    switch (op) {
    case BinaryOp::Add:
        return make_float(thread, left + right);
    case BinaryOp::Subtract:
        return make_float(thread, left - right);
    case BinaryOp::Multiply:
        return make_float(thread, left * right);
    case BinaryOp::ClassicDivide:
    case BinaryOp::TrueDivide:
        if (right == 0)
            return thread.raise(Exc::ZeroDivisionError, "float division by zero");
        return make_float(thread, left / right);
    case BinaryOp::FloorDivide:
        if (right == 0)
            return thread.raise(Exc::ZeroDivisionError, "float floor division by zero");
        return make_float(thread, floor_quotient(left, right));
    case BinaryOp::Modulo:
        if (right == 0)
            return thread.raise(Exc::ZeroDivisionError, "float modulo by zero");
        return make_float(thread, floor_remainder(left, right));
    case BinaryOp::DivMod:
        if (right == 0)
            return thread.raise(Exc::ZeroDivisionError, "float divmod()");
        return pack(thread, floor_quotient(left, right), floor_remainder(left, right));
    case BinaryOp::Power:
        return float_power(thread, left, right);
    default:
        return NotImplemented;
    }
}

Result<Owned> complex_binary(Thread& thread, BinaryOp op, ComplexValue left, ComplexValue right) {
    switch (op) {
    case BinaryOp::Add:
        return make_complex(thread, {left.real + right.real, left.imag + right.imag});
    case BinaryOp::Subtract:
        return make_complex(thread, {left.real - right.real, left.imag - right.imag});
    case BinaryOp::Multiply:
        return make_complex(thread, times(left, right));
    case BinaryOp::ClassicDivide:
    case BinaryOp::TrueDivide:
        if (is_zero(right))
            return thread.raise(Exc::ZeroDivisionError, "complex division by zero");
        return make_complex(thread, divided(left, right));
    case BinaryOp::Power:
        return complex_power(thread, left, right);
    default:
        return NotImplemented;
    }
}

// pow() is off by a little over half a unit at most. So it must give the rounded product, unless that was a close call.
double square_as_pow(double base) {
    constexpr double splitter = 0x1p27 + 1;
    constexpr double margin = 0.45;
    double product = base * base;
    double high = base * splitter - (base * splitter - base);
    double low = base - high;
    double error = high * high - product + 2 * high * low + low * low;
    // The unit below, which is the smaller at a power of two.
    double unit = product - std::bit_cast<double>(std::bit_cast<uint64_t>(product) - 1);
    bool is_clear = product > 0x1p-900 && product < 0x1p900 && std::fabs(error) < margin * unit;
    static volatile const double two = 2;  // Or the compiler would multiply.
    return is_clear ? product : std::pow(base, two);
}

}  // namespace pycore
