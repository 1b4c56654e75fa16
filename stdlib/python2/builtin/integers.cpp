// int, long and bool. The core makes a long of any result beyond 64 bits, and long's operators widen the others.
#include <algorithm>

#include "builtin.h"
#include "pycore/arithmetic.h"
#include "pycore/unicode.h"

namespace pycore::python2 {
namespace {

using enum BinaryOp;

constexpr Value zero = Value::small_int(0);

template <bool IsLong>
constexpr const char* type_name = IsLong ? "long" : "int";

// Whether the type's operators take this operand.
template <bool IsLong>
bool is_operand(Thread& thread, Value value) {
    return IsLong ? is_int(value) : is_plain_int(thread, value);
}

// Gives a result the type that it has when an operand is a long. Floats stay as they are.
template <bool IsLong>
Result<Owned> widened(Thread& thread, Result<Owned> outcome) {
    if (!IsLong || outcome.failed() || !is_int(outcome.value()))
        return outcome;
    return as_wide_int(thread, std::move(outcome).take());
}

template <bool IsLong>
Result<Owned> exact_copy(Thread& thread, Value self) {
    return IsLong ? as_wide_int(thread, self) : to_exact_int(thread, self);
}

template <bool IsLong>
Result<Owned> operate(Thread& thread, BinaryOp op, Value left, Value right) {
    if (!is_operand<IsLong>(thread, left) || !is_operand<IsLong>(thread, right))
        return NotImplemented;
    bool divides = op == ClassicDivide || op == FloorDivide || op == Modulo || op == DivMod;
    if (IsLong && divides && int_sign(right) == 0)
        return thread.raise(Exc::ZeroDivisionError, "long division or modulo by zero");
    Result<Owned> result = int_binary(thread, op, left.is_bool() ? Value::small_int(left.as_bool()) : left, right);
    if (!IsLong || op != DivMod || result.failed())
        return widened<IsLong>(thread, std::move(result));
    for (Owned& half : std::span{result.value().as<Tuple>().items(), 2})
        half = TRY(as_wide_int(thread, std::move(half)));
    return result;
}

template <bool IsLong, BinaryOp... Ops>
void set_operators(Slots& slots) {
    (slots.set_both(Ops,
                    [](Thread& thread, Value left, Value right) { return operate<IsLong>(thread, Ops, left, right); }),
     ...);
}

template <bool IsLong>
Result<Owned> power_modulo(Thread& thread, Value base, Value exponent, Value modulus) {
    if (modulus.is_none())
        return operate<IsLong>(thread, Power, base, exponent);
    if (!is_operand<IsLong>(thread, base) || !is_operand<IsLong>(thread, exponent) ||
        !is_operand<IsLong>(thread, modulus))
        return NotImplemented;
    if (int_sign(exponent) < 0)
        return thread.raise(Exc::TypeError, "pow() 2nd argument cannot be negative when 3rd argument specified");
    return widened<IsLong>(thread, int_power_modulo(thread, base, exponent, modulus));
}

template <bool IsLong, UnaryOp Op>
Result<Owned> apply_unary(Thread& thread, Value self) {
    return widened<IsLong>(thread, int_unary(thread, Op, self));
}

// A subclass that has a __cmp__ or a rich comparison of its own is left to answer.
Result<Owned> compare_ints(Thread& thread, Value self, Value other, CompareOp op) {
    if (!is_int(other) || type_of(thread, other).slots.compare != compare_ints)
        return NotImplemented;
    return Value::boolean(holds(op, int_compare(self, other), 0));
}

Result<Ref<Str>> written(Thread& thread, Value number, int base, std::string_view prefix, bool is_long) {
    std::string text = TRY(int_to_text(thread, number, base));
    text.insert(text[0] == '-', prefix);
    return Str::from(thread, is_long ? text + 'L' : text);
}

template <bool IsLong>
Result<Ref<Str>> to_hex(Thread& thread, Value self) {
    return written(thread, self, 16, "0x", IsLong);
}
template <bool IsLong>
Result<Ref<Str>> to_octal(Thread& thread, Value self) {
    return written(thread, self, 8, int_sign(self) == 0 ? "" : "0", IsLong);
}

template <bool IsLong>
Result<int> cmp(Thread& thread, Value self, Value other) {
    if (!is_int(other) || is_long(thread, other) != IsLong)
        return thread.raise(Exc::TypeError, "{}.__cmp__(x,y) requires y to be a '{}', not a '{}'", TypeName{self},
                            TypeName{self}, TypeName{other});
    return std::clamp(int_compare(self, other), -1, 1);
}

template <bool IsLong>
Result<Owned> coerce(Thread& thread, Value self, Value other) {
    if (!is_operand<IsLong>(thread, other))
        return NotImplemented;
    return pack(thread, self, IsLong && !is_long(thread, other) ? TRY(as_wide_int(thread, other)) : Owned{other});
}

// Takes the prefix that suits the base, and settles a base of 0.
void take_prefix(std::string_view& digits, int& base) {
    char letter = digits.size() > 1 && digits[0] == '0' ? static_cast<char>(digits[1] | 0x20) : '\0';
    int marked = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    if (marked != 0 && (base == 0 || base == marked)) {
        base = marked;
        digits.remove_prefix(2);
    } else if (base == 0) {
        base = digits.starts_with('0') ? 8 : 10;
    }
}

int digit_value(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return (digit | 0x20) >= 'a' && (digit | 0x20) <= 'z' ? (digit | 0x20) - 'a' + 10 : 36;
}

template <bool IsLong>
Result<Owned> parse(Thread& thread, std::string_view text, int given_base) {
    constexpr size_t longest_shown = 200;
    if (text.find('\0') != text.npos && given_base == 10)
        return thread.raise(Exc::ValueError, "null byte in argument for {}()", type_name<IsLong>);
    std::string_view digits = trim_ascii_space(text);
    bool is_negative = digits.starts_with('-');
    if (is_negative || digits.starts_with('+'))
        digits = trim_ascii_space(digits.substr(1));
    int base = given_base;
    take_prefix(digits, base);
    if (IsLong && !digits.empty() && (digits.back() | 0x20) == 'l' && base <= digit_value('l'))
        digits.remove_suffix(1);
    Owned number;
    if (!digits.empty() && std::ranges::all_of(digits, [&](char digit) { return digit_value(digit) < base; }))
        number = TRY(int_from_text(thread, digits, base));
    if (!number) {
        Ref<Str> shown = Str::from(thread, text.substr(0, longest_shown));
        return thread.raise(Exc::ValueError, "invalid literal for {}() with base {}: {}", type_name<IsLong>,
                            IsLong ? base : given_base, Repr{shown});
    }
    return is_negative ? int_unary(thread, UnaryOp::Negative, number) : number;
}

// What __trunc__ gave.
Result<Owned> integral_of(Thread& thread, Owned whole) {
    if (Owned method = is_int(whole) ? Owned{} : TRY(find_attr(thread, whole, thread.name<"__int__">())))
        whole = TRY(call(thread, method));
    if (is_int(whole))
        return whole;
    return thread.raise(Exc::TypeError, "__trunc__ returned non-Integral (type {})",
                        is_classic_instance(whole) ? type_of(thread, whole).name->utf8()
                                                   : type_of(thread, whole).display_name);
}

// An int or a long of any type, from a number or from text.
template <bool IsLong>
Result<Owned> convert_object(Thread& thread, Value source) {
    if (is_exact_int(source))
        return source;
    if (source.is_small_float())
        return int_from_double(thread, source.as_small_float());
    if (source.is_exact<Str>())
        return parse<IsLong>(thread, source.as<Str>().bytes(), 10);
    Owned method = IsLong ? TRY(find_special(thread, source, thread.name<"__long__">())) : Owned{};
    if (!method && (!IsLong || is_classic_instance(source)))
        method = TRY(find_special(thread, source, thread.name<"__int__">()));
    if (method) {
        Owned number = TRY(call(thread, method));
        if (!is_int(number))
            return thread.raise(Exc::TypeError, "__{}__ returned non-{} (type {})", type_name<IsLong>,
                                type_name<IsLong>, TypeName{number});
        return number;
    }
    Str& name = thread.name<"__trunc__">();
    if (Owned trunc =
            TRY(is_classic_instance(source) ? get_attr(thread, source, name) : find_attr(thread, source, name)))
        return integral_of(thread, TRY(call(thread, trunc)));
    if (std::optional<std::string> text = TRY(number_text(thread, source)))
        return parse<IsLong>(thread, *text, 10);
    return thread.raise(Exc::TypeError, "{}() argument must be a string or a number, not '{}'", type_name<IsLong>,
                        TypeName{source});
}

template <bool IsLong>
Result<Owned> convert_arguments(Thread& thread, Value source, Value given_base) {
    if (!given_base)
        return source ? convert_object<IsLong>(thread, source) : Result<Owned>{zero};
    int64_t base = TRY(CLong::from_argument(thread, given_base, {})).number;
    if (!source)
        return thread.raise(Exc::TypeError, "{}() missing string argument", type_name<IsLong>);
    if (!source.is<Str>())
        return thread.raise(Exc::TypeError, "{}() can't convert non-string with explicit base", type_name<IsLong>);
    if (base != 0 && (base < 2 || base > 36))
        return thread.raise(Exc::ValueError, "{}() base must be >= 2 and <= 36, or 0", type_name<IsLong>);
    return parse<IsLong>(thread, *TRY(number_text(thread, source)), static_cast<int>(base));
}

template <bool IsLong>
Result<Owned> create(Thread& thread, Type& cls, Value source, Value base) {
    Owned number = TRY(convert_arguments<IsLong>(thread, source, base));
    if (!cls.has(IsClass))
        return IsLong && !is_long(thread, number) ? as_wide_int(thread, std::move(number)) : number;
    if (int64_t word = 0; !IsLong && !int_fits(number, word))
        return thread.raise(Exc::OverflowError, "Python int too large to convert to C long");
    return int_as(thread, cls, number);
}

template <bool IsLong>
void fill_slots(Slots& slots) {
    set_operators<IsLong, Add, Subtract, Multiply, TrueDivide, FloorDivide, Modulo, Power, ShiftLeft, ShiftRight, And,
                  Or, Xor, ClassicDivide, DivMod>(slots);
    slots.power_modulo = power_modulo<IsLong>;
    slots.unary = {{apply_unary<IsLong, UnaryOp::Negative>, exact_copy<IsLong>, apply_unary<IsLong, UnaryOp::Invert>,
                    apply_unary<IsLong, UnaryOp::Absolute>}};
    slots.to_index = exact_copy<IsLong>;
    slots.to_int = exact_copy<false>;
    slots.to_float = [](Thread& thread, Value self) -> Result<Owned> {
        return make_float(thread, TRY(int_to_double(thread, self)));
    };
    slots.hash = [](Thread&, Value self) -> Result<Hash> { return hash_int(self); };
    slots.truth = [](Thread&, Value self) -> Result<bool> { return int_sign(self) != 0; };
    slots.compare = compare_ints;
    slots.construct = [](Thread& thread, Type& cls, Args args) -> Result<Owned> {
        return args.count == 1 && !args.names ? create<IsLong>(thread, cls, args[0], {}) : Owned{};
    };
    if (IsLong) {
        slots.repr = [](Thread& thread, Value self) { return written(thread, self, 10, "", true); };
        slots.str = [](Thread& thread, Value self) { return written(thread, self, 10, "", false); };
    } else {
        slots.str = Thread::current().type(Kind::Int).slots.repr;
    }
}

template <bool IsLong>
Result<Ref<Tuple>> new_arguments(Thread& thread, Value self) {
    return pack(thread, TRY(exact_copy<IsLong>(thread, self)));
}
template <bool IsLong, int Number>
Result<Owned> constant(Thread& thread, Value) {
    return exact_copy<IsLong>(thread, Value::small_int(Number));
}

template <bool IsLong>
constexpr MethodDef methods[] = {
    method<"__new__(cls, /, x=<unset>, base=<unset>)", create<IsLong>>("Makes an integer from a number or from text."),
    method<"__cmp__(self, other, /)", cmp<IsLong>>("Gives -1, 0 or 1."),
    method<"__coerce__(self, other, /)", coerce<IsLong>>("Gives both numbers as this type, if that loses nothing."),
    method<"__hex__(self, /)", to_hex<IsLong>>("Gives hex(self)."),
    method<"__oct__(self, /)", to_octal<IsLong>>("Gives oct(self)."),
    method<"__long__(self, /)", exact_copy<true>>("Gives long(self)."),
    method<"__trunc__(self, /)", exact_copy<IsLong>>("Gives the number, which is already whole."),
    method<"__getnewargs__(self, /)", new_arguments<IsLong>>("Gives the arguments that would make a copy."),
    method<"conjugate(self, /)", exact_copy<IsLong>>("Gives the number, which is its own conjugate."),
};

template <bool IsLong>
constexpr PropertyDef properties[] = {
    property<exact_copy<IsLong>>("real", "The number itself."),
    property<constant<IsLong, 0>>("imag", "Zero."),
    property<exact_copy<IsLong>>("numerator", "The number itself."),
    property<constant<IsLong, 1>>("denominator", "One."),
};

constinit const TypeSpec int_changes{
    .doc = "An integer of 64 bits. A result that does not fit becomes a long.\n\nint(x) truncates a number, and "
           "int(text, base=10) reads digits in a base from 2 to 36.\nBase 0 reads the text as a literal.",
    .methods = methods<false>,
    .properties = properties<false>,
    .slots = fill_slots<false>,
};

// It starts as a subtype of int, for the layout.
constinit const TypeSpec long_spec{
    .name = "long",
    .doc = "An integer of any size, made as an int is.",
    .base = base_type<Kind::Int>,
    .flags = Subclassable,
    .methods = methods<true>,
    .properties = properties<true>,
    .slots = fill_slots<true>,
};

template <BinaryOp Op>
Result<Owned> combine_bools(Thread& thread, Value left, Value right) {
    return left.is_bool() && right.is_bool() ? int_binary(thread, Op, left, right)
                                             : operate<false>(thread, Op, left, right);
}

constexpr MethodDef bool_methods[] = {
    method<"__new__(cls, /, x=False)", [](Thread&, Type&, bool truth) { return truth; }>("Gives the truth value of x."),
};

constinit const TypeSpec bool_changes{.methods = bool_methods, .slots = [](Slots& slots) {
                                          slots.set_both(And, combine_bools<And>);
                                          slots.set_both(Or, combine_bools<Or>);
                                          slots.set_both(Xor, combine_bools<Xor>);
                                          slots.unary[UnaryOp::Invert] = apply_unary<false, UnaryOp::Invert>;
                                          slots.str = Thread::current().type(Kind::Bool).slots.repr;
                                      }};

}  // namespace

Type& long_type(Thread& thread) { return thread.type(long_spec); }

bool is_long(Thread& thread, Value value) {
    return value.is<Int>() && !value.is_exact<Int>() && has_type(thread, value, long_type(thread));
}

Result<Owned> int_of(Thread& thread, Value value) { return convert_object<false>(thread, value); }

Result<std::optional<std::string>> number_text(Thread& thread, Value value) {
    if (!is_unicode(value)) {
        if (!has_buffer(thread, value))
            return std::optional<std::string>{};
        return std::optional{std::string{TRY(Buffer::of(thread, value)).view()}};
    }
    const Str& text = value.as<Str>();
    std::string plain;
    for (Index at = 0; at < text.length(); ++at) {
        int digit = unicode::decimal_value(text[at]);
        CodePoint character = unicode::is_space(text[at]) ? U' ' : digit >= 0 ? U'0' + digit : text[at];
        if (character == 0 || character > 0xff) {
            Ref<Tuple> details = pack(thread, "decimal", value, at, at + 1, "invalid decimal Unicode string");
            Owned error = TRY(call_with(thread, thread.type(Exc::UnicodeEncodeError), details->values()));
            return thread.raise_exception(error.as<Exception>());
        }
        plain += static_cast<char>(character);
    }
    return std::optional{std::move(plain)};
}

Result<CLong> CLong::from_argument(Thread& thread, Value value, Parameter) {
    if (value.is_small_int())
        return CLong{value.as_small_int()};
    if (is_float(value) || !type_of(thread, value).slots.to_int)
        return thread.raise(Exc::TypeError,
                            is_float(value) ? "integer argument expected, got float" : "an integer is required");
    if (int64_t number = 0; int_fits(is_int(value) ? Owned{value} : TRY(int_of(thread, value)), number))
        return CLong{number};
    return thread.raise(Exc::OverflowError, "Python int too large to convert to C long");
}

Result<void> install_integers(Thread& thread) {
    constexpr std::string_view rich_comparisons = "__lt__ __le__ __eq__ __ne__ __gt__ __ge__";
    Type& plain = thread.type(Kind::Int);
    Type& wide = long_type(thread);
    rebase_type(thread, wide, &thread.type(Kind::Object));
    for (const char* name : {"bit_length", "__format__", "__sizeof__"})
        TRY(wide.define(thread, name, NativeFunction::create_method(thread, definition_of(thread, plain, name), wide)));
    TRY(amend_type(thread, plain, int_changes));
    TRY(amend_type(thread, thread.type(Kind::Bool), bool_changes));
    TRY(remove_names(thread, wide, rich_comparisons));
    TRY(remove_names(thread, plain, rich_comparisons));
    return remove_names(thread, plain,
                        "__ceil__ __floor__ __round__ as_integer_ratio bit_count from_bytes is_integer to_bytes");
}

}  // namespace pycore::python2
