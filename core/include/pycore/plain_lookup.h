// Uses of dicts and sets that run no Python code. Where one would have to, it changes nothing and gives `undecided`.
#pragma once

#include "pycore/dict.h"
#include "pycore/number.h"
#include "pycore/set.h"

namespace pycore {

inline constexpr Value undecided = Value::from_bits(0x304);  // Not a Python value.

// Whether the first probe settles a search for a small int or a string. If so, `entry` is its entry or null.
PYCORE_INLINE bool find_at_once(const Dict& dict, Value key, DictEntry*& entry) {
    Hash hash = key.is_small_int()    ? hash_small_int(key.as_small_int())
                : key.is_exact<Str>() ? key.as<Str>().cached_hash
                                      : -1;
    if (hash == -1 || dict.size == 0)
        return false;
    uint32_t position = dict.buckets[hash & dict.bucket_mask];
    entry = position < Dict::deleted_bucket ? dict.entries + position : nullptr;
    return entry ? entry->key == key : position == Dict::unused_bucket;
}

Value get_plainly(Thread& thread, const Dict& dict, Value key);     // Borrowed, or empty if it is absent.
Value contains_plainly(Thread& thread, const Set& set, Value key);  // True or False.
Result<Value> add_plainly(Thread& thread, Set& set, Value key);     // None.
// Gives the value that was replaced, which the caller now owns, or empty.
Result<Value> exchange_plainly(Thread& thread, Dict& dict, Value key, Value value);

}  // namespace pycore
