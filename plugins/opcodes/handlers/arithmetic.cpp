// Unary and binary operators.
#include "arithmetic.h"

#include "pycore/next_store.h"

namespace pycore::handlers {
namespace {

using enum BinaryOp;

template <class Left, class Right>
bool are_ints(Left left, Right right, Operator which) {
    return is_exact_int(left) && is_exact_int(right) && which.op != MatrixMultiply;
}
template <class Left, class Right>
PYCORE_INLINE Step on_any_ints(Thread& thread, Left left, Right right, Operator which) {
    return are_ints(left, right, which) ? int_binary(thread, which.op, left, right) : Step::miss();
}
template <class Left, class Right>
constexpr auto any_int_form =
    form<on_any_ints<Left, Right>, are_ints<Left, Right>>({"BINARY_ANY_INTS", constant_suffix<Left, Right>});

template <class Right>
bool are_strs(Value left, Right right) {
    return left.is_exact<Str>() && right.template is_exact<Str>();
}

// `text += more` grows the string in place when nothing else can see it, which keeps a loop of them linear.
Step append_str(Thread& thread, Resumption next, Accumulator left, Str& right) {
    if (!left.is_disposable || left.place == Value{right})
        return concat(thread, left.place.as<Str>(), right);
    // In stack code the only other reference is the local that is about to be overwritten.
    Owned* local = left.place.object().refcount == 2 ? next_store(thread, next) : nullptr;
    bool releases_local = local && local != &left.place && *local == left.place;
    if (releases_local)
        *local = Owned{};
    Ref<Str> text = std::move(left.place).cast<Str>();
    if (append(thread, text, right).ok())
        return text;
    if (releases_local)
        *local = text;
    left.place = std::move(text);
    return Raised{};
}

template <class Right>
PYCORE_INLINE Step add_strs(Thread& thread, Resumption next, Accumulator left, Right right, Only<Add>) {
    return are_strs(left.place, right) ? append_str(thread, next, left, right.template as<Str>()) : Step::miss();
}

template <class Right>
Step binary_op(Thread& thread, Resumption next, Accumulator left, Right right, Operator which) {
    if (which.op == Add && are_strs(left.place, right))
        return append_str(thread, next, left, right.template as<Str>());
    return resolve_binary(thread, which.op, which.is_in_place, left.place, right);
}

Step constant_binary_op(Thread& thread, Constant left, Value right, Operator which) {
    return resolve_binary(thread, which.op, which.is_in_place, left, right);
}

// Counting: `total += a < b`.
PYCORE_INLINE Step add_bool(SmallInt left, Bool right, Only<Add> add) {
    return on_ints(left, SmallInt{Value::small_int(right.as_bool())}, add);
}

PYCORE_INLINE Step unary_op(Thread& thread, Value operand, Immediate which) {
    if (which >= static_cast<uint32_t>(UnaryOp::Count))
        return Step::miss();
    auto op = static_cast<UnaryOp>(which.number);
    if (op == UnaryOp::Negative && operand.is_small_int())
        return make_int(thread, -operand.as_small_int());
    if (op == UnaryOp::Negative && operand.is_small_float())
        return make_float(thread, -operand.as_small_float());
    return unary(thread, op, operand);
}

constexpr Opcode arithmetic_opcodes[] = {
    opcode<unary_op>("UNARY", "operand, operator", "Applies -, + or ~."),
    opcode<binary_op<Value>>("BINARY", "left, right, operator", "Applies a binary or augmented operator."),
    opcode<binary_op<Constant>>("BINARY_CONST", "left, constant, operator", "BINARY with a constant on the right."),
    opcode<constant_binary_op>("CONST_BINARY", "constant, right, operator", "BINARY with a constant on the left."),
};

#define INT_FORMS(...)                                                                                        \
    int_form<Add, __VA_ARGS__>, int_form<Subtract, __VA_ARGS__>, int_form<Multiply, __VA_ARGS__>,             \
        int_form<TrueDivide, __VA_ARGS__>, int_form<FloorDivide, __VA_ARGS__>, int_form<Modulo, __VA_ARGS__>, \
        int_form<ShiftLeft, __VA_ARGS__>, int_form<ShiftRight, __VA_ARGS__>, int_form<And, __VA_ARGS__>,      \
        int_form<Or, __VA_ARGS__>, int_form<Xor, __VA_ARGS__>, int_form<ClassicDivide, __VA_ARGS__>
#define FLOAT_FORMS(...)                                                                                \
    float_form<Add, __VA_ARGS__>, float_form<Subtract, __VA_ARGS__>, float_form<Multiply, __VA_ARGS__>, \
        float_form<TrueDivide, __VA_ARGS__>, float_form<ClassicDivide, __VA_ARGS__>

constexpr Opcode register_forms[] = {
    INT_FORMS(SmallInt, SmallInt),         FLOAT_FORMS(SmallFloat, SmallFloat), FLOAT_FORMS(Number, Number),
    float_form<Power, SmallFloat, Number>, form<add_bool>("ADD_INT_BOOL"),      any_int_form<Value, Value>,
};
constexpr Opcode right_constant_forms[] = {
    INT_FORMS(SmallInt, Const<SmallInt>), FLOAT_FORMS(SmallFloat, Const<SmallFloat>),
    FLOAT_FORMS(Number, Const<Number>),   float_form<Power, SmallFloat, Const<Number>>,
    any_int_form<Value, Constant>,
};
constexpr Opcode left_constant_forms[] = {
    INT_FORMS(Const<SmallInt>, SmallInt),
    FLOAT_FORMS(Const<SmallFloat>, SmallFloat),
    FLOAT_FORMS(Const<Number>, Number),
    any_int_form<Constant, Value>,
};
constexpr Opcode concat_forms[] = {form<add_strs<Value>, are_strs<Value>>("ADD_STRS")};
constexpr Opcode concat_constant_forms[] = {form<add_strs<Constant>, are_strs<Constant>>("ADD_STRS_RK")};

constexpr Forms arithmetic_forms[] = {
    {"numbers", "BINARY", register_forms},
    {"numbers", "BINARY_CONST", right_constant_forms},
    {"numbers", "CONST_BINARY", left_constant_forms},
    {"strings", "BINARY", concat_forms},
    {"strings", "BINARY_CONST", concat_constant_forms},
};

}  // namespace

constexpr Family arithmetic_family{arithmetic_opcodes, arithmetic_forms};

}  // namespace pycore::handlers
