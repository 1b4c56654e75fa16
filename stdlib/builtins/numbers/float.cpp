#include <bit>
#include <cmath>

#include "../formatting/ascii.h"
#include "../formatting/formatting.h"
#include "numbers.h"
#include "pycore/constructors.h"

namespace pycore::builtins {
namespace {

Result<Owned> exact_float_from(Thread& thread, Value source) {
    if (is_exact_float(source))
        return source;
    if (source.is_small_int())
        return make_float(thread, static_cast<double>(source.as_small_int()));
    if (double number;
        source.is_exact<Str>() && source.as<Str>().is_ascii() && float_from_text(source.as<Str>().bytes(), number))
        return make_float(thread, number);
    if (is_real_number(thread, source))
        return make_float(thread, TRY(call_float_method(thread, source)));
    NumberText text;
    if (!TRY(text.read(thread, source)))
        return thread.raise(Exc::TypeError, "float() argument must be a string or a real number, not '{}'",
                            TypeName{source});
    if (double number; float_from_text(text.view(), number))
        return make_float(thread, number);
    return thread.raise(Exc::ValueError, "could not convert string to float: {}", Repr{source});
}

Result<Owned> float_new(Thread& thread, Type& type, Value source, Args rest) {
    // A subclass with its own __init__ may take keywords.
    if (rest.names && !overrides(thread, type, thread.type(Kind::Float), thread.name<"__init__">()))
        return thread.raise(Exc::TypeError, "float() takes no keyword arguments");
    Owned number = TRY(exact_float_from(thread, source));
    if (&type == &thread.type(Kind::Float))
        return number;
    return make_as<Float>(thread, type, float_value(number));
}

Result<double> operand_value(Thread& thread, Value operand) {
    return is_float(operand) ? Result<double>{float_value(operand)} : int_to_double(thread, operand);
}

bool is_operand(Value value) { return is_float(value) || is_int(value); }

Result<Owned> operate(Thread& thread, BinaryOp op, Value left, Value right) {
    if (!is_operand(left) || !is_operand(right))
        return NotImplemented;
    double first = TRY(operand_value(thread, left));
    return float_binary(thread, op, first, TRY(operand_value(thread, right)));
}

template <BinaryOp Op>
struct FloatOperator {
    static Result<Owned> apply(Thread& thread, Value left, Value right) { return operate(thread, Op, left, right); }
};

Result<Owned> compare_float(Thread&, Value self, Value other, CompareOp op) {
    double number = float_value(self);
    if (is_float(other))
        return Value::boolean(holds(op, number, float_value(other)));
    if (!is_int(other))
        return NotImplemented;
    if (std::isnan(number))
        return Value::boolean(op == CompareOp::NotEqual);
    return Value::boolean(holds(op, 0, compare_int_with_float(other, number)));
}

Result<Owned> exact_copy(Thread& thread, Value self) {
    return is_exact_float(self) ? Owned{self} : make_float(thread, float_value(self));
}
Result<Owned> truncate(Thread& thread, Value self) { return int_from_double(thread, float_value(self)); }
Result<Owned> round_down(Thread& thread, double self) { return int_from_double(thread, std::floor(self)); }
Result<Owned> round_up(Thread& thread, double self) { return int_from_double(thread, std::ceil(self)); }

void fill_float_slots(Slots& slots) {
    using enum BinaryOp;
    set_operators<FloatOperator, Add, Subtract, Multiply, TrueDivide, FloorDivide, Modulo, Power, DivMod>(slots);
    slots.power_modulo = [](Thread& thread, Value base, Value exponent, Value modulus) -> Result<Owned> {
        if (!modulus.is_none())
            return thread.raise(Exc::TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
        return operate(thread, Power, base, exponent);
    };
    slots.unary[UnaryOp::Negative] = [](Thread& thread, Value self) -> Result<Owned> {
        return make_float(thread, -float_value(self));
    };
    slots.unary[UnaryOp::Absolute] = [](Thread& thread, Value self) -> Result<Owned> {
        return make_float(thread, std::fabs(float_value(self)));
    };
    slots.unary[UnaryOp::Positive] = slots.to_float = exact_copy;
    slots.to_int = truncate;
    slots.repr = [](Thread& thread, Value self) { return ascii_str(thread, float_repr(float_value(self))); };
    slots.hash = [](Thread&, Value self) -> Result<Hash> {
        return std::isnan(float_value(self)) ? hash_identity(self) : hash_float(float_value(self));
    };
    slots.truth = [](Thread&, Value self) -> Result<bool> { return float_value(self) != 0; };
    slots.compare = compare_float;
    slots.construct = [](Thread& thread, Type&, Args args) -> Result<Owned> {
        if (args.count > 1 && !args.names)
            return thread.raise(Exc::TypeError, "float expected at most 1 argument, got {}", args.count);
        return args.count == 1 && !args.names ? exact_float_from(thread, args[0]) : Result<Owned>{Owned{}};
    };
}

// Ties go to even. The library's function is a call on processors that lack the instruction.
double nearest_whole(double number) {
    constexpr double no_fraction = 0x1p52;
    double magnitude = std::fabs(number);
    return magnitude < no_fraction ? std::copysign(magnitude + no_fraction - no_fraction, number) : number;
}

double round_to_places(double number, int places) {
    constexpr int exact_powers_of_ten = 22;
    if (places <= exact_powers_of_ten) {
        double scale = 1;
        for (int count = 0; count < places; ++count)
            scale *= 10;
        // The product is rounded, but unless it lands on a tie it stays on the same side of one.
        double scaled = number * scale, whole = nearest_whole(scaled);
        if (std::fabs(scaled) < 0x1p51 && std::fabs(scaled - whole) != 0.5)
            return whole / scale;
    }
    std::string text;
    append_float(text, number, {.notation = 'f', .precision = places});
    read_float(text, number);
    return number;
}

Result<double> round_to_power_of_ten(Thread& thread, double number, Index power) {
    // Counting in halves lets an odd count stand for any fraction.
    double magnitude = std::fabs(number);
    Value one = Value::small_int(1);
    Owned halves = TRY(int_binary(thread, BinaryOp::ShiftLeft, TRY(int_from_double(thread, magnitude)), one));
    halves = TRY(int_binary(thread, BinaryOp::Or, halves, Value::small_int(magnitude != std::floor(magnitude))));
    Owned unit = TRY(int_binary(thread, BinaryOp::Power, Value::small_int(10), Value::small_int(power)));
    halves = TRY(round_to_multiple(thread, halves, TRY(int_binary(thread, BinaryOp::ShiftLeft, unit, one))));
    Result<double> rounded = int_to_double(thread, TRY(int_binary(thread, BinaryOp::ShiftRight, halves, one)));
    if (rounded.failed() && thread.catch_exception(Exc::OverflowError))
        return thread.raise(Exc::OverflowError, "rounded value too large to represent");
    return std::copysign(TRY(std::move(rounded)), number);
}

Result<Ref<Tuple>> as_integer_ratio(Thread& thread, double self) {
    constexpr int significand_bits = 53;
    if (std::isinf(self))
        return thread.raise(Exc::OverflowError, "cannot convert Infinity to integer ratio");
    if (std::isnan(self))
        return thread.raise(Exc::ValueError, "cannot convert NaN to integer ratio");
    if (self == std::floor(self))
        return pack(thread, TRY(int_from_double(thread, self)), 1);
    int exponent = 0;
    auto significand = static_cast<int64_t>(std::ldexp(std::frexp(self, &exponent), significand_bits));
    int common = std::countr_zero(static_cast<uint64_t>(significand));
    Value shift = Value::small_int(significand_bits - exponent - common);
    return pack(thread, significand >> common,
                TRY(int_binary(thread, BinaryOp::ShiftLeft, Value::small_int(1), shift)));
}

Result<Owned> from_hex(Thread& thread, Type& type, Value text) {
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "bad argument type for built-in operation");
    Owned number = make_float(thread, TRY(float_from_hex(thread, text.as<Str>())));
    if (&type == &thread.type(Kind::Float))
        return number;
    return call(thread, type, number);
}

Result<const char*> storage_format(Thread& thread, Type&, const Str& name) {
    if (!name.equals("double") && !name.equals("float"))
        return thread.raise(Exc::ValueError, "__getformat__() argument 1 must be 'double' or 'float'");
    return std::endian::native == std::endian::little ? "IEEE, little-endian" : "IEEE, big-endian";
}

bool is_integer(Thread&, double self) { return std::isfinite(self) && self == std::floor(self); }
Ref<Tuple> new_arguments(Thread& thread, double self) { return pack(thread, self); }
double imaginary_part(Thread&, Value) { return 0; }

constexpr MethodDef float_methods[] = {
    method<"__new__(cls, x=0, /, **kwargs)", float_new>("Makes a float from a number or from text."),
    method<"as_integer_ratio(self, /)", as_integer_ratio>(
        "Gives the exact value as a fraction in lowest terms.\n\n"
        ">>> (0.1).as_integer_ratio()\n(3602879701896397, 36028797018963968)"),
    method<"is_integer(self, /)", is_integer>("Tells whether the number is finite and whole."),
    method<"conjugate(self, /)", exact_copy>("Gives the number, which is its own conjugate."),
    method<"hex(self, /)", float_hex>("Writes the exact value in hexadecimal.\n\n"
                                      ">>> (12.5).hex()\n'0x1.9000000000000p+3'"),
    class_method<"fromhex(cls, string, /)", from_hex>("Reads a float written in hexadecimal.\n\n"
                                                      ">>> float.fromhex('0x1.9p3')\n12.5"),
    class_method<"__getformat__(cls, typestr, /)", storage_format>(
        "Names the way that C stores a 'float' or 'double'."),
    method<"__trunc__(self, /)", truncate>("Gives the nearest int towards zero."),
    method<"__floor__(self, /)", round_down>("Gives the nearest int that is not greater."),
    method<"__ceil__(self, /)", round_up>("Gives the nearest int that is not less."),
    method<"__round__(self, ndigits=None, /)", round_float>("Rounds to an int or to decimal places, ties to even."),
    method<"__format__(self, format_spec, /)", format_float>("Formats the number as the specification says."),
    method<"__getnewargs__(self, /)", new_arguments>("Gives the arguments that would make a copy."),
};

constexpr PropertyDef float_properties[] = {
    property<exact_copy>("real", "The number itself."),
    property<imaginary_part>("imag", "Zero."),
};

}  // namespace

Result<Owned> round_float(Thread& thread, double self, Value given_digits) {
    constexpr Index most_places = 323, highest_power = 308;
    if (given_digits.is_none())
        return int_from_double(thread, nearest_whole(self));
    Index digits = TRY(to_clamped_index(thread, given_digits));
    if (!std::isfinite(self) || digits > most_places)
        return make_float(thread, self);
    if (digits < -highest_power)
        return make_float(thread, 0.0 * self);
    if (digits < 0)
        return make_float(thread, TRY(round_to_power_of_ten(thread, self, -digits)));
    return make_float(thread, round_to_places(self, static_cast<int>(digits)));
}

constinit const TypeSpec float_spec{
    .name = "float",
    .doc = "float(x=0, /)\n--\n\nA double-precision floating-point number, made from a number or from text.",
    .flags = Subclassable | MatchesSelf,
    .methods = float_methods,
    .properties = float_properties,
    .slots = fill_float_slots,
};

}  // namespace pycore::builtins
