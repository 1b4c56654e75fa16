// The _operator module: Python's operators as functions.
#include "getters.h"
#include "pycore/api.h"
#include "pycore/items.h"

namespace pycore::operators {
namespace {

template <BinaryOp Op>
Result<Owned> apply_binary(Thread& thread, Value left, Value right) {
    return binary(thread, Op, left, right);
}

template <BinaryOp Op>
Result<Owned> apply_in_place(Thread& thread, Value left, Value right) {
    return in_place(thread, Op, left, right);
}

template <CompareOp Op>
Result<Owned> apply_comparison(Thread& thread, Value left, Value right) {
    return compare(thread, Op, left, right);
}

template <UnaryOp Op>
Result<Owned> apply_unary(Thread& thread, Value operand) {
    return unary(thread, Op, operand);
}

bool is_sequence(Thread& thread, Value value) {
    const Type& type = type_of(thread, value);
    return type.slots.get_item && !type.has(IsMapping);
}

template <bool InPlace>
Result<Owned> concatenate(Thread& thread, Value left, Value right) {
    const Slots& slots = type_of(thread, left).slots;
    if (BinarySlot slot = InPlace && slots.concat_in_place ? slots.concat_in_place : slots.concat)
        return slot(thread, left, right);
    bool can_add = slots.binary[BinaryOp::Add] || (InPlace && slots.in_place[BinaryOp::Add]);
    if (!can_add || !is_sequence(thread, left) || !is_sequence(thread, right))
        return thread.raise(Exc::TypeError, "'{}' object can't be concatenated", TypeName{left});
    return (InPlace ? in_place : binary)(thread, BinaryOp::Add, left, right);
}

Result<Owned> search_iterator(Thread& thread, Value items) {
    if (!is_iterable(thread, items))
        return thread.raise(Exc::TypeError, "argument of type '{}' is not iterable", TypeName{items});
    return get_iterator(thread, items);
}

Result<Index> count_of(Thread& thread, Value items, Value wanted) {
    Index count = 0;
    for (Owned iterator = TRY(search_iterator(thread, items)); Owned item = TRY(next_item(thread, iterator));
         TRY(thread.poll()))
        count += TRY(items_equal(thread, item, wanted));
    return count;
}

Result<Index> index_of(Thread& thread, Value items, Value wanted) {
    Owned iterator = TRY(search_iterator(thread, items));
    for (Index position = 0; Owned item = TRY(next_item(thread, iterator)); ++position) {
        if (TRY(items_equal(thread, item, wanted)))
            return position;
        TRY(thread.poll());
    }
    return thread.raise(Exc::ValueError, "sequence.index(x): x not in sequence");
}

// Takes a time that depends only on the length of `right`.
bool equal_in_constant_time(std::string_view left, std::string_view right) {
    bool lengths_differ = left.size() != right.size();
    const volatile char* first = lengths_differ ? right.data() : left.data();
    const volatile char* second = right.data();
    unsigned difference = lengths_differ;
    for (size_t at = 0; at < right.size(); ++at)
        difference |= static_cast<unsigned char>(first[at] ^ second[at]);
    return difference == 0;
}

Result<bool> compare_digest(Thread& thread, Value left, Value right) {
    if (left.is<Str>() && right.is<Str>()) {
        if (!left.as<Str>().is_ascii() || !right.as<Str>().is_ascii())
            return thread.raise(Exc::TypeError, "comparing strings with non-ASCII characters is not supported");
        return equal_in_constant_time(left.as<Str>().bytes(), right.as<Str>().bytes());
    }
    if (!has_buffer(thread, left) && !has_buffer(thread, right))
        return thread.raise(Exc::TypeError, "unsupported operand types(s) or combination of types: '{}' and '{}'",
                            TypeName{left}, TypeName{right});
    Buffer first = TRY(Buffer::of(thread, left));
    Buffer second = TRY(Buffer::of(thread, right));
    return equal_in_constant_time(first.view(), second.view());
}

Result<bool> is_false(Thread& thread, Value value) { return !TRY(is_true(thread, value)); }
bool is_same(Thread&, Value left, Value right) { return left == right; }
bool is_other(Thread&, Value left, Value right) { return left != right; }
Result<void> delete_item(Thread& thread, Value container, Value key) {
    return set_item(thread, container, key, Value{});
}

constexpr MethodDef functions[] = {
    method<"add(a, b, /)", apply_binary<BinaryOp::Add>>("a + b"),
    method<"sub(a, b, /)", apply_binary<BinaryOp::Subtract>>("a - b"),
    method<"mul(a, b, /)", apply_binary<BinaryOp::Multiply>>("a * b"),
    method<"matmul(a, b, /)", apply_binary<BinaryOp::MatrixMultiply>>("a @ b"),
    method<"truediv(a, b, /)", apply_binary<BinaryOp::TrueDivide>>("a / b"),
    method<"floordiv(a, b, /)", apply_binary<BinaryOp::FloorDivide>>("a // b"),
    method<"mod(a, b, /)", apply_binary<BinaryOp::Modulo>>("a % b"),
    method<"pow(a, b, /)", apply_binary<BinaryOp::Power>>("a ** b"),
    method<"lshift(a, b, /)", apply_binary<BinaryOp::ShiftLeft>>("a << b"),
    method<"rshift(a, b, /)", apply_binary<BinaryOp::ShiftRight>>("a >> b"),
    method<"and_(a, b, /)", apply_binary<BinaryOp::And>>("a & b"),
    method<"or_(a, b, /)", apply_binary<BinaryOp::Or>>("a | b"),
    method<"xor(a, b, /)", apply_binary<BinaryOp::Xor>>("a ^ b"),
    method<"iadd(a, b, /)", apply_in_place<BinaryOp::Add>>("a += b"),
    method<"isub(a, b, /)", apply_in_place<BinaryOp::Subtract>>("a -= b"),
    method<"imul(a, b, /)", apply_in_place<BinaryOp::Multiply>>("a *= b"),
    method<"imatmul(a, b, /)", apply_in_place<BinaryOp::MatrixMultiply>>("a @= b"),
    method<"itruediv(a, b, /)", apply_in_place<BinaryOp::TrueDivide>>("a /= b"),
    method<"ifloordiv(a, b, /)", apply_in_place<BinaryOp::FloorDivide>>("a //= b"),
    method<"imod(a, b, /)", apply_in_place<BinaryOp::Modulo>>("a %= b"),
    method<"ipow(a, b, /)", apply_in_place<BinaryOp::Power>>("a **= b"),
    method<"ilshift(a, b, /)", apply_in_place<BinaryOp::ShiftLeft>>("a <<= b"),
    method<"irshift(a, b, /)", apply_in_place<BinaryOp::ShiftRight>>("a >>= b"),
    method<"iand(a, b, /)", apply_in_place<BinaryOp::And>>("a &= b"),
    method<"ior(a, b, /)", apply_in_place<BinaryOp::Or>>("a |= b"),
    method<"ixor(a, b, /)", apply_in_place<BinaryOp::Xor>>("a ^= b"),
    method<"lt(a, b, /)", apply_comparison<CompareOp::Less>>("a < b"),
    method<"le(a, b, /)", apply_comparison<CompareOp::LessEqual>>("a <= b"),
    method<"eq(a, b, /)", apply_comparison<CompareOp::Equal>>("a == b"),
    method<"ne(a, b, /)", apply_comparison<CompareOp::NotEqual>>("a != b"),
    method<"gt(a, b, /)", apply_comparison<CompareOp::Greater>>("a > b"),
    method<"ge(a, b, /)", apply_comparison<CompareOp::GreaterEqual>>("a >= b"),
    method<"neg(a, /)", apply_unary<UnaryOp::Negative>>("-a"),
    method<"pos(a, /)", apply_unary<UnaryOp::Positive>>("+a"),
    method<"inv(a, /)", apply_unary<UnaryOp::Invert>>("~a"),
    method<"invert(a, /)", apply_unary<UnaryOp::Invert>>("~a"),
    method<"abs(a, /)", apply_unary<UnaryOp::Absolute>>("abs(a)"),
    method<"concat(a, b, /)", concatenate<false>>("a + b, for sequences"),
    method<"iconcat(a, b, /)", concatenate<true>>("a += b, for sequences"),
    method<"truth(a, /)", is_true>("bool(a)"),
    method<"not_(a, /)", is_false>("not a"),
    method<"is_(a, b, /)", is_same>("a is b"),
    method<"is_not(a, b, /)", is_other>("a is not b"),
    method<"index(a, /)", to_exact_int>("a.__index__()"),
    method<"contains(a, b, /)", contains>("b in a"),
    method<"getitem(a, b, /)", get_item>("a[b]"),
    method<"setitem(a, b, c, /)", set_item>("a[b] = c"),
    method<"delitem(a, b, /)", delete_item>("del a[b]"),
    method<"call(obj, /, *args, **kwargs)", call_with>("obj(*args, **kwargs)"),
    method<"countOf(a, b, /)", count_of>("Gives the number of items of a that equal b."),
    method<"indexOf(a, b, /)", index_of>("Gives the position of the first item of a that equals b."),
    method<"length_hint(obj, default=0, /)", length_hint>(
        "Gives the length, or else an estimate, or else the default."),
    method<"_compare_digest(a, b, /)", compare_digest>("a == b, in a time that does not depend on where they differ."),
};

constexpr ModuleSpec operator_module{
    .name = "_operator", .doc = "The native parts of operator.", .functions = functions, .initialize = add_getters};

}  // namespace

PYCORE_MODULE(operator_module)

}  // namespace pycore::operators
