// What the four numeric types share.
#pragma once

#include "pycore/api.h"
#include "pycore/arithmetic.h"

namespace pycore::builtins {

extern const TypeSpec int_spec;
extern const TypeSpec bool_spec;
extern const TypeSpec float_spec;
extern const TypeSpec complex_spec;

// The text of a str or a bytes-like object that is to be read as a number.
// Unicode's digits and spaces become ASCII's, and its other characters become question marks.
class NumberText {
public:
    // False if the object is neither.
    Result<bool> read(Thread& thread, Value source);
    std::string_view view() const { return view_; }

private:
    std::string_view view_;
    std::string translated_;
    Buffer buffer_;
};

// The nearest multiple of `unit`, which is positive. Ties go to the even multiple.
Result<Owned> round_to_multiple(Thread& thread, Value number, Value unit);

Result<Owned> round_float(Thread& thread, double self, Value given_digits);
Result<Ref<Str>> float_hex(Thread& thread, double number);
Result<double> float_from_hex(Thread& thread, const Str& text);

// Makes each of `Ops` a slot that calls Operate<op>::apply.
template <template <BinaryOp> class Operate, BinaryOp... Ops>
void set_operators(Slots& slots) {
    (slots.set_both(Ops, Operate<Ops>::apply), ...);
}

}  // namespace pycore::builtins
