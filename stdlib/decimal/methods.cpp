// The named operations, most of which are methods of both Decimal and Context.
#include <algorithm>

#include "decimal.h"
#include "pycore/type_methods.h"

namespace pycore::decimal {
namespace {

// X(name, libmpdec's function, doc)
// clang-format off
#define UNARY_OPERATIONS(X) \
    X("exp", mpd_qexp, "Gives e to the power of the number.") \
    X("ln", mpd_qln, "Gives the natural logarithm.") \
    X("log10", mpd_qlog10, "Gives the logarithm to base ten.") \
    X("logb", mpd_qlogb, "Gives the exponent of the leading digit, as a Decimal.") \
    X("logical_invert", mpd_qinvert, "Swaps the ones and zeros among the digits.") \
    X("next_minus", mpd_qnext_minus, "Gives the nearest smaller number that the context can hold.") \
    X("next_plus", mpd_qnext_plus, "Gives the nearest larger number that the context can hold.") \
    X("normalize", mpd_qreduce, "Rounds, and removes trailing zeros.") \
    X("sqrt", mpd_qsqrt, "Gives the square root.")
#define BINARY_OPERATIONS(X) \
    X("compare", ignoring_result<mpd_qcompare>, "Gives -1, 0, 1 or NaN, as a Decimal.") \
    X("compare_signal", ignoring_result<mpd_qcompare_signal>, "As compare(), but every NaN signals.") \
    X("compare_total", totally<mpd_compare_total>, "Compares representations, in an order that covers NaNs.") \
    X("compare_total_mag", totally<mpd_compare_total_mag>, "As compare_total(), ignoring signs.") \
    X("copy_sign", copy_sign, "Gives the first number with the sign of the second.") \
    X("logical_and", mpd_qand, "Combines digits that are ones and zeros by `and`.") \
    X("logical_or", mpd_qor, "Combines digits that are ones and zeros by `or`.") \
    X("logical_xor", mpd_qxor, "Combines digits that are ones and zeros by exclusive or.") \
    X("max", mpd_qmax, "Gives the larger, rounded. A quiet NaN loses to a number.") \
    X("max_mag", mpd_qmax_mag, "As max(), comparing magnitudes.") \
    X("min", mpd_qmin, "Gives the smaller, rounded. A quiet NaN loses to a number.") \
    X("min_mag", mpd_qmin_mag, "As min(), comparing magnitudes.") \
    X("next_toward", mpd_qnext_toward, "Gives the first number's neighbour on the side of the second.") \
    X("remainder_near", mpd_qrem_near, "Gives the remainder that is nearest to zero.") \
    X("rotate", mpd_qrotate, "Rotates the first number's digits to the left by the second.") \
    X("scaleb", mpd_qscaleb, "Adds the second number to the exponent of the first.") \
    X("shift", mpd_qshift, "Shifts the first number's digits to the left by the second.")
#define TESTS(X) \
    X("is_finite", mpd_isfinite, "Says whether it is neither infinite nor a NaN.") \
    X("is_infinite", mpd_isinfinite, "Says whether it is an infinity.") \
    X("is_nan", mpd_isnan, "Says whether it is a NaN of either kind.") \
    X("is_qnan", mpd_isqnan, "Says whether it is a quiet NaN.") \
    X("is_snan", mpd_issnan, "Says whether it is a signalling NaN.") \
    X("is_signed", mpd_issigned, "Says whether it has a minus sign.") \
    X("is_zero", mpd_iszero, "Says whether it is a zero.")
#define QUESTIONS(X) \
    X("is_normal", in_limits<mpd_isnormal>, "Says whether it is finite, not zero and not subnormal.") \
    X("is_subnormal", in_limits<mpd_issubnormal>, "Says whether its leading digit lies below Emin.") \
    X("number_class", number_class, "Names its class, such as '+Normal'.") \
    X("to_eng_string", to_string<true>, "Gives it as text, with any exponent a multiple of three.")
// clang-format on

// These give libmpdec's other functions the form of an operation.
template <auto Function>
void ignoring_result(mpd_t* result, const mpd_t* a, const mpd_t* b, const mpd_context_t* limits, uint32_t* status) {
    Function(result, a, b, limits, status);
}
template <auto Function>
void totally(mpd_t* result, const mpd_t* a, const mpd_t* b, const mpd_context_t*, uint32_t*) {
    Function(result, a, b);
}
template <auto Function>
void unrounded(mpd_t* result, const mpd_t* a, const mpd_context_t*, uint32_t* status) {
    Function(result, a, status);
}
void copy_sign(mpd_t* result, const mpd_t* a, const mpd_t* b, const mpd_context_t*, uint32_t* status) {
    mpd_qcopy_sign(result, a, b, status);
}

template <auto Function>
Result<Owned> in_limits(Thread&, const mpd_t& number, Context& context) {
    return Value::boolean(Function(&number, &context.limits));
}
Result<Owned> number_class(Thread& thread, const mpd_t& number, Context& context) {
    return Str::from(thread, mpd_class(&number, &context.limits));
}
template <bool IsEngineering>
Result<Owned> to_string(Thread& thread, const mpd_t& number, Context& context) {
    return to_text(thread, number, context.capitals, IsEngineering);
}

template <UnaryOperation Operation>
Result<Owned> context_unary(Thread& thread, Context& self, Value x) {
    return compute(thread, self, Operation, x);
}
template <BinaryOperation Operation>
Result<Owned> context_binary(Thread& thread, Context& self, Value x, Value y) {
    return compute(thread, self, Operation, x, y);
}
template <auto Test>
Result<bool> context_test(Thread& thread, Value, Value x) {
    return Test(&TRY(to_decimal(thread, x))->number) != 0;
}
template <auto Question>
Result<Owned> context_question(Thread& thread, Context& self, Value x) {
    return Question(thread, TRY(to_decimal(thread, x))->number, self);
}
Result<Owned> context_fma(Thread& thread, Context& self, Value x, Value y, Value z) {
    return compute(thread, self, mpd_qfma, x, y, z);
}
Result<bool> context_same_quantum(Thread& thread, Value, Value x, Value y) {
    Ref<Decimal> first = TRY(to_decimal(thread, x));
    return mpd_same_quantum(&first->number, &TRY(to_decimal(thread, y))->number) != 0;
}
Result<Owned> context_canonical(Thread& thread, Value, Value x) {
    if (!x.is<Decimal>())
        return thread.raise(Exc::TypeError, "argument must be a Decimal");
    return x;
}
Result<bool> context_is_canonical(Thread& thread, Value self, Value x) {
    TRY(context_canonical(thread, self, x));
    return true;
}
Result<Ref<Decimal>> copy_decimal(Thread& thread, Value, Value x) { return to_decimal(thread, x); }
Result<Ref<Decimal>> radix(Thread& thread, Value) { return to_decimal(thread, Value::small_int(10)); }

#define CONTEXT_UNARY(name, operation, doc) method<name "(self, x, /)", context_unary<operation>>(doc),
#define CONTEXT_BINARY(name, operation, doc) method<name "(self, x, y, /)", context_binary<operation>>(doc),
#define CONTEXT_TEST(name, test, doc) method<name "(self, x, /)", context_test<test>>(doc),
#define CONTEXT_QUESTION(name, question, doc) method<name "(self, x, /)", context_question<question>>(doc),

// clang-format off
constexpr MethodDef context_operations[] = {
    UNARY_OPERATIONS(CONTEXT_UNARY)
    BINARY_OPERATIONS(CONTEXT_BINARY)
    TESTS(CONTEXT_TEST)
    QUESTIONS(CONTEXT_QUESTION)
    CONTEXT_UNARY("abs", mpd_qabs, "Gives the magnitude, rounded.")
    CONTEXT_UNARY("minus", mpd_qminus, "Gives -x, rounded.")
    CONTEXT_UNARY("plus", mpd_qplus, "Gives x, rounded.")
    CONTEXT_UNARY("copy_abs", unrounded<mpd_qcopy_abs>, "Gives the magnitude, with no rounding.")
    CONTEXT_UNARY("copy_negate", unrounded<mpd_qcopy_negate>, "Flips the sign, with no rounding.")
    CONTEXT_UNARY("to_integral", mpd_qround_to_int, "Rounds to a whole number, with no signal.")
    CONTEXT_UNARY("to_integral_value", mpd_qround_to_int, "Rounds to a whole number, with no signal.")
    CONTEXT_UNARY("to_integral_exact", mpd_qround_to_intx, "Rounds to a whole number, and signals if that is inexact.")
    CONTEXT_BINARY("add", mpd_qadd, "Gives x + y.")
    CONTEXT_BINARY("subtract", mpd_qsub, "Gives x - y.")
    CONTEXT_BINARY("multiply", mpd_qmul, "Gives x * y.")
    CONTEXT_BINARY("divide", mpd_qdiv, "Gives x / y.")
    CONTEXT_BINARY("divide_int", mpd_qdivint, "Gives x // y.")
    CONTEXT_BINARY("remainder", mpd_qrem, "Gives x % y.")
    CONTEXT_BINARY("quantize", mpd_qquantize, "Rounds x to the exponent of y.")
    CONTEXT_QUESTION("to_sci_string", to_string<false>, "Gives it as text.")
    method<"divmod(self, x, y, /)", divide_with_remainder>("Gives x // y and x % y."),
    method<"power(self, /, a, b, modulo=None)", raise_to_power>("Gives a ** b, or exactly a ** b % modulo."),
    method<"fma(self, x, y, z, /)", context_fma>("Gives x * y + z, with one rounding."),
    method<"same_quantum(self, x, y, /)", context_same_quantum>("Says whether the exponents are equal."),
    method<"canonical(self, x, /)", context_canonical>("Gives x."),
    method<"is_canonical(self, x, /)", context_is_canonical>("Gives True for any Decimal."),
    method<"copy_decimal(self, x, /)", copy_decimal>("Gives x as a Decimal."),
    method<"radix(self, /)", radix>("Gives ten."),
};
// clang-format on

template <UnaryOperation Operation>
Result<Owned> decimal_unary(Thread& thread, Value self, const ChosenContext& context) {
    return compute(thread, *context, Operation, self);
}
template <BinaryOperation Operation>
Result<Owned> decimal_binary(Thread& thread, Value self, Value other, const ChosenContext& context) {
    return compute(thread, *context, Operation, self, other);
}
template <auto Test>
bool decimal_test(Thread&, Decimal& self) {
    return Test(&self.number) != 0;
}
template <auto Question>
Result<Owned> decimal_question(Thread& thread, Decimal& self, const ChosenContext& context) {
    return Question(thread, self.number, *context);
}
template <auto Function>
Result<Owned> decimal_copy(Thread& thread, Value self) {
    return compute(thread, *TRY(current_context(thread)), unrounded<Function>, self);
}

Result<int> chosen_rounding(Thread& thread, Value name, const Context& context) {
    return name.is_none() ? context.limits.round : rounding_mode(thread, name);
}

template <UnaryOperation Operation>
Result<Ref<Decimal>> to_integral(Thread& thread, Decimal& self, Value rounding, const ChosenContext& context) {
    mpd_context_t limits = context->limits;
    limits.round = TRY(chosen_rounding(thread, rounding, *context));
    Ref<Decimal> result = new_decimal(thread);
    uint32_t status = 0;
    Operation(&result->number, &self.number, &limits, &status);
    TRY(context->signal(thread, status));
    return result;
}

Result<Owned> decimal_quantize(Thread& thread, Decimal& self, Value pattern, Value rounding,
                               const ChosenContext& context) {
    int mode = TRY(chosen_rounding(thread, rounding, *context));
    Operand storage;
    return quantize(thread, *context, self.number, *TRY(storage.read(thread, pattern)), mode);
}

Result<Owned> decimal_round(Thread& thread, Decimal& self, Value places) {
    if (!places)
        return round_to_int(thread, self.number, MPD_ROUND_HALF_EVEN);
    if (!is_int(places))
        return thread.raise(Exc::TypeError, "optional arg must be an integer");
    // Anything beyond this is as invalid, and cannot overflow a difference of exponents.
    constexpr int64_t farthest = -MPD_MIN_ETINY + 1;
    Number pattern;
    pattern.set_word(false, 1, -std::clamp(TRY(to_ssize(thread, places)), -farthest, farthest));
    Context& context = *TRY(current_context(thread));
    return quantize(thread, context, self.number, pattern, context.limits.round);
}

template <int Rounding>
Result<Owned> decimal_to_int(Thread& thread, Decimal& self) {
    return round_to_int(thread, self.number, Rounding);
}
Result<Owned> decimal_fma(Thread& thread, Value self, Value other, Value third, const ChosenContext& context) {
    return compute(thread, *context, mpd_qfma, self, other, third);
}
Result<bool> same_quantum(Thread& thread, Value self, Value other, const ChosenContext& context) {
    return context_same_quantum(thread, context, self, other);
}
Result<Owned> to_complex_number(Thread& thread, Decimal& self) {
    return make<Complex>(thread, TRY(to_real(thread, self)), 0.0);
}
Result<Ref<Tuple>> decimal_reduce(Thread& thread, Value self) {
    return pack(thread, type_of(thread, self), pack(thread, TRY(decimal_str(thread, self))));
}
size_t decimal_size(Thread&, Decimal& self) {
    const Number& number = self.number;
    return self.shape->instance_size + (number.data == number.words ? 0 : number.alloc * sizeof(mpd_uint_t));
}
int64_t adjusted(Thread&, Decimal& self) { return is_special(self.number) ? 0 : mpd_adjexp(&self.number); }
Value itself(Thread&, Value self) { return self; }
Value deep_copy(Thread&, Value self, Value) { return self; }
bool is_canonical(Thread&, Value) { return true; }
Result<Ref<Decimal>> imaginary_part(Thread& thread, Value) { return to_decimal(thread, Value::small_int(0)); }

#define DECIMAL_UNARY(name, operation, doc) method<name "(self, /, context=None)", decimal_unary<operation>>(doc),
#define DECIMAL_BINARY(name, operation, doc) \
    method<name "(self, /, other, context=None)", decimal_binary<operation>>(doc),
#define DECIMAL_TEST(name, test, doc) method<name "(self, /)", decimal_test<test>>(doc),
#define DECIMAL_QUESTION(name, question, doc) method<name "(self, /, context=None)", decimal_question<question>>(doc),

// clang-format off
constexpr MethodDef decimal_methods[] = {
    UNARY_OPERATIONS(DECIMAL_UNARY)
    BINARY_OPERATIONS(DECIMAL_BINARY)
    TESTS(DECIMAL_TEST)
    QUESTIONS(DECIMAL_QUESTION)
    method<"__new__(cls, /, value='0', context=None)", decimal_new>("Converts a number, text or a tuple exactly."),
    class_method<"from_float(cls, f, /)", decimal_from_float>("Converts a float exactly, with no signal."),
    method<"quantize(self, /, exp, rounding=None, context=None)", decimal_quantize>("Rounds to the exponent of exp."),
    method<"to_integral(self, /, rounding=None, context=None)", to_integral<mpd_qround_to_int>>(
        "Rounds to a whole number, with no signal."),
    method<"to_integral_value(self, /, rounding=None, context=None)", to_integral<mpd_qround_to_int>>(
        "Rounds to a whole number, with no signal."),
    method<"to_integral_exact(self, /, rounding=None, context=None)", to_integral<mpd_qround_to_intx>>(
        "Rounds to a whole number, and signals if that is inexact."),
    method<"fma(self, /, other, third, context=None)", decimal_fma>("Gives self * other + third, with one rounding."),
    method<"same_quantum(self, /, other, context=None)", same_quantum>("Says whether the exponents are equal."),
    method<"copy_abs(self, /)", decimal_copy<mpd_qcopy_abs>>("Gives the magnitude, with no rounding."),
    method<"copy_negate(self, /)", decimal_copy<mpd_qcopy_negate>>("Flips the sign, with no rounding."),
    method<"adjusted(self, /)", adjusted>("Gives the exponent of the leading digit."),
    method<"as_tuple(self, /)", as_tuple>("Gives the sign, the digits and the exponent."),
    method<"as_integer_ratio(self, /)", as_integer_ratio>("Gives a numerator and denominator in lowest terms."),
    method<"canonical(self, /)", itself>("Gives the number itself."),
    method<"conjugate(self, /)", itself>("Gives the number itself."),
    method<"is_canonical(self, /)", is_canonical>("Gives True."),
    method<"radix(self, /)", radix>("Gives ten."),
    method<"__format__(self, format_spec, override=<unset>, /)", decimal_format>("Formats the number."),
    method<"__round__(self, ndigits=<unset>, /)", decimal_round>("Rounds to an int, or to that many places."),
    method<"__ceil__(self, /)", decimal_to_int<MPD_ROUND_CEILING>>("Rounds up to an int."),
    method<"__floor__(self, /)", decimal_to_int<MPD_ROUND_FLOOR>>("Rounds down to an int."),
    method<"__trunc__(self, /)", decimal_to_int<MPD_ROUND_DOWN>>("Rounds towards zero, to an int."),
    method<"__complex__(self, /)", to_complex_number>("Converts to a complex number."),
    method<"__copy__(self, /)", itself>("Gives the number itself."),
    method<"__deepcopy__(self, memo, /)", deep_copy>("Gives the number itself."),
    method<"__reduce__(self, /)", decimal_reduce>("Says how to pickle the number."),
    method<"__sizeof__(self, /)", decimal_size>("Gives the bytes that it takes."),
};
// clang-format on

constexpr PropertyDef decimal_properties[] = {property<itself>("real"), property<imaginary_part>("imag")};

}  // namespace

constinit const TypeSpec Decimal::spec{.name = "decimal.Decimal",
                                       .doc = "A decimal floating-point number, of any precision.",
                                       .layout = &layout_of<Decimal>,
                                       .flags = Subclassable,
                                       .methods = decimal_methods,
                                       .properties = decimal_properties,
                                       .slots = decimal_slots};

Result<void> add_context_operations(Thread& thread, Type& type) {
    return add_methods(thread, type, context_operations);
}

}  // namespace pycore::decimal
