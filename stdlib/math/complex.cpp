// cmath. Python takes its branch cuts and special values from C's Annex G, so the C library does the work.
#include <cmath>
#include <complex>
#include <numbers>

#include "math_module.h"
#include "pycore/arithmetic.h"

namespace pycore::math {
namespace {

struct Number : std::complex<double> {
    Number() = default;
    Number(std::complex<double> number) : std::complex<double>{number} {}

    static Result<Number> from_argument(Thread& thread, Value value, Parameter) {
        ComplexValue number = TRY(to_complex(thread, value));
        return Number{{number.real, number.imag}};
    }

    bool is_finite() const { return std::isfinite(real()) && std::isfinite(imag()); }
    bool has_infinity() const { return std::isinf(real()) || std::isinf(imag()); }
    bool has_nan() const { return std::isnan(real()) || std::isnan(imag()); }
    Owned boxed(Thread& thread) const { return make_complex(thread, {real(), imag()}); }
};

using Function = std::complex<double> (*)(const std::complex<double>&);

Result<Number> evaluate(Thread& thread, Function function, Number z, Infinity meaning) {
    Number result = function(z);
    if (result.has_nan() && !z.has_nan())
        return domain_error(thread);
    if (result.has_infinity() && z.is_finite())
        return meaning == Infinity::Pole ? domain_error(thread) : range_error(thread);
    return result;
}

template <Function Which, Infinity Meaning = Infinity::Overflow>
Result<Owned> checked(Thread& thread, Number z) {
    return TRY(evaluate(thread, Which, z, Meaning)).boxed(thread);
}

// Rounds the modulus before the parts, as CPython does. It shows only where they underflow.
std::complex<double> exponential(const std::complex<double>& z) {
    return z.real() < 0 && std::isfinite(z.imag()) ? std::polar(std::exp(z.real()), z.imag()) : std::exp(z);
}

// Later revisions of C give some arguments with a zero and a NaN half an answer. Python gives none.
template <Function Which, bool ZeroIsReal>
std::complex<double> as_in_c99(const std::complex<double>& z) {
    bool has_no_answer = ZeroIsReal ? z.real() == 0 && std::isnan(z.imag()) : z.imag() == 0 && std::isnan(z.real());
    return has_no_answer ? std::complex<double>{NAN, NAN} : Which(z);
}

std::complex<double> common_logarithm(const std::complex<double>& z) { return std::log(z) / std::numbers::ln10; }

Result<Owned> logarithm(Thread& thread, Number z, Value base) {
    Number natural = TRY(evaluate(thread, std::log<double>, z, Infinity::Pole));
    if (!base)
        return natural.boxed(thread);
    Number divisor = std::log<double>(TRY(Number::from_argument(thread, base, {})));
    if (divisor == 0.0 || (std::isinf(divisor.real()) && divisor.real() < 0))
        return domain_error(thread);
    return complex_binary(thread, BinaryOp::TrueDivide, {natural.real(), natural.imag()},
                          {divisor.real(), divisor.imag()});
}

double phase(Thread&, Number z) { return std::atan2(z.imag(), z.real()); }

Result<Ref<Tuple>> to_polar(Thread& thread, Number z) {
    double modulus = std::hypot(z.real(), z.imag());
    if (std::isinf(modulus) && z.is_finite())
        return range_error(thread);
    return pack(thread, modulus, phase(thread, z));
}

Result<Owned> from_polar(Thread& thread, double modulus, double angle) {
    if (std::isinf(angle) && modulus != 0 && !std::isnan(modulus))
        return domain_error(thread);
    if (angle == 0)
        return make_complex(thread, {modulus, std::isnan(modulus) ? 0 : std::copysign(1.0, modulus) * angle});
    if (!std::isfinite(angle) && (modulus == 0 || std::isinf(modulus)))
        return make_complex(thread, {std::fabs(modulus), modulus == 0 ? 0 : NAN});
    return make_complex(thread, {modulus * std::cos(angle), modulus * std::sin(angle)});
}

Result<bool> is_close(Thread& thread, Number a, Number b, double relative, double absolute) {
    if (relative < 0 || absolute < 0)
        return thread.raise(Exc::ValueError, "tolerances must be non-negative");
    if (a == b || a.has_infinity() || b.has_infinity())
        return a == b;
    double difference = std::abs(a - b);
    return difference <= relative * std::abs(b) || difference <= relative * std::abs(a) || difference <= absolute;
}

bool is_finite(Thread&, Number z) { return z.is_finite(); }
bool has_infinity(Thread&, Number z) { return z.has_infinity(); }
bool has_nan(Thread&, Number z) { return z.has_nan(); }

constexpr MethodDef functions[] = {
    method<"acos(z, /)", checked<std::acos<double>>>("Gives the arc cosine."),
    method<"acosh(z, /)", checked<as_in_c99<std::acosh<double>, true>>>("Gives the inverse hyperbolic cosine."),
    method<"asin(z, /)", checked<std::asin<double>>>("Gives the arc sine."),
    method<"asinh(z, /)", checked<std::asinh<double>>>("Gives the inverse hyperbolic sine."),
    method<"atan(z, /)", checked<std::atan<double>, Infinity::Pole>>("Gives the arc tangent."),
    method<"atanh(z, /)", checked<std::atanh<double>, Infinity::Pole>>("Gives the inverse hyperbolic tangent."),
    method<"cos(z, /)", checked<std::cos<double>>>("Gives the cosine."),
    method<"cosh(z, /)", checked<std::cosh<double>>>("Gives the hyperbolic cosine."),
    method<"exp(z, /)", checked<exponential>>("Gives e to the power z."),
    method<"isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", is_close>(
        "Tells whether two numbers are within a relative or an absolute tolerance."),
    method<"isfinite(z, /)", is_finite>("Tells whether both parts are finite."),
    method<"isinf(z, /)", has_infinity>("Tells whether either part is infinite."),
    method<"isnan(z, /)", has_nan>("Tells whether either part is a NaN."),
    method<"log(z, base=<unset>, /)", logarithm>("Gives the logarithm, by default the natural one."),
    method<"log10(z, /)", checked<common_logarithm, Infinity::Pole>>("Gives the logarithm to base 10."),
    method<"phase(z, /)", phase>("Gives the angle from the positive real axis."),
    method<"polar(z, /)", to_polar>("Gives the modulus and the phase."),
    method<"rect(r, phi, /)", from_polar>("Gives the number that has a modulus and a phase."),
    method<"sin(z, /)", checked<std::sin<double>>>("Gives the sine."),
    method<"sinh(z, /)", checked<std::sinh<double>>>("Gives the hyperbolic sine."),
    method<"sqrt(z, /)", checked<std::sqrt<double>>>("Gives the square root."),
    method<"tan(z, /)", checked<as_in_c99<std::tan<double>, false>>>("Gives the tangent."),
    method<"tanh(z, /)", checked<as_in_c99<std::tanh<double>, true>>>("Gives the hyperbolic tangent."),
};

Result<void> initialize(Thread& thread, Module& module) {
    using Limits = std::numeric_limits<double>;
    TRY(add_constants(thread, module));
    TRY(module.add(thread, "infj", make_complex(thread, {0, Limits::infinity()})));
    return module.add(thread, "nanj", make_complex(thread, {0, Limits::quiet_NaN()}));
}

constexpr ModuleSpec cmath_module{
    .name = "cmath", .doc = "Functions on complex numbers.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(cmath_module)

}  // namespace pycore::math
