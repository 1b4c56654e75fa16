// Ordering tuples in line, for the loops of sorts and heaps.
#pragma once

#include "pycore/items.h"

namespace pycore {

// `left < right`, if numbers and strings settle it. Runs no Python code.
PYCORE_INLINE Verdict tuple_less_plainly(const Tuple& left, const Tuple& right) {
    auto verdict = [](bool is_less) { return static_cast<Verdict>(is_less); };
    for (Index at = 0; at < left.size && at < right.size; ++at) {
        Value first = left[at];
        Value second = right[at];
        if (first == second)
            continue;
        if (first.is_small_int() && second.is_small_int())
            return verdict(first.as_small_int() < second.as_small_int());
        if (first.is_small_float() && second.is_small_float()) {
            if (first.as_small_float() != second.as_small_float())
                return verdict(first.as_small_float() < second.as_small_float());
        } else if (!first.is_exact<Str>() || !second.is_exact<Str>()) {
            return Verdict::Unknown;
        } else if (auto order = first.as<Str>().compare(second.as<Str>()); order != 0) {
            return verdict(order < 0);
        }
    }
    return verdict(left.size < right.size);
}

// item_less(), for where the items are often tuples.
PYCORE_INLINE Result<bool> key_less(Thread& thread, Value left, Value right) {
    if (!left.is_small_int() && left.is_exact<Tuple>() && right.is_exact<Tuple>()) {
        if (Verdict verdict = tuple_less_plainly(left.as<Tuple>(), right.as<Tuple>()); verdict != Verdict::Unknown)
            return verdict == Verdict::Yes;
    }
    return item_less(thread, left, right);
}

}  // namespace pycore
