// The functions on floats. The C library does the work; errors are told from its results, never from errno.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "math_module.h"
#include "pycore/arithmetic.h"

namespace pycore::math {
namespace {

template <double (*Function)(double), Infinity Meaning = Infinity::Pole>
Result<double> checked(Thread& thread, double x) {
    double result = Function(x);
    if (std::isfinite(result)) [[likely]]
        return result;
    if (std::isnan(result) && !std::isnan(x))
        return domain_error(thread);
    if (std::isfinite(x))
        return Meaning == Infinity::Pole ? domain_error(thread) : range_error(thread);
    return result;
}

template <double (*Function)(double)>
constexpr auto growing = checked<Function, Infinity::Overflow>;

template <double (*Function)(double, double)>
Result<double> checked_pair(Thread& thread, double x, double y) {
    double result = Function(x, y);
    if (std::isnan(result) && !std::isnan(x) && !std::isnan(y))
        return domain_error(thread);
    return result;
}

bool is_gamma_pole(double x) { return x <= 0 && x == std::floor(x); }

Result<double> gamma_function(Thread& thread, double x) {
    return is_gamma_pole(x) ? domain_error(thread) : growing<::tgamma>(thread, x);
}

double log_gamma(double x) {
    int sign;
    return ::lgamma_r(x, &sign);
}

Result<double> log_gamma_function(Thread& thread, double x) {
    return std::isfinite(x) && is_gamma_pole(x) ? domain_error(thread) : growing<log_gamma>(thread, x);
}

// An int may be too large for a float, and still have a logarithm.
template <double (*Function)(double)>
Result<double> logarithm(Thread& thread, Value number) {
    if (!number.is<Int>() || int_sign(number) <= 0)
        return is_int(number) && int_sign(number) <= 0 ? domain_error(thread)
                                                       : checked<Function>(thread, TRY(to_double(thread, number)));
    if (Result<double> x = int_to_double(thread, number); x.ok() || !thread.catch_exception(Exc::OverflowError))
        return Function(TRY(x));
    auto bits = static_cast<int64_t>(int_bit_length(number));
    Owned leading = TRY(int_binary(thread, BinaryOp::ShiftRight, number, make_int(thread, bits - 128)));
    int carry = 0;
    double fraction = std::frexp(TRY(int_to_double(thread, leading)), &carry);
    return Function(fraction) + Function(2) * static_cast<double>(bits - 128 + carry);
}

Result<Owned> log_in_base(Thread& thread, Value x, Value base) {
    double natural = TRY(logarithm<::log>(thread, x));
    if (!base)
        return make_float(thread, natural);
    return float_binary(thread, BinaryOp::TrueDivide, natural, TRY(logarithm<::log>(thread, base)));
}

Result<double> real_power(Thread& thread, double x, double y) {
    double result = std::pow(x, y);
    if (std::isfinite(result) || !std::isfinite(x) || !std::isfinite(y)) [[likely]]
        return result;
    return std::isnan(result) || x == 0 ? domain_error(thread) : range_error(thread);
}

Result<Owned> whole_number(Thread& thread, double x) {
    if (std::fabs(x) < 0x1p62) [[likely]]
        return Owned::adopt(Value::small_int(static_cast<int64_t>(x)));
    return int_from_double(thread, x);
}

template <double (*Round)(double), FixedString Method>
Result<Owned> rounded(Thread& thread, Value number) {
    if (number.is_small_int())
        return number;
    if (!is_exact_float(number)) {
        if (Value method = type_of(thread, number).lookup(thread, thread.name<Method>()))
            return call_unbound(thread, method, number, {});
        if (Method.view() == "__trunc__")
            return thread.raise(Exc::TypeError, "type {} doesn't define __trunc__ method", TypeName{number});
    }
    return whole_number(thread, Round(TRY(to_double(thread, number))));
}

Ref<Tuple> split_exponent(Thread& thread, double x) {
    int exponent = 0;
    double fraction = std::isfinite(x) ? std::frexp(x, &exponent) : x;
    return pack(thread, fraction, exponent);
}

Ref<Tuple> split_fraction(Thread& thread, double x) {
    double whole = 0;
    double fraction = std::modf(x, &whole);
    return pack(thread, fraction, whole);
}

Result<double> scale(Thread& thread, double x, Value exponent) {
    if (!is_int(exponent))
        return thread.raise(Exc::TypeError, "Expected an int as second argument to ldexp.");
    double result =
        std::ldexp(x, static_cast<int>(std::clamp<Index>(TRY(to_clamped_index(thread, exponent)), -9999, 9999)));
    if (std::isinf(result) && std::isfinite(x))
        return range_error(thread);
    return result;
}

Result<double> multiply_add(Thread& thread, double x, double y, double z) {
    double result = std::fma(x, y, z);
    if (std::isnan(result) && !std::isnan(x) && !std::isnan(y) && !std::isnan(z))
        return thread.raise(Exc::ValueError, "invalid operation in fma");
    if (std::isinf(result) && std::isfinite(x) && std::isfinite(y) && std::isfinite(z))
        return thread.raise(Exc::OverflowError, "overflow in fma");
    return result;
}

Result<bool> is_close(Thread& thread, double a, double b, double relative, double absolute) {
    if (relative < 0 || absolute < 0)
        return thread.raise(Exc::ValueError, "tolerances must be non-negative");
    if (a == b || std::isinf(a) || std::isinf(b))
        return a == b;
    double difference = std::fabs(b - a);
    return difference <= std::fabs(relative * b) || difference <= std::fabs(relative * a) || difference <= absolute;
}

// The floats numbered in order, with both zeros at zero.
__int128 rank_of(double x) {
    auto magnitude = std::bit_cast<int64_t>(std::fabs(x));
    return std::signbit(x) ? -magnitude : magnitude;
}

Result<double> next_after(Thread& thread, double x, double y, Value steps) {
    if (steps.is_none())
        return std::nextafter(x, y);
    Owned exact = TRY(to_exact_int(thread, steps));
    if (int_sign(exact) < 0)
        return thread.raise(Exc::ValueError, "steps must be a non-negative integer");
    uint64_t count = 0;
    if (!int_fits(exact, count))
        count = UINT64_MAX;
    if (count == 0 || std::isnan(x))
        return x;
    __int128 distance = rank_of(y) - rank_of(x);
    if (std::isnan(y) || (distance < 0 ? -distance : distance) <= count)
        return y;
    auto rank = static_cast<int64_t>(distance < 0 ? rank_of(x) - count : rank_of(x) + count);
    return rank == 0 ? std::copysign(0.0, x) : std::copysign(std::bit_cast<double>(std::abs(rank)), rank);
}

double unit_in_last_place(Thread&, double x) {
    x = std::fabs(x);
    if (!std::isfinite(x))
        return x;
    double above = std::nextafter(x, HUGE_VAL);
    return std::isinf(above) ? x - std::nextafter(x, 0.0) : above - x;
}

constexpr MethodDef functions[] = {
    method<"acos(x, /)", checked<::acos>>("Gives the arc cosine, in radians."),
    method<"acosh(x, /)", checked<::acosh>>("Gives the inverse hyperbolic cosine."),
    method<"asin(x, /)", checked<::asin>>("Gives the arc sine, in radians."),
    method<"asinh(x, /)", checked<::asinh>>("Gives the inverse hyperbolic sine."),
    method<"atan(x, /)", checked<::atan>>("Gives the arc tangent, in radians."),
    method<"atan2(y, x, /)", checked_pair<::atan2>>("Gives the angle of the point (x, y), in radians."),
    method<"atanh(x, /)", checked<::atanh>>("Gives the inverse hyperbolic tangent."),
    method<"cbrt(x, /)", checked<::cbrt>>("Gives the cube root."),
    method<"ceil(x, /)", rounded<::ceil, "__ceil__">>("Gives the least integer that is not below x."),
    method<"copysign(x, y, /)", checked_pair<::copysign>>("Gives the magnitude of x with the sign of y."),
    method<"cos(x, /)", checked<::cos>>("Gives the cosine of an angle in radians."),
    method<"cosh(x, /)", growing<::cosh>>("Gives the hyperbolic cosine."),
    method<"degrees(x, /)", [](Thread&, double x) { return x * (180 / std::numbers::pi); }>(
        "Converts radians to degrees."),
    method<"erf(x, /)", checked<::erf>>("Gives the error function."),
    method<"erfc(x, /)", checked<::erfc>>("Gives 1 - erf(x), accurately for large x."),
    method<"exp(x, /)", growing<::exp>>("Gives e to the power x."),
    method<"exp2(x, /)", growing<::exp2>>("Gives 2 to the power x."),
    method<"expm1(x, /)", growing<::expm1>>("Gives exp(x) - 1, accurately for small x."),
    method<"fabs(x, /)", checked<::fabs>>("Gives the absolute value, as a float."),
    method<"floor(x, /)", rounded<::floor, "__floor__">>("Gives the greatest integer that is not above x."),
    method<"fma(x, y, z, /)", multiply_add>("Gives x * y + z, rounded once."),
    method<"fmod(x, y, /)", checked_pair<::fmod>>("Gives the remainder of x / y that has the sign of x."),
    method<"frexp(x, /)", split_exponent>("Gives (m, e) with x == m * 2**e and m from 0.5 to 1 in magnitude."),
    method<"gamma(x, /)", gamma_function>("Gives the gamma function."),
    method<"isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", is_close>(
        "Tells whether two numbers are within a relative or an absolute tolerance."),
    method<"isfinite(x, /)", [](Thread&, double x) { return std::isfinite(x); }>(
        "Tells whether x is neither infinite nor a NaN."),
    method<"isinf(x, /)", [](Thread&, double x) { return std::isinf(x); }>("Tells whether x is infinite."),
    method<"isnan(x, /)", [](Thread&, double x) { return std::isnan(x); }>("Tells whether x is a NaN."),
    method<"ldexp(x, i, /)", scale>("Gives x * 2**i."),
    method<"lgamma(x, /)", log_gamma_function>("Gives the natural logarithm of the gamma function's magnitude."),
    method<"log(x, base=<unset>, /)", log_in_base>("Gives the logarithm, by default the natural one."),
    method<"log10(x, /)", logarithm<::log10>>("Gives the logarithm to base 10."),
    method<"log1p(x, /)", checked<::log1p>>("Gives log(1 + x), accurately for small x."),
    method<"log2(x, /)", logarithm<::log2>>("Gives the logarithm to base 2."),
    method<"modf(x, /)", split_fraction>("Gives the fractional and the whole part, each with the sign of x."),
    method<"nextafter(x, y, /, *, steps=None)", next_after>("Gives the float that is some steps from x towards y."),
    method<"pow(x, y, /)", real_power>("Gives x to the power y, as a float."),
    method<"radians(x, /)", [](Thread&, double x) { return x * (std::numbers::pi / 180); }>(
        "Converts degrees to radians."),
    method<"remainder(x, y, /)", checked_pair<::remainder>>("Gives x less the nearest multiple of y."),
    method<"sin(x, /)", checked<::sin>>("Gives the sine of an angle in radians."),
    method<"sinh(x, /)", growing<::sinh>>("Gives the hyperbolic sine."),
    method<"sqrt(x, /)", checked<::sqrt>>("Gives the square root."),
    method<"tan(x, /)", checked<::tan>>("Gives the tangent of an angle in radians."),
    method<"tanh(x, /)", checked<::tanh>>("Gives the hyperbolic tangent."),
    method<"trunc(x, /)", rounded<::trunc, "__trunc__">>("Drops the fractional part, giving an integer."),
    method<"ulp(x, /)", unit_in_last_place>("Gives the value of the float's least significant bit."),
};

}  // namespace

std::span<const MethodDef> real_functions() { return functions; }

}  // namespace pycore::math
