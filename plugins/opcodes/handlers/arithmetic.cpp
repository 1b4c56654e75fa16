// Unary and binary operators.
#include "arithmetic.h"

#include "pycore/binary_steps.h"
#include "pycore/next_store.h"
#include "pycore/semantics.h"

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

PYCORE_INLINE bool is_wide_int(Value value) { return value.is<Int>() && value.object().shape->type->has(IsWide); }

// In a dialect that has a wide type of int, that is the type of the result if it is of either operand.
template <class Left, class Right>
PYCORE_INLINE bool are_wide_ints(Left left, Right right, Operator which) {
    if (which.op == MatrixMultiply || which.op == TrueDivide || which.op == Power)
        return false;
    return is_wide_int(left) ? is_exact_int(right) || is_wide_int(right) : is_exact_int(left) && is_wide_int(right);
}

// Gives false if the int is negative, or needs more than one limb.
PYCORE_INLINE bool read_limb(Value number, uint64_t& limb) {
    if (number.is_small_int()) {
        limb = number.as_small_int();
        return number.as_small_int() >= 0;
    }
    const Int& boxed = number.as<Int>();
    limb = boxed.signed_size == 1 ? boxed.limbs()[0] : 0;
    return static_cast<uint32_t>(boxed.signed_size) <= 1;
}

PYCORE_INLINE bool combine_limbs(BinaryOp op, uint64_t left, uint64_t right, unsigned __int128& result) {
    unsigned __int128 wide = left;
    switch (op) {
    case Add:
        return result = wide + right, true;
    case Subtract:
        return result = left - right, left >= right;
    case Multiply:
        return result = wide * right, true;
    case FloorDivide:
    case ClassicDivide:
        return right != 0 && (result = left / right, true);
    case Modulo:
        return right != 0 && (result = left % right, true);
    case ShiftLeft:
        return result = wide << (right & 63), right < 64;
    case ShiftRight:
        return result = left >> (right & 63), right < 64;
    case And:
        return result = left & right, true;
    case Or:
        return result = left | right, true;
    case Xor:
        return result = left ^ right, true;
    default:
        return false;
    }
}

[[gnu::noinline]] Result<Owned> combine_wide_ints(Thread& thread, BinaryOp op, Value left, Value right) {
    // The dialect has its own message for division by zero.
    if (int_sign(right) == 0)
        return binary(thread, op, left, right);
    return as_wide_int(thread, TRY(int_binary(thread, op, left, right)));
}

template <class Left, class Right>
PYCORE_INLINE Step on_wide_ints(Thread& thread, Left left, Right right, Operator which) {
    if (!are_wide_ints(left, right, which)) [[unlikely]]
        return Step::miss();
    uint64_t first = 0, second = 0;
    unsigned __int128 result = 0;
    constexpr size_t size_class = Heap::size_class(sizeof(Int) + 2 * sizeof(uint64_t), false);
    bool is_short =
        read_limb(left, first) && read_limb(right, second) && combine_limbs(which.op, first, second, result);
    auto* number = is_short ? static_cast<Int*>(thread.heap.try_allocate(size_class)) : nullptr;
    if (!number) [[unlikely]]
        return combine_wide_ints(thread, which.op, left, right);
    static_cast<ObjectHeader&>(*number) = (is_wide_int(left) ? left.object() : right.object()).shape->new_header;
    number->capacity = 2;
    number->limbs()[0] = static_cast<uint64_t>(result);
    number->limbs()[1] = static_cast<uint64_t>(result >> 64);
    number->signed_size = result >> 64 ? 2 : result != 0;
    return Owned::adopt(*number);
}
template <class Left, class Right>
constexpr auto wide_int_form =
    form<on_wide_ints<Left, Right>, are_wide_ints<Left, Right>>({"BINARY_WIDE_INTS", constant_suffix<Left, Right>});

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

// An object of a native type, such as a set or a complex number, that has the first turn.
PYCORE_INLINE bool has_native_left(Value left, Value right, Operator which) {
    if (!left.is_object() || (right.has_exact_kind(Kind::Native) && left.object().shape != right.object().shape))
        return false;
    const Type& type = *left.object().shape->type;
    return !type.has(IsClass) && !type.has(HasOwnModel) && left.object().kind != Kind::Str &&
           left.object().kind != Kind::Int && left.object().kind != Kind::Float && type.slots.binary[which.op] &&
           !(which.is_in_place && type.slots.in_place[which.op]);
}
PYCORE_INLINE Step on_native_left(Thread& thread, Value left, Value right, Operator which) {
    if (!has_native_left(left, right, which)) [[unlikely]]
        return Step::miss();
    Owned result = TRY(left.object().shape->type->slots.binary[which.op](thread, left, right));
    if (result == NotImplemented) [[unlikely]]
        return binary_after_left(thread, which.op, left, right, which.is_in_place);
    return result;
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
    INT_FORMS(SmallInt, SmallInt),  FLOAT_FORMS(SmallFloat, SmallFloat),
    FLOAT_FORMS(Number, Number),    float_form<Power, SmallFloat, Number>,
    form<add_bool>("ADD_INT_BOOL"), any_int_form<Value, Value>,
    wide_int_form<Value, Value>,    form<on_native_left, has_native_left>("BINARY_NATIVE"),
};
constexpr Opcode right_constant_forms[] = {
    INT_FORMS(SmallInt, Const<SmallInt>), FLOAT_FORMS(SmallFloat, Const<SmallFloat>),
    FLOAT_FORMS(Number, Const<Number>),   float_form<Power, SmallFloat, Const<Number>>,
    any_int_form<Value, Constant>,        wide_int_form<Value, Constant>,
};
constexpr Opcode left_constant_forms[] = {
    INT_FORMS(Const<SmallInt>, SmallInt), FLOAT_FORMS(Const<SmallFloat>, SmallFloat),
    FLOAT_FORMS(Const<Number>, Number),   any_int_form<Constant, Value>,
    wide_int_form<Constant, Value>,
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
