// Unary, binary and in-place operators: which operand is asked, in what order, and what is raised if none answers.
#include "pycore/binary_steps.h"
#include "pycore/classes.h"
#include "pycore/continuations.h"
#include "pycore/native.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/str.h"

namespace pycore {
namespace {

struct Operator {
    const char* symbol;
    const char* in_place_symbol;
};

constexpr EnumArray<BinaryOp, Operator> operators{{
    {"+", "+="},
    {"-", "-="},
    {"*", "*="},
    {"@", "@="},
    {"/", "/="},
    {"//", "//="},
    {"%", "%="},
    {"** or pow()", "**="},
    {"<<", "<<="},
    {">>", ">>="},
    {"&", "&="},
    {"|", "|="},
    {"^", "^="},
    {"/", "/="},
    {"divmod()", "divmod()"},
}};

// Sets `result` if the answer needs no allocation and cannot fail.
PYCORE_INLINE bool small_int_binary(BinaryOp op, int64_t left, int64_t right, int64_t& result) {
    switch (op) {
    case BinaryOp::Add:
        result = left + right;
        break;
    case BinaryOp::Subtract:
        result = left - right;
        break;
    case BinaryOp::Multiply:
        if (__builtin_mul_overflow(left, right, &result))
            return false;
        break;
    case BinaryOp::And:
        result = left & right;
        break;
    case BinaryOp::Or:
        result = left | right;
        break;
    case BinaryOp::Xor:
        result = left ^ right;
        break;
    default:
        return false;
    }
    return Value::fits_small_int(result);
}

bool is_plain_real(Value value) { return value.is_small_float() || value.is_small_int(); }
double plain_real(Value value) {
    return value.is_small_int() ? static_cast<double>(value.as_small_int()) : value.as_small_float();
}

// A subclass that brings a reflected method of its own is asked before its base.
bool right_goes_first(Thread& thread, BinaryOp op, const Type& left, const Type& right) {
    if (!right.slots.reflected[op] || !right.is_subtype_of(left) || left.has(HasOwnModel))
        return false;
    if (right.slots.reflected[op] != left.slots.reflected[op])
        return true;
    if (!left.has(IsClass))
        return false;
    Str& name = reflected_method_name(thread, op);
    return right.lookup(thread, name) != left.lookup(thread, name);
}

Result<Owned> ask(Thread& thread, BinarySlot slot, Value left, Value right) {
    return slot ? slot(thread, left, right) : NotImplemented;
}

Result<Owned> repeat(Thread& thread, RepeatSlot slot, Value sequence, Value count) {
    if (count.is_small_int())
        return slot(thread, sequence, count.as_small_int());
    if (!has_index(thread, count))
        return thread.raise(Exc::TypeError, "can't multiply sequence by non-int of type '{}'", TypeName{count});
    return slot(thread, sequence, TRY(to_index(thread, count)));
}

Raised unsupported_operands(Thread& thread, BinaryOp op, Value left, Value right, bool in_place) {
    bool is_old_print = op == BinaryOp::ShiftRight && !in_place && left.has_kind(Kind::NativeFunction) &&
                        left.as<NativeFunction>().def->name() == "print";
    return thread.raise(Exc::TypeError, "unsupported operand type(s) for {}: '{}' and '{}'{}",
                        in_place ? operators[op].in_place_symbol : operators[op].symbol, TypeName{left},
                        TypeName{right},
                        is_old_print ? ". Did you mean \"print(<message>, file=<output_stream>)\"?" : "");
}

// What is left once neither operand's numeric method has answered.
Result<Owned> as_sequences(Thread& thread, BinaryOp op, Value left, Value right, bool in_place) {
    const Slots& slots = type_of(thread, left).slots;
    if (op == BinaryOp::Add) {
        if (BinarySlot concat = in_place && slots.concat_in_place ? slots.concat_in_place : slots.concat) {
            if (Owned result = TRY(concat(thread, left, right)); result != NotImplemented)
                return result;
        }
    } else if (op == BinaryOp::Multiply) {
        if (RepeatSlot slot = in_place && slots.repeat_in_place ? slots.repeat_in_place : slots.repeat)
            return repeat(thread, slot, left, right);
        if (RepeatSlot slot = type_of(thread, right).slots.repeat)
            return repeat(thread, slot, right, left);
    }
    return unsupported_operands(thread, op, left, right, in_place);
}

Result<Owned> dispatch(Thread& thread, BinaryOp op, Value left, Value right, bool in_place) {
    const Type& left_type = type_of(thread, left);
    const Type& right_type = type_of(thread, right);
    BinarySlot slot = left_type.slots.binary[op];
    if (slot && &left_type != &right_type && right.has_exact_kind(Kind::Native) &&
        right_goes_first(thread, op, left_type, right_type)) [[unlikely]] {
        if (Owned result = TRY(right_type.slots.reflected[op](thread, left, right)); result != NotImplemented)
            return result;
        if (Owned result = TRY(ask(thread, type_of(thread, left).slots.binary[op], left, right));
            result != NotImplemented)
            return result;
        return as_sequences(thread, op, left, right, in_place);
    }
    if (Owned result = TRY(ask(thread, slot, left, right)); result != NotImplemented)
        return result;
    return binary_after_left(thread, op, left, right, in_place);
}

PYCORE_INLINE Result<Owned> operate(Thread& thread, BinaryOp op, Value left, Value right, bool in_place) {
    if (left.is_small_int() && right.is_small_int()) {
        if (int64_t result; small_int_binary(op, left.as_small_int(), right.as_small_int(), result))
            return Owned::adopt(Value::small_int(result));
        if (op != BinaryOp::MatrixMultiply)
            return int_binary(thread, op, left, right);
    } else if (is_plain_real(left) && is_plain_real(right)) {
        if ((op <= BinaryOp::Power && op != BinaryOp::MatrixMultiply) || op == BinaryOp::ClassicDivide)
            return float_binary(thread, op, plain_real(left), plain_real(right));
    } else if (op == BinaryOp::Add && left.is_exact<Str>() && right.is_exact<Str>()) {
        return concat(thread, left.as<Str>(), right.as<Str>());
    } else if (in_place) {
        if (Owned result = TRY(ask(thread, type_of(thread, left).slots.in_place[op], left, right));
            result != NotImplemented)
            return result;
    }
    return dispatch(thread, op, left, right, in_place);
}

}  // namespace

Result<Owned> binary_after_left(Thread& thread, BinaryOp op, Value left, Value right, bool in_place) {
    const Type& right_type = type_of(thread, right);
    if (&right_type != &type_of(thread, left) || right_type.has(HasOwnModel)) {
        if (Owned result = TRY(ask(thread, right_type.slots.reflected[op], left, right)); result != NotImplemented)
            return result;
    }
    return as_sequences(thread, op, left, right, in_place);
}

Result<Owned> binary_after_both(Thread& thread, BinaryOp op, Value left, Value right, bool in_place) {
    return as_sequences(thread, op, left, right, in_place);
}

Result<Owned> in_place_after_left(Thread& thread, BinaryOp op, Value left, Value right) {
    return dispatch(thread, op, left, right, true);
}

Result<Owned> binary(Thread& thread, BinaryOp op, Value left, Value right) {
    return operate(thread, op, left, right, false);
}

Result<Owned> in_place(Thread& thread, BinaryOp op, Value left, Value right) {
    return operate(thread, op, left, right, true);
}

Result<Owned> power(Thread& thread, Value base, Value exponent, Value modulus) {
    if (!modulus || modulus.is_none())
        return binary(thread, BinaryOp::Power, base, exponent);
    auto* base_slot = type_of(thread, base).slots.power_modulo;
    if (base_slot) {
        if (Owned result = TRY(base_slot(thread, base, exponent, modulus)); result != NotImplemented)
            return result;
    }
    // With a modulus, Python never tries __rpow__, so only native types get a second chance.
    for (Value operand : {exponent, modulus}) {
        const Type& type = type_of(thread, operand);
        if (auto* slot = type.slots.power_modulo; slot && slot != base_slot && !type.has(IsClass)) {
            if (Owned result = TRY(slot(thread, base, exponent, modulus)); result != NotImplemented)
                return result;
        }
    }
    return thread.raise(Exc::TypeError, "unsupported operand type(s) for ** or pow(): '{}', '{}', '{}'", TypeName{base},
                        TypeName{exponent}, TypeName{modulus});
}

Result<Owned> unary(Thread& thread, UnaryOp op, Value operand) {
    if (op == UnaryOp::Negative) {
        if (operand.is_small_int())
            return make_int(thread, -operand.as_small_int());
        if (operand.is_small_float())
            return make_float(thread, -operand.as_small_float());
    }
    if (UnarySlot slot = type_of(thread, operand).slots.unary[op])
        return slot(thread, operand);
    static constexpr EnumArray<UnaryOp, const char*> names{{"unary -", "unary +", "unary ~", "abs()"}};
    return thread.raise(Exc::TypeError, "bad operand type for {}: '{}'", names[op], TypeName{operand});
}

}  // namespace pycore
