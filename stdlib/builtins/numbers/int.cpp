// int and bool.
#include <algorithm>
#include <bit>

#include "../formatting/ascii.h"
#include "../formatting/formatting.h"
#include "numbers.h"

namespace pycore::builtins {
namespace {

constexpr Value zero = Value::small_int(0);
constexpr Value one = Value::small_int(1);

// Empty if the source is not text.
Result<Owned> parse_int(Thread& thread, Value source, int base) {
    constexpr Index longest_shown = 200;
    NumberText text;
    if (!TRY(text.read(thread, source)))
        return Owned{};
    if (Owned number = TRY(int_from_text(thread, text.view(), base)))
        return number;
    Owned shown = source;
    if (!source.is<Str>())
        shown = TRY(Bytes::from(thread, text.view().substr(0, longest_shown)));
    Ref<Str> quoted = TRY(repr(thread, shown));
    quoted = TRY(quoted->substring(thread, 0, std::min(quoted->length(), longest_shown)));
    return thread.raise(Exc::ValueError, "invalid literal for int() with base {}: {}", base, *quoted);
}

Result<Owned> int_from_trunc(Thread& thread, Value trunc) {
    TRY(warn(thread, Exc::DeprecationWarning, "The delegation of int() to __trunc__ is deprecated."));
    Owned whole = TRY(call(thread, trunc));
    if (!has_index(thread, whole))
        return thread.raise(Exc::TypeError, "__trunc__ returned non-Integral (type {})", TypeName{whole});
    return to_exact_int(thread, whole);
}

Result<Owned> int_from_object(Thread& thread, Value source) {
    if (is_exact_int(source))
        return source;
    if (source.is_small_float())
        return int_from_double(thread, source.as_small_float());
    if (source.is_exact<Str>() && source.as<Str>().is_ascii()) {
        if (Owned number = TRY(int_from_text(thread, source.as<Str>().bytes(), 10)))
            return number;
    }
    if (!source.is_exact<Str>()) {
        if (UnarySlot to_int = type_of(thread, source).slots.to_int)
            return check_int_result(thread, "__int__", TRY(to_int(thread, source)));
        if (has_index(thread, source))
            return to_exact_int(thread, source);
        if (Owned trunc = TRY(find_special(thread, source, thread.name<"__trunc__">())))
            return int_from_trunc(thread, trunc);
    }
    if (Owned number = TRY(parse_int(thread, source, 10)))
        return number;
    return thread.raise(Exc::TypeError,
                        "int() argument must be a string, a bytes-like object or a real number, not '{}'",
                        TypeName{source});
}

Result<Owned> exact_int_from(Thread& thread, Value source, Value given_base) {
    if (!given_base)
        return source ? int_from_object(thread, source) : Result<Owned>{zero};
    if (!source)
        return thread.raise(Exc::TypeError, "int() missing string argument");
    Index base = TRY(to_clamped_index(thread, given_base));
    if (base != 0 && (base < 2 || base > 36))
        return thread.raise(Exc::ValueError, "int() base must be >= 2 and <= 36, or 0");
    if (!source.is<Str>() && !source.is<Bytes>() && !source.is<ByteArray>())
        return thread.raise(Exc::TypeError, "int() can't convert non-string with explicit base");
    return parse_int(thread, source, static_cast<int>(base));
}

Result<Owned> int_new(Thread& thread, Type& type, Value source, Value base) {
    return int_as(thread, type, TRY(exact_int_from(thread, source, base)));
}

Result<Owned> construct_int(Thread& thread, Type&, Args args) {
    if (args.names)
        return Owned{};
    if (args.count > 2)
        return thread.raise(Exc::TypeError, "int expected at most 2 arguments, got {}", args.count);
    return exact_int_from(thread, args.count > 0 ? args[0] : Value{}, args.count > 1 ? args[1] : Value{});
}

Result<Ref<Str>> int_repr(Thread& thread, Value self) {
    if (self.is_small_int())
        return ascii_str(thread, Digits{self.as_small_int()});
    return ascii_str(thread, TRY(int_to_text(thread, self)));
}

Result<Owned> exact_copy(Thread& thread, Value self) { return to_exact_int(thread, self); }

template <BinaryOp Op>
struct IntOperator {
    static Result<Owned> apply(Thread& thread, Value left, Value right) {
        if (!is_int(left) || !is_int(right))
            return NotImplemented;
        return int_binary(thread, Op, left.is_bool() ? Value::small_int(left.as_bool()) : left, right);
    }
};

template <BinaryOp Op>
struct BoolOperator {
    static Result<Owned> apply(Thread& thread, Value left, Value right) {
        return is_int(left) && is_int(right) ? int_binary(thread, Op, left, right) : Result<Owned>{NotImplemented};
    }
};

template <UnaryOp Op>
Result<Owned> apply_unary(Thread& thread, Value self) {
    return int_unary(thread, Op, self);
}

void fill_int_slots(Slots& slots) {
    using enum BinaryOp;
    set_operators<IntOperator, Add, Subtract, Multiply, TrueDivide, FloorDivide, Modulo, Power, ShiftLeft, ShiftRight,
                  And, Or, Xor, DivMod>(slots);
    slots.power_modulo = [](Thread& thread, Value base, Value exponent, Value modulus) -> Result<Owned> {
        if (modulus.is_none())
            return IntOperator<Power>::apply(thread, base, exponent);
        if (!is_int(base) || !is_int(exponent) || !is_int(modulus))
            return NotImplemented;
        return int_power_modulo(thread, base, exponent, modulus);
    };
    slots.unary[UnaryOp::Negative] = apply_unary<UnaryOp::Negative>;
    slots.unary[UnaryOp::Positive] = exact_copy;
    slots.unary[UnaryOp::Invert] = apply_unary<UnaryOp::Invert>;
    slots.unary[UnaryOp::Absolute] = apply_unary<UnaryOp::Absolute>;
    slots.to_index = slots.to_int = exact_copy;
    slots.to_float = [](Thread& thread, Value self) -> Result<Owned> {
        return make_float(thread, TRY(int_to_double(thread, self)));
    };
    slots.repr = int_repr;
    slots.hash = [](Thread&, Value self) -> Result<Hash> { return hash_int(self); };
    slots.truth = [](Thread&, Value self) -> Result<bool> { return int_sign(self) != 0; };
    slots.compare = [](Thread&, Value self, Value other, CompareOp op) -> Result<Owned> {
        return is_int(other) ? Value::boolean(holds(op, int_compare(self, other), 0)) : NotImplemented;
    };
    slots.construct = construct_int;
}

uint64_t bit_length(Thread&, Value self) { return IntView{self}.bit_length(); }

uint64_t bit_count(Thread&, Value self) {
    IntView number{self};
    uint64_t count = 0;
    for (size_t at = 0; at < number.size; ++at)
        count += std::popcount(number.limbs[at]);
    return count;
}

Result<bool> is_little_endian(Thread& thread, const Str& order) {
    if (order.equals("little") || order.equals("big"))
        return order.equals("little");
    return thread.raise(Exc::ValueError, "byteorder must be either 'little' or 'big'");
}

Result<Ref<Bytes>> to_bytes(Thread& thread, Value self, Index length, const Str& order, bool is_signed) {
    bool little_endian = TRY(is_little_endian(thread, order));
    if (length < 0)
        return thread.raise(Exc::ValueError, "length argument must be non-negative");
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, length));
    TRY(int_to_bytes(thread, self, {bytes->data(), static_cast<size_t>(length)}, little_endian, is_signed));
    return bytes;
}

Result<Owned> from_bytes(Thread& thread, Type& type, Value source, const Str& order, bool is_signed) {
    bool little_endian = TRY(is_little_endian(thread, order));
    Owned bytes = source;
    if (!source.is_exact<Bytes>()) {
        // bytes() would take a str or a count, which are errors here.
        bool converts =
            type_of(thread, source).lookup(thread, thread.name<"__bytes__">()) || has_buffer(thread, source);
        if (!converts && (source.is<Str>() || !is_iterable(thread, source)))
            return thread.raise(Exc::TypeError, "cannot convert '{}' object to bytes", TypeName{source});
        bytes = TRY(call(thread, thread.type(Kind::Bytes), source));
    }
    Owned number = TRY(int_from_bytes(thread, bytes.as<Bytes>().view(), little_endian, is_signed));
    if (&type == &thread.type(Kind::Int))
        return number;
    return call(thread, type, number);
}

Result<Owned> round_int(Thread& thread, Value self, Value given_digits) {
    Owned digits = given_digits.is_none() ? Owned{zero} : TRY(to_exact_int(thread, given_digits));
    if (int_sign(digits) >= 0)
        return exact_copy(thread, self);
    digits = TRY(int_unary(thread, UnaryOp::Negative, digits));
    if (int_compare(digits, make_int(thread, int_bit_length(self))) > 0)
        return zero;
    return round_to_multiple(thread, self, TRY(int_binary(thread, BinaryOp::Power, Value::small_int(10), digits)));
}

Result<Ref<Tuple>> as_integer_ratio(Thread& thread, Value self) {
    return pack(thread, TRY(exact_copy(thread, self)), 1);
}
Result<Ref<Tuple>> new_arguments(Thread& thread, Value self) { return pack(thread, TRY(exact_copy(thread, self))); }
bool is_integer(Thread&, Value) { return true; }
size_t size_in_bytes(Thread&, Value self) {
    return sizeof(Int) + std::max<size_t>(IntView{self}.size, 1) * sizeof(uint64_t);
}
int imaginary_part(Thread&, Value) { return 0; }
int denominator(Thread&, Value) { return 1; }

constexpr MethodDef int_methods[] = {
    method<"__new__(cls, x=<unset>, /, base=<unset>)", int_new>("Makes an int from a number or from text."),
    method<"bit_length(self, /)", bit_length>("Counts the binary digits of the absolute value.\n\n"
                                              ">>> (255).bit_length(), (-256).bit_length()\n(8, 9)"),
    method<"bit_count(self, /)", bit_count>("Counts the ones in the absolute value's binary digits.\n\n"
                                            ">>> (255).bit_count(), (-256).bit_count()\n(8, 1)"),
    method<"to_bytes(self, /, length=1, byteorder='big', *, signed=False)", to_bytes>(
        "Encodes the number in that many bytes, in two's complement if signed."),
    class_method<"from_bytes(cls, /, bytes, byteorder='big', *, signed=False)", from_bytes>(
        "Decodes a number from bytes, in two's complement if signed."),
    method<"as_integer_ratio(self, /)", as_integer_ratio>("Gives the number and 1.\n\n"
                                                          ">>> (7).as_integer_ratio()\n(7, 1)"),
    method<"is_integer(self, /)", is_integer>("Gives True, as every int is whole."),
    method<"conjugate(self, /)", exact_copy>("Gives the number, which is its own conjugate."),
    method<"__trunc__(self, /)", exact_copy>("Gives the number, which is already whole."),
    method<"__floor__(self, /)", exact_copy>("Gives the number, which is already whole."),
    method<"__ceil__(self, /)", exact_copy>("Gives the number, which is already whole."),
    method<"__round__(self, ndigits=None, /)", round_int>("Rounds to a power of ten if ndigits is negative."),
    method<"__format__(self, format_spec, /)", format_int>("Formats the number as the specification says."),
    method<"__getnewargs__(self, /)", new_arguments>("Gives the arguments that would make a copy."),
    method<"__sizeof__(self, /)", size_in_bytes>("Gives the size in bytes of the number as an object."),
};

constexpr PropertyDef int_properties[] = {
    property<exact_copy>("real", "The number itself."),
    property<imaginary_part>("imag", "Zero."),
    property<exact_copy>("numerator", "The number itself."),
    property<denominator>("denominator", "One."),
};

bool bool_new(Thread&, Type&, bool truth) { return truth; }

constexpr MethodDef bool_methods[] = {
    method<"__new__(cls, object=False, /)", bool_new>("Gives the object's truth value."),
};

void fill_bool_slots(Slots& slots) {
    set_operators<BoolOperator, BinaryOp::And, BinaryOp::Or, BinaryOp::Xor>(slots);
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        return self.as_bool() ? thread.name<"True">() : thread.name<"False">();
    };
    slots.unary[UnaryOp::Invert] = [](Thread& thread, Value self) -> Result<Owned> {
        TRY(warn(thread, Exc::DeprecationWarning,
                 "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. This returns the "
                 "bitwise inversion of the underlying int object and is usually not what you expect from negating a "
                 "bool. Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise "
                 "inversion of the underlying int."));
        return int_unary(thread, UnaryOp::Invert, self);
    };
    slots.construct = [](Thread& thread, Type&, Args args) -> Result<Owned> {
        if (args.count != 1 || args.names)
            return Owned{};
        return Value::boolean(TRY(is_true(thread, args[0])));
    };
}

}  // namespace

Result<Owned> round_to_multiple(Thread& thread, Value number, Value unit) {
    Owned quotient, remainder;
    TRY(int_divmod(thread, number, unit, quotient, remainder));
    int past_half = int_compare(TRY(int_binary(thread, BinaryOp::ShiftLeft, remainder, one)), unit);
    if (past_half > 0 || (past_half == 0 && int_low_bits(quotient) % 2 == 1))
        quotient = TRY(int_binary(thread, BinaryOp::Add, quotient, one));
    return int_binary(thread, BinaryOp::Multiply, quotient, unit);
}

constinit const TypeSpec int_spec{
    .name = "int",
    .doc = "An integer of any size.\n\nint(x) truncates a number, and int(text, base=10) reads digits in a base from 2 "
           "to 36.\nBase 0 reads the text as a literal.\n\n>>> int(-2.9), int('ff', 16), int('0o17', 0)\n(-2, 255, 15)",
    .flags = Subclassable | MatchesSelf,
    .methods = int_methods,
    .properties = int_properties,
    .slots = fill_int_slots,
};

constinit const TypeSpec bool_spec{
    .name = "bool",
    .doc = "bool(object=False, /)\n--\n\nA truth value. Its two instances, False and True, are also the ints 0 and 1.",
    .base = base_type<Kind::Int>,
    .flags = MatchesSelf,
    .methods = bool_methods,
    .slots = fill_bool_slots,
};

}  // namespace pycore::builtins
