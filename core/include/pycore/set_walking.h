#pragma once

#include "pycore/set.h"

namespace pycore {

// Set::next(), in line.
PYCORE_INLINE SetEntry* next_entry(const Set& set, size_t& position) {
    SetEntry* table = set.table;
    for (size_t at = position, end = table ? set.mask + 1 : 0; at < end; ++at) {
        if (table[at].key) {
            position = at + 1;
            return table + at;
        }
    }
    return nullptr;
}

// Fills the new set `result` with the keys of `walked` for which `key in searched` is `wanted`, in their order.
Result<void> select_keys(Thread& thread, Set& result, const Set& walked, const Set& searched, bool wanted);
Result<void> discard_keys(Thread& thread, Set& set, const Set& other);
// Removes each key of `other` that `set` has, and adds each that it lacks.
Result<void> toggle_keys(Thread& thread, Set& set, const Set& other);
// Whether, for some key of `walked`, `key in searched` is `wanted`.
Result<bool> any_membership(Thread& thread, const Set& walked, const Set& searched, bool wanted);

}  // namespace pycore
