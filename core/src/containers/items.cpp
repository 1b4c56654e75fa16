#include "pycore/items.h"

#include <algorithm>

#include "containers/fast_paths.h"
#include "pycore/frame.h"
#include "pycore/module.h"
#include "pycore/native.h"

namespace pycore {
namespace {

constexpr int deepest_quick_match = 8;

// At the start of both.
PYCORE_INLINE Index count_identical(Values left, Values right) {
    constexpr size_t stride = 4;
    size_t length = std::min(left.size(), right.size()), at = 0;
    while (at + stride <= length && __builtin_memcmp(&left[at], &right[at], stride * sizeof(Value)) == 0)
        at += stride;
    while (at < length && left[at] == right[at])
        ++at;
    return static_cast<Index>(at);
}

template <class Sequence>
Result<Owned> compare_sequences(Thread& thread, const Sequence& left, const Sequence& right, CompareOp op) {
    for (Index at = count_identical(left.values(), right.values()); at < left.size && at < right.size; ++at) {
        if (TRY(items_equal(thread, left[at], right[at])))
            continue;
        if (at >= left.size || at >= right.size)
            break;
        if (op == CompareOp::Equal || op == CompareOp::NotEqual)
            return Value::boolean(op == CompareOp::NotEqual);
        if (left[at].is_small_int() && right[at].is_small_int())
            return Value::boolean(holds(op, left[at].as_small_int(), right[at].as_small_int()));
        TRY(thread.check_stack(" in comparison"));
        return compare(thread, op, Owned{left[at]}, Owned{right[at]});
    }
    return Value::boolean(holds(op, left.size, right.size));
}

Result<bool> tuple_less(Thread& thread, const Tuple& left, const Tuple& right) {
    for (Index at = 0; at < left.size && at < right.size; ++at) {
        if (!TRY(items_equal(thread, left[at], right[at])))
            return item_less(thread, left[at], right[at]);
    }
    return left.size < right.size;
}

}  // namespace

Result<Hash> hash_items(Thread& thread, Values items) {
    TRY(thread.check_stack(" while hashing a tuple"));
    TupleHasher hasher;
    for (Value item : items)
        hasher.add(TRY(hash_key(thread, item)));
    return hasher.finish(items.size());
}

Verdict tuples_match(const Tuple& left, const Tuple& right, int depth) {
    if (depth == deepest_quick_match)
        return Verdict::Unknown;
    for (Index at = 0; at < left.size && at < right.size; ++at) {
        if (Verdict verdict = items_match(left[at], right[at], depth + 1); verdict != Verdict::Yes)
            return verdict;
    }
    return left.size == right.size ? Verdict::Yes : Verdict::No;
}

Result<bool> items_equal_slowly(Thread& thread, Value left, Value right) {
    TRY(thread.check_stack(" in comparison"));
    return compare_truth(thread, CompareOp::Equal, Owned{left}, Owned{right});
}

Result<bool> item_less_slowly(Thread& thread, Value left, Value right) {
    if (left.is_exact<Str>() && right.is_exact<Str>())
        return left.as<Str>().compare(right.as<Str>()) < 0;
    Owned kept_left = left;
    Owned kept_right = right;
    if (left.is_exact<Tuple>() && right.is_exact<Tuple>()) {
        TRY(thread.check_stack(" in comparison"));
        return tuple_less(thread, left.as<Tuple>(), right.as<Tuple>());
    }
    return compare_truth(thread, CompareOp::Less, left, right);
}

Result<Owned> compare_tuples(Thread& thread, const Tuple& left, const Tuple& right, CompareOp op) {
    return compare_sequences(thread, left, right, op);
}

Result<Owned> compare_lists(Thread& thread, const List& left, const List& right, CompareOp op) {
    if (left.size != right.size && (op == CompareOp::Equal || op == CompareOp::NotEqual))
        return Value::boolean(op == CompareOp::NotEqual);
    return compare_sequences(thread, left, right, op);
}

Result<SliceIndex> SliceIndex::from_argument(Thread& thread, Value value, Parameter) {
    if (value.is_small_int())
        return SliceIndex{value.as_small_int()};
    if (!has_index(thread, value))
        return thread.raise(Exc::TypeError, "slice indices must be integers or have an __index__ method");
    return SliceIndex{TRY(to_clamped_index(thread, value))};
}

Result<Owned> find_builtin(Thread& thread, Str& name) {
    Owned found =
        TRY(find_item(thread, thread.frame ? thread.frame->builtins() : Value{builtins_namespace(thread)}, name));
    if (!found)
        return thread.raise_with(Exc::AttributeError, name);
    return found;
}

Ref<Tuple> reduce_to_call(Thread& thread, Value maker, Value source, Value state) {
    Ref<Tuple> arguments = Tuple::of(thread, {source});
    return state ? Tuple::of(thread, {maker, arguments, state}) : Tuple::of(thread, {maker, arguments});
}

Hash plain_hash(Thread& thread, Value key, int depth) {
    constexpr int deepest_tuple = 8;
    if (key.is_exact<Tuple>() && depth < deepest_tuple) {
        TupleHasher hasher;
        for (Value item : key.as<Tuple>()) {
            Hash hash = plain_hash(thread, item, depth + 1);
            if (hash == unknown_hash)
                return unknown_hash;
            hasher.add(hash);
        }
        return hasher.finish(key.as<Tuple>().size);
    }
    bool is_plain = !key.is_object() || key.is_exact<Str>() || key.is_exact<Int>() || key.is_exact<Bytes>() ||
                    key.is_exact<Float>() || type_of(thread, key).slots.hash == thread.type(Kind::Object).slots.hash;
    return is_plain ? hash_key(thread, key).take() : unknown_hash;
}

}  // namespace pycore
