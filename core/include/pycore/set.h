// set and frozenset. Programs can see the order of a set of numbers, so probing and growth give CPython's.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

struct SetEntry {
    static constexpr Hash deleted_hash = -1;

    Owned key;  // Empty if unused or deleted.
    Hash hash = 0;
};

struct Set : Object {
    static constexpr Kind builtin = Kind::Set;
    static bool matches(const Object& object) { return object.kind == Kind::Set || object.kind == Kind::FrozenSet; }

    // `kind` is Set or FrozenSet.
    static Result<Ref<Set>> from_iterable(Thread& thread, Kind kind, Value iterable);
    ~Set();
    void trace(Tracer& tracer);

    Index length() const { return size; }
    Result<bool> contains(Thread& thread, Value key) const;
    Result<void> add(Thread& thread, Value key);
    Result<bool> discard(Thread& thread, Value key);
    Result<bool> contains(Thread& thread, Value key, Hash hash) const;
    Result<void> add(Thread& thread, Value key, Hash hash);
    Result<bool> discard(Thread& thread, Value key, Hash hash);
    Owned pop();                                // The set must not be empty.
    Result<void> drop_deleted(Thread& thread);  // Rebuilds the table if much of it is deleted entries.
    void swap_contents(Set& other);
    Result<void> update(Thread& thread, Value iterable);
    void clear();
    SetEntry* next(size_t& position) const;  // As Dict::next().

    SetEntry* table = nullptr;
    size_t mask = 0;
    Index size = 0;
    Index filled = 0;  // Deleted entries included.
    size_t pop_position = 0;
    Hash cached_hash = -1;
};

}  // namespace pycore
