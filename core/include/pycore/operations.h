// What Python's operations mean, on any values. Each may run Python code.
#pragma once

#include "pycore/type.h"

namespace pycore {

Result<bool> is_true_slowly(Thread& thread, Value value);
PYCORE_INLINE Result<bool> is_true(Thread& thread, Value value) {
    if (value.is_bool())
        return value.as_bool();
    return is_true_slowly(thread, value);
}

Result<Ref<Str>> repr(Thread& thread, Value value);
Result<Ref<Str>> to_str(Thread& thread, Value value);
Result<Ref<Str>> ascii_repr(Thread& thread, Value value);
Result<Ref<Str>> format(Thread& thread, Value value, const Str& spec);
Result<Hash> hash(Thread& thread, Value value);
// The low bits of an address are always zero.
inline Hash hash_identity(Value value) {
    auto rotated = static_cast<Hash>(__builtin_rotateright64(value.bits(), 4));
    return rotated == -1 ? -2 : rotated;
}
Result<Hash> identity_hash_slot(Thread& thread, Value value);  // object's, by which a dict knows such a key.

// Marks a container while its repr is made, so that one which contains itself can print an ellipsis.
class ReprGuard {
public:
    ReprGuard(Thread& thread, Value container);
    ReprGuard(const ReprGuard&) = delete;
    ReprGuard& operator=(const ReprGuard&) = delete;
    ~ReprGuard();
    bool is_nested() const { return is_nested_; }

private:
    Thread& thread_;
    bool is_nested_;
};

Result<Owned> unary(Thread& thread, UnaryOp op, Value operand);
Result<Owned> binary(Thread& thread, BinaryOp op, Value left, Value right);
Result<Owned> in_place(Thread& thread, BinaryOp op, Value left, Value right);
Result<Owned> power(Thread& thread, Value base, Value exponent, Value modulus);
Result<Owned> compare(Thread& thread, CompareOp op, Value left, Value right);
Result<bool> compare_truth(Thread& thread, CompareOp op, Value left, Value right);
Result<bool> same_or_equal(Thread& thread, Value left, Value right);  // As containers compare their items.

Result<Index> length(Thread& thread, Value container);
Result<Index> length_hint(Thread& thread, Value iterable, Index fallback);
Result<Owned> get_item(Thread& thread, Value container, Value key);
Result<void> set_item(Thread& thread, Value container, Value key, Value value);  // An empty value deletes.
Result<Owned> find_item(Thread& thread, Value mapping, Value key);               // Empty in place of KeyError.
Result<bool> contains(Thread& thread, Value container, Value item);

Result<Owned> get_iterator(Thread& thread, Value iterable);
bool is_iterable(Thread& thread, Value value);
// Empty at the end: `while (Owned item = TRY(next_item(thread, iterator)))`. The iterator must have a `next` slot.
PYCORE_INLINE Result<Owned> next_item(Thread& thread, Value iterator) {
    Result<Owned> item = iterator.object().shape->type->slots.next(thread, iterator);
    if (item.failed() && thread.catch_exception(Exc::StopIteration)) [[unlikely]]
        return Owned{};
    return item;
}

Result<bool> is_instance(Thread& thread, Value value, Value class_or_tuple);
Result<bool> is_subclass(Thread& thread, Value derived, Value class_or_tuple);
inline bool is_callable(Thread& thread, Value value) { return type_of(thread, value).slots.call != nullptr; }

// types.GenericAlias(origin, arguments), and `left | right` between types.
Result<Owned> make_generic_alias(Thread& thread, Value origin, Value arguments);
Result<Owned> make_union(Thread& thread, Value left, Value right);

}  // namespace pycore
