// float and complex: their text of twelve digits, classic division, coercion and rounding.
#include <cmath>

#include "builtin.h"
#include "pycore/arithmetic.h"

namespace pycore::python2 {
namespace {

using enum BinaryOp;

constexpr int str_digits = 12;

struct Inherited {
    const MethodDef* round;
    const MethodDef* format_float;
    const MethodDef* format_complex;
    const MethodDef* make_complex;
};

Result<Ref<Str>> float_str(Thread& thread, Value self) {
    std::string text;
    append_float(text, float_value(self), {.notation = 'g', .precision = str_digits, .marks_whole = true});
    return Str::from(thread, text);
}

Result<Ref<Str>> complex_str(Thread& thread, Value self) {
    const auto& number = self.as<Complex>();
    std::string real, imag;
    append_float(imag, number.imag, {.notation = 'g', .precision = str_digits});
    if (number.real == 0 && !std::signbit(number.real))
        return Str::from(thread, imag + 'j');
    append_float(real, number.real, {.notation = 'g', .precision = str_digits});
    return format_str(thread, "({}{}{}j)", real, imag[0] == '-' ? "" : "+", imag);
}

// With neither a precision nor a type, a specification gives as many digits as str() does.
template <const MethodDef* Inherited::* Format>
Result<Owned> format_number(Thread& thread, Value self, Str& given) {
    if (given.length() == 0)
        return to_str(thread, self);
    std::string text = TRY(coerce_to_str(thread, given))->utf8();
    bool has_fill = text.size() > 1 && std::string_view{"<>=^"}.find(text[1]) != text.npos;
    bool has_type = std::isalpha(static_cast<uint8_t>(text.back())) || text.back() == '%';
    if (!has_type && text.find('.', has_fill) == text.npos)
        text += '.' + std::to_string(str_digits);
    return call_definition(thread, *(thread.state<Inherited>().*Format), self, Str::from(thread, text));
}

Result<double> parse_float(Thread& thread, std::string_view text) {
    std::string_view trimmed = trim_ascii_space(text);
    double number = 0;
    size_t length = read_float(trimmed, number);
    if (length != 0 && length == trimmed.size())
        return number;
    text.remove_prefix(trimmed.empty() ? text.size() : trimmed.data() - text.data());
    return thread.raise(Exc::ValueError,
                        length == 0 ? "could not convert string to float: {}" : "invalid literal for float(): {}",
                        text.substr(0, text.find('\0')));
}

Result<double> float_of(Thread& thread, Value source) {
    if (source.is_small_float())
        return source.as_small_float();
    if (source.is_small_int())
        return static_cast<double>(source.as_small_int());
    if (source.is_exact<Str>())
        return parse_float(thread, source.as<Str>().bytes());
    if (type_of(thread, source).slots.to_float)
        return call_float_method(thread, source);
    if (source.is<Complex>())
        return thread.raise(Exc::TypeError, "can't convert complex to float");
    if (std::optional<std::string> text = TRY(number_text(thread, source)))
        return parse_float(thread, *text);
    return thread.raise(Exc::TypeError, "float() argument must be a string or a number");
}

Result<Owned> float_new(Thread& thread, Type& cls, Value source) {
    if (cls.has(IsClass))
        return make_as<Float>(thread, cls, TRY(float_of(thread, source)));
    return is_exact_float(source) ? Owned{source} : make_float(thread, TRY(float_of(thread, source)));
}

Result<Owned> float_to_long(Thread& thread, double self) {
    return as_wide_int(thread, TRY(int_from_double(thread, self)));
}

Result<Owned> coerce_float(Thread& thread, Value self, Value other) {
    if (is_int(other))
        return pack(thread, self, TRY(int_to_double(thread, other)));
    return is_float(other) ? Owned{pack(thread, self, other)} : Owned{NotImplemented};
}

constexpr MethodDef float_methods[] = {
    method<"__new__(cls, /, x=0)", float_new>("Makes a float from a number or from text."),
    method<"__coerce__(self, other, /)", coerce_float>("Gives both numbers as floats."),
    method<"__long__(self, /)", float_to_long>("Gives long(self)."),
    method<"__format__(self, format_spec, /)", format_number<&Inherited::format_float>>(
        "Formats the number as the specification says."),
};

constinit const TypeSpec float_changes{
    .methods = float_methods, .slots = [](Slots& slots) {
        slots.str = float_str;
        slots.set_both(ClassicDivide, Thread::current().type(Kind::Float).slots.binary[TrueDivide]);
        slots.construct = [](Thread& thread, Type& cls, Args args) -> Result<Owned> {
            return args.count == 1 && !args.names ? float_new(thread, cls, args[0]) : Owned{};
        };
    }};

bool is_complex_operand(Value value) { return value.is<Complex>() || is_float(value) || is_int(value); }

// The quotient is the floor of the real part of the true one.
template <BinaryOp Op>
Result<Owned> divide_whole(Thread& thread, Value left, Value right) {
    if (!is_complex_operand(left) || !is_complex_operand(right))
        return NotImplemented;
    ComplexValue dividend = TRY(to_complex(thread, left));
    ComplexValue divisor = TRY(to_complex(thread, right));
    TRY(warn(thread, Exc::DeprecationWarning, "complex divmod(), // and % are deprecated"));
    if (divisor.real == 0 && divisor.imag == 0)
        return thread.raise(Exc::ZeroDivisionError, Op == Modulo ? "complex remainder" : "complex divmod()");
    double whole = std::floor(TRY(complex_binary(thread, TrueDivide, dividend, divisor)).as<Complex>().real);
    Owned quotient = make_complex(thread, {whole, 0});
    Owned remainder =
        make_complex(thread, {dividend.real - divisor.real * whole, dividend.imag - divisor.imag * whole});
    return Op == DivMod ? Owned{pack(thread, quotient, remainder)} : Op == Modulo ? remainder : quotient;
}

Result<Owned> coerce_complex(Thread& thread, Value self, Value other) {
    if (!is_complex_operand(other))
        return NotImplemented;
    return pack(thread, self,
                other.is<Complex>() ? Owned{other} : make_complex(thread, TRY(to_complex(thread, other))));
}

Result<Owned> complex_new(Thread& thread, Type& cls, Value real, Value imag) {
    if (real.is<Str>() && real.as<Str>().utf8().find('_') != std::string::npos)
        return thread.raise(Exc::ValueError, "complex() arg is a malformed string");
    return call_definition(thread, *thread.state<Inherited>().make_complex, cls, real, imag);
}

template <FixedString Target>
Result<void> refuse_conversion(Thread& thread, Value) {
    return thread.raise(Exc::TypeError, "can't convert complex to {}", Target.view());
}

constexpr MethodDef complex_methods[] = {
    method<"__new__(cls, /, real=0, imag=<unset>)", complex_new>("Makes a complex number from its parts or from text."),
    method<"__coerce__(self, other, /)", coerce_complex>("Gives both numbers as complex ones."),
    method<"__format__(self, format_spec, /)", format_number<&Inherited::format_complex>>(
        "Formats the number as the specification says."),
    method<"__int__(self, /)", refuse_conversion<"int">>("Raises TypeError."),
    method<"__long__(self, /)", refuse_conversion<"long">>("Raises TypeError."),
};

constinit const TypeSpec complex_changes{
    .methods = complex_methods, .slots = [](Slots& slots) {
        slots.str = complex_str;
        slots.set_both(ClassicDivide, Thread::current().type(Kind::Complex).slots.binary[TrueDivide]);
        slots.set_both(FloorDivide, divide_whole<FloorDivide>);
        slots.set_both(Modulo, divide_whole<Modulo>);
        slots.set_both(DivMod, divide_whole<DivMod>);
    }};

// Whether the number lies exactly between two multiples of 10^-digits.
bool is_tie(double number, Index digits) {
    constexpr Index exact_powers_of_five = 22, most_places = 1100;
    if (digits < -exact_powers_of_five || digits > most_places)
        return false;
    double halves = std::ldexp(number, static_cast<int>(digits) + 1);
    return std::fabs(std::fmod(halves, 2)) == 1 && (digits >= 0 || std::fmod(number, std::pow(5, -digits)) == 0);
}

}  // namespace

Result<Owned> round_half_away(Thread& thread, double number, Index digits) {
    if (digits == 0)
        return make_float(thread, std::round(number));
    // The next float out is no tie, and rounds away from zero.
    double beyond = std::nextafter(number, number * HUGE_VAL);
    if (is_tie(number, digits) && std::fabs(beyond - number) < std::pow(10, -digits) / 2)
        number = beyond;
    return call_definition(thread, *thread.state<Inherited>().round, make_float(thread, number),
                           make_int(thread, digits));
}

Result<void> install_floats(Thread& thread) {
    Type& real = thread.type(Kind::Float);
    Type& complex = thread.type(Kind::Complex);
    thread.state<Inherited>() = {&definition_of(thread, real, "__round__"), &definition_of(thread, real, "__format__"),
                                 &definition_of(thread, complex, "__format__"),
                                 &definition_of(thread, complex, "__new__")};
    TRY(amend_type(thread, real, float_changes));
    TRY(remove_names(thread, real, "__ceil__ __floor__ __round__"));
    TRY(amend_type(thread, complex, complex_changes));
    complex.slots.construct = nullptr;
    return remove_names(thread, complex, "__complex__");
}

}  // namespace pycore::python2
