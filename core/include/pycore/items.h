// Hashing and comparing the items of containers, with no call through a slot for the common kinds of item.
#pragma once

#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"
#include "pycore/str.h"

namespace pycore {

struct Parameter;
struct Set;

Result<Hash> hash_items(Thread& thread, Values items);  // As a tuple of them hashes.
Hash hash_frozenset(Set& set);

PYCORE_INLINE Result<Hash> hash_key(Thread& thread, Value key) {
    if (key.is_small_int())
        return hash_small_int(key.as_small_int());
    if (key.is_exact<Str>())
        return key.as<Str>().hash();
    if (key.is_exact<Tuple>())
        return hash_items(thread, key.as<Tuple>().values());
    return hash(thread, key);
}

// The outcome of a comparison that may not run Python code.
enum class Verdict : uint8_t { No, Yes, Unknown };

Verdict tuples_match(const Tuple& left, const Tuple& right, int depth = 0);

PYCORE_INLINE Verdict items_match(Value left, Value right, int depth = 0) {
    if (left == right)
        return Verdict::Yes;
    if (left.is_small_int() && right.is_small_int())
        return Verdict::No;
    if (left.is_exact<Str>() && right.is_exact<Str>())
        return left.as<Str>().equals(right.as<Str>()) ? Verdict::Yes : Verdict::No;
    if (left.is_exact<Tuple>() && right.is_exact<Tuple>())
        return tuples_match(left.as<Tuple>(), right.as<Tuple>(), depth);
    if (left.is_small_float() && right.is_small_float())
        return left.as_small_float() == right.as_small_float() ? Verdict::Yes : Verdict::No;
    return Verdict::Unknown;
}

// These two own their operands while Python code runs, so they may be given items borrowed from a mutable container.
Result<bool> items_equal_slowly(Thread& thread, Value left, Value right);
Result<bool> item_less_slowly(Thread& thread, Value left, Value right);

// `left is right or left == right`
PYCORE_INLINE Result<bool> items_equal(Thread& thread, Value left, Value right) {
    Verdict verdict = items_match(left, right);
    if (verdict != Verdict::Unknown) [[likely]]
        return verdict == Verdict::Yes;
    return items_equal_slowly(thread, left, right);
}

// `left < right`
PYCORE_INLINE Result<bool> item_less(Thread& thread, Value left, Value right) {
    if (left.is_small_int() && right.is_small_int())
        return left.as_small_int() < right.as_small_int();
    if (left.is_small_float() && right.is_small_float())
        return left.as_small_float() < right.as_small_float();
    return item_less_slowly(thread, left, right);
}

// Compares item by item. The caller keeps both alive.
Result<Owned> compare_tuples(Thread& thread, const Tuple& left, const Tuple& right, CompareOp op);
Result<Owned> compare_lists(Thread& thread, const List& left, const List& right, CompareOp op);

// A bound of a slice or of index(), as a parameter: anything with __index__, clamped.
struct SliceIndex {
    static Result<SliceIndex> from_argument(Thread& thread, Value value, Parameter parameter);
    Index from_start(Index length) const { return value >= 0 ? value : value + length < 0 ? 0 : value + length; }

    Index value = 0;
};

// What __reduce__ gives for an iterator: a built-in function, `(source,)`, and the state if there is any.
// Looking up the function can run Python code, so it is a step of its own, taken before the iterator is read.
Result<Owned> find_builtin(Thread& thread, Str& name);
Ref<Tuple> reduce_to_call(Thread& thread, Value maker, Value source, Value state = {});

}  // namespace pycore
