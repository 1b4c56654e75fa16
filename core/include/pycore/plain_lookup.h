// Uses of dicts and sets that run no Python code. Where one would have to, it changes nothing and gives `undecided`.
#pragma once

#include "pycore/number.h"
#include "pycore/probes.h"

namespace pycore {

inline constexpr Value undecided = Value::from_bits(0x304);  // Not a Python value.
inline constexpr Hash unknown_hash = -1;

// The hash of a small int, or of a string that has been hashed before. Otherwise unknown_hash.
PYCORE_INLINE Hash hash_at_once(Value key) {
    if (key.is_small_int())
        return hash_small_int(key.as_small_int());
    return key.is_exact<Str>() ? key.as<Str>().cached_hash : unknown_hash;
}

// Whether a search for a small int or a string ends with no keys to compare. If so, `entry` is its entry or null.
PYCORE_INLINE bool find_at_once(const Dict& dict, Value key, DictEntry*& entry) {
    Hash hash = hash_at_once(key);
    if (hash == unknown_hash || dict.size == 0)
        return false;
    for (DictProbe probe{dict, hash}; probe.bucket() != Dict::unused_bucket; probe.advance()) {
        if (probe.bucket() == Dict::deleted_bucket)
            continue;
        entry = dict.entries + probe.bucket();
        if (entry->hash == hash)
            return entry->key == key;
    }
    entry = nullptr;
    return true;
}

PYCORE_INLINE bool find_at_once(const Set& set, Value key, bool& is_there) {
    Hash hash = hash_at_once(key);
    if (hash == unknown_hash || !set.table)
        return false;
    for (SetProbe probe{set, hash}; !probe.is_at_unused(); probe.advance()) {
        if (probe.entry().hash == hash) {
            is_there = true;
            return probe.entry().key == key;
        }
    }
    is_there = false;
    return true;
}

Value get_plainly(Thread& thread, const Dict& dict, Value key);     // Borrowed, or empty if it is absent.
Value contains_plainly(Thread& thread, const Set& set, Value key);  // True or False.
Result<Value> add_plainly(Thread& thread, Set& set, Value key);     // None.
// Gives the value that was replaced, which the caller now owns, or empty.
Result<Value> exchange_plainly(Thread& thread, Dict& dict, Value key, Value value);

}  // namespace pycore
