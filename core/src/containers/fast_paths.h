// What lets the commonest lookups and allocations finish without a call, and so without saving registers.
#pragma once

#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/plain_lookup.h"
#include "pycore/sequence.h"
#include "pycore/str_comparison.h"

namespace pycore {

// The rounds of xxHash64, with CPython's ending: the order of a set of tuples depends on it.
class TupleHasher {
public:
    PYCORE_INLINE void add(Hash item) {
        state_ = __builtin_rotateleft64(state_ + static_cast<uint64_t>(item) * prime_2, 31) * prime_1;
    }
    PYCORE_INLINE Hash finish(size_t count) const {
        uint64_t hash = state_ + (count ^ prime_5 ^ 3527539U);
        return hash == ~uint64_t{0} ? 1546275796 : static_cast<Hash>(hash);
    }

private:
    static constexpr uint64_t prime_1 = 11400714785074694791U;
    static constexpr uint64_t prime_2 = 14029467366897019727U;
    static constexpr uint64_t prime_5 = 2870177450012600261U;

    uint64_t state_ = prime_5;
};

PYCORE_INLINE Hash ready_item_hash(Value key) {
    if (key.is_small_int() || key.is_exact<Str>())
        return hash_at_once(key);
    bool is_by_identity = key.is_object() && key.object().shape->type->slots.hash == identity_hash_slot;
    return is_by_identity ? hash_identity(key) : unknown_hash;
}

// The hash of a small int, a string that has been hashed before, an object that keeps object's, or a tuple of those.
PYCORE_INLINE Hash ready_hash(Value key) {
    if (key.is_small_int() || !key.is_exact<Tuple>())
        return ready_item_hash(key);
    TupleHasher hasher;
    for (Value item : key.as<Tuple>()) {
        Hash hash = ready_item_hash(item);
        if (hash == unknown_hash)
            return unknown_hash;
        hasher.add(hash);
    }
    return hasher.finish(key.as<Tuple>().size);
}

// The hash of any key whose hashing runs no Python code and cannot fail. Otherwise unknown_hash.
Hash plain_hash(Thread& thread, Value key, int depth = 0);

// True only for equal keys, but not for all of them: the same object, equal strings, or tuples of the same objects.
PYCORE_INLINE bool is_same_key(Value stored, Value key) {
    if (stored == key)
        return true;
    if (stored.is_exact<Str>() && key.is_exact<Str>())
        return is_same_text(stored.as<Str>(), key.as<Str>());
    if (!stored.is_exact<Tuple>() || !key.is_exact<Tuple>() || stored.as<Tuple>().size != key.as<Tuple>().size)
        return false;
    const Value* other = stored.as<Tuple>().begin();
    for (Value item : key.as<Tuple>()) {
        if (item != *other++)
            return false;
    }
    return true;
}

template <class Item>
PYCORE_INLINE Result<Item*> allocate_items(Thread& thread, size_t bytes) {
    void* block = thread.heap.try_allocate(Heap::size_class(bytes, false));
    return static_cast<Item*>(block ? block : TRY(allocate_storage(thread, bytes)));
}

}  // namespace pycore
