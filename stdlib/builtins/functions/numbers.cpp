// The functions on numbers.
#include <charconv>

#include "../numbers/numbers.h"
#include "functions.h"
#include "pycore/short_strings.h"

namespace pycore::builtins {
namespace {

Result<Owned> builtin_abs(Thread& thread, Value number) {
    if (number.is_small_int())
        return make_int(thread, __builtin_llabs(number.as_small_int()));
    if (number.is_small_float())
        return make_float(thread, __builtin_fabs(number.as_small_float()));
    return unary(thread, UnaryOp::Absolute, number);
}

Result<Owned> builtin_divmod(Thread& thread, Value dividend, Value divisor) {
    return binary(thread, BinaryOp::DivMod, dividend, divisor);
}

Result<Owned> builtin_round(Thread& thread, Value number, Value digits) {
    if (number.is_small_float())
        return round_float(thread, number.as_small_float(), digits);
    Value method = type_of(thread, number).lookup(thread, thread.name<"__round__">());
    if (!method)
        return thread.raise(Exc::TypeError, "type {} doesn't define __round__ method", TypeName{number});
    return call_unbound(thread, method, number, Args{&digits, digits.is_none() ? 0u : 1u});
}

template <int Base, char Letter>
Result<Ref<Str>> prefixed_digits(Thread& thread, Value number) {
    if (number.is_small_int() && number.as_small_int() >= 0) {
        char text[2 + 64] = {'0', Letter};
        return make_ascii_str(thread, text,
                              std::to_chars(text + 2, std::end(text), number.as_small_int(), Base).ptr - text);
    }
    std::string digits = TRY(int_to_text(thread, TRY(to_exact_int(thread, number)), Base));
    Ref<Str> text = TRY(allocate_narrow_str(thread, std::ssize(digits) + 2, true));
    copy_bytes(text->data() + 2, digits.data(), digits.size());
    const char prefix[] = {'-', '0', Letter};
    copy_bytes(text->data(), prefix + (digits[0] != '-'), 2 + (digits[0] == '-'));
    return text;
}

constexpr MethodDef functions[] = {
    method<"abs(x, /)", builtin_abs>("Gives the absolute value."),
    method<"bin(number, /)", prefixed_digits<2, 'b'>>("Writes an integer in binary, after 0b.\n\n"
                                                      ">>> bin(-10)\n'-0b1010'"),
    method<"divmod(x, y, /)", builtin_divmod>("Gives (x // y, x % y)."),
    method<"hex(number, /)", prefixed_digits<16, 'x'>>("Writes an integer in hexadecimal, after 0x.\n\n"
                                                       ">>> hex(255)\n'0xff'"),
    method<"oct(number, /)", prefixed_digits<8, 'o'>>("Writes an integer in octal, after 0o.\n\n"
                                                      ">>> oct(493)\n'0o755'"),
    method<"pow(base, exp, mod=None)", power>("Gives base ** exp, or with a modulus base ** exp % mod."),
    method<"round(number, ndigits=None)", builtin_round>("Rounds to an int, or to a number of decimal places."),
};

}  // namespace

std::span<const MethodDef> number_functions() { return functions; }

}  // namespace pycore::builtins
