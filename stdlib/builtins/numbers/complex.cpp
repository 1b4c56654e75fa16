#include <cmath>

#include "../formatting/formatting.h"
#include "numbers.h"

namespace pycore::builtins {
namespace {

ComplexValue parts_of(Value number) { return {number.as<Complex>().real, number.as<Complex>().imag}; }

// A float, or a lone sign or nothing before a j. Gives false if there is neither.
bool read_part(std::string_view& text, double& part) {
    if (size_t length = read_float(text, part)) {
        text.remove_prefix(length);
        return true;
    }
    part = text.starts_with('-') ? -1 : 1;
    text.remove_prefix(text.starts_with('-') || text.starts_with('+'));
    return text == "j" || text == "J";
}

std::optional<ComplexValue> parse_parts(std::string_view text) {
    text = trim_ascii_space(text);
    if (text.starts_with('(') && text.ends_with(')'))
        text = trim_ascii_space(text.substr(1, text.size() - 2));
    double first = 0, second = 0;
    if (!read_part(text, first))
        return std::nullopt;
    if (text.empty())
        return ComplexValue{first, 0};
    if (text == "j" || text == "J")
        return ComplexValue{0, first};
    if ((text[0] == '+' || text[0] == '-') && read_part(text, second) && (text == "j" || text == "J"))
        return ComplexValue{first, second};
    return std::nullopt;
}

Result<ComplexValue> parse_complex(Thread& thread, Value source) {
    NumberText text;
    TRY(text.read(thread, source));
    if (std::optional<ComplexValue> number = parse_parts(text.view()))
        return *number;
    std::string plain{text.view()};
    if (!remove_digit_separators(plain))
        return thread.raise(Exc::ValueError, "could not convert string to complex: {}", Repr{source});
    if (std::optional<ComplexValue> number = parse_parts(plain))
        return *number;
    return thread.raise(Exc::ValueError, "complex() arg is a malformed string");
}

Result<ComplexValue> argument_parts(Thread& thread, Value argument) {
    return argument.is<Complex>() ? parts_of(argument) : ComplexValue{TRY(call_float_method(thread, argument)), 0};
}

// real + imag * 1j, adding no part that is absent, so that signed zeros are kept.
Result<ComplexValue> combine_arguments(Thread& thread, Value given_real, Value imag) {
    if (given_real.is<Str>()) {
        if (imag)
            return thread.raise(Exc::TypeError, "complex() can't take second arg if first is a string");
        return parse_complex(thread, given_real);
    }
    if (imag.is<Str>())
        return thread.raise(Exc::TypeError, "complex() second arg can't be a string");
    Owned converted = given_real.is_object() ? TRY(call_complex_method(thread, given_real)) : Owned{};
    Value real = converted ? converted.get() : given_real;
    if (!real.is<Complex>() && !is_real_number(thread, real))
        return thread.raise(Exc::TypeError, "complex() first argument must be a string or a number, not '{}'",
                            TypeName{real});
    if (imag && !imag.is<Complex>() && !is_real_number(thread, imag))
        return thread.raise(Exc::TypeError, "complex() second argument must be a number, not '{}'", TypeName{imag});
    ComplexValue first = TRY(argument_parts(thread, real));
    if (!imag)
        return first;
    ComplexValue second = TRY(argument_parts(thread, imag));
    return ComplexValue{imag.is<Complex>() ? first.real - second.imag : first.real,
                        real.is<Complex>() ? second.real + first.imag : second.real};
}

Result<Owned> complex_new(Thread& thread, Type& type, Value real, Value imag) {
    if (real.is_exact<Complex>() && !imag && &type == &thread.type(Kind::Complex))
        return real;
    ComplexValue number = TRY(combine_arguments(thread, real, imag));
    return make_as<Complex>(thread, type, number.real, number.imag);
}

bool is_operand(Value value) { return value.is<Complex>() || is_float(value) || is_int(value); }

Result<ComplexValue> operand_parts(Thread& thread, Value operand) {
    if (operand.is<Complex>())
        return parts_of(operand);
    return ComplexValue{is_float(operand) ? float_value(operand) : TRY(int_to_double(thread, operand)), 0};
}

Result<Owned> operate(Thread& thread, BinaryOp op, Value left, Value right) {
    if (!is_operand(left) || !is_operand(right))
        return NotImplemented;
    ComplexValue first = TRY(operand_parts(thread, left));
    return complex_binary(thread, op, first, TRY(operand_parts(thread, right)));
}

template <BinaryOp Op>
struct ComplexOperator {
    static Result<Owned> apply(Thread& thread, Value left, Value right) { return operate(thread, Op, left, right); }
};

Result<Owned> compare_complex(Thread& thread, Value self, Value other, CompareOp op) {
    if ((op != CompareOp::Equal && op != CompareOp::NotEqual) || !is_operand(other))
        return NotImplemented;
    ComplexValue number = parts_of(self);
    bool equal = false;
    if (is_int(other)) {
        equal = number.imag == 0 && !std::isnan(number.real) && compare_int_with_float(other, number.real) == 0;
    } else {
        ComplexValue compared = TRY(operand_parts(thread, other));
        equal = number.real == compared.real && number.imag == compared.imag;
    }
    return Value::boolean(equal == (op == CompareOp::Equal));
}

Result<Hash> hash_complex(Thread&, Value self) {
    constexpr uint64_t imaginary_factor = 1000003;
    auto hash_part = [self](double part) -> uint64_t {
        return std::isnan(part) ? hash_identity(self) : hash_float(part);
    };
    ComplexValue number = parts_of(self);
    auto combined = static_cast<Hash>(hash_part(number.real) + imaginary_factor * hash_part(number.imag));
    return combined == -1 ? -2 : combined;
}

Result<Ref<Str>> complex_repr(Thread& thread, Value self) {
    ComplexValue number = parts_of(self);
    bool shows_real = number.real != 0 || std::signbit(number.real);
    std::string text;
    if (shows_real) {
        append_float(text += '(', number.real, {});
        if (std::isnan(number.imag) || !std::signbit(number.imag))
            text += '+';
    }
    append_float(text, number.imag, {});
    return Str::from(thread, text += shows_real ? "j)" : "j");
}

Result<Owned> magnitude(Thread& thread, Value self) {
    ComplexValue number = parts_of(self);
    double length = std::hypot(number.real, number.imag);
    if (std::isinf(length) && std::isfinite(number.real) && std::isfinite(number.imag))
        return thread.raise(Exc::OverflowError, "absolute value too large");
    return make_float(thread, length);
}

Result<Owned> exact_copy(Thread& thread, Value self) {
    return self.is_exact<Complex>() ? Owned{self} : make_complex(thread, parts_of(self));
}

void fill_complex_slots(Slots& slots) {
    using enum BinaryOp;
    set_operators<ComplexOperator, Add, Subtract, Multiply, TrueDivide, Power>(slots);
    slots.power_modulo = [](Thread& thread, Value base, Value exponent, Value modulus) -> Result<Owned> {
        if (!modulus.is_none() && is_operand(base) && is_operand(exponent))
            return thread.raise(Exc::ValueError, "complex modulo");
        return operate(thread, Power, base, exponent);
    };
    slots.unary[UnaryOp::Negative] = [](Thread& thread, Value self) -> Result<Owned> {
        return make_complex(thread, {-parts_of(self).real, -parts_of(self).imag});
    };
    slots.unary[UnaryOp::Positive] = exact_copy;
    slots.unary[UnaryOp::Absolute] = magnitude;
    slots.repr = complex_repr;
    slots.hash = hash_complex;
    slots.truth = [](Thread&, Value self) -> Result<bool> {
        return parts_of(self).real != 0 || parts_of(self).imag != 0;
    };
    slots.compare = compare_complex;
    slots.construct = [](Thread& thread, Type& type, Args args) -> Result<Owned> {
        if (args.count == 0 || args.count > 2 || args.names)
            return Owned{};
        return complex_new(thread, type, args[0], args.count == 2 ? args[1] : Value{});
    };
}

Owned conjugate(Thread& thread, const Complex& self) { return make_complex(thread, {self.real, -self.imag}); }
Ref<Tuple> new_arguments(Thread& thread, const Complex& self) { return pack(thread, self.real, self.imag); }

constexpr MethodDef complex_methods[] = {
    method<"__new__(cls, /, real=0, imag=<unset>)", complex_new>("Makes a complex number from its parts or from text."),
    method<"conjugate(self, /)", conjugate>("Gives the number with its imaginary part negated."),
    method<"__complex__(self, /)", exact_copy>("Gives the number as an exact complex."),
    method<"__format__(self, format_spec, /)", format_complex>("Formats the number as the specification says."),
    method<"__getnewargs__(self, /)", new_arguments>("Gives the arguments that would make a copy."),
};

constexpr PropertyDef complex_properties[] = {
    field<&Complex::real>("real", "The real part."),
    field<&Complex::imag>("imag", "The imaginary part."),
};

}  // namespace

constinit const TypeSpec complex_spec{
    .name = "complex",
    .doc = "complex(real=0, imag=0)\n--\n\nA complex number, made from its two parts or from text.",
    .flags = Subclassable,
    .methods = complex_methods,
    .properties = complex_properties,
    .slots = fill_complex_slots,
};

}  // namespace pycore::builtins
