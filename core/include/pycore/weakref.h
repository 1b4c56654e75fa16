// Weak references. The interpreter keeps each object's list of them in a table, so objects need no word for it.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

// The layout of references and of proxies.
struct WeakRef : Object {
    static constexpr Kind builtin = Kind::WeakRef;

    // Shares the existing reference if there is no callback. Raises if the referent does not allow it.
    static Result<Ref<WeakRef>> create(Thread& thread, Value referent, Value callback = None);
    ~WeakRef();
    void trace(Tracer& tracer) { tracer(callback); }
    Value get() const { return referent && referent->refcount > 0 ? Value{*referent} : Value{}; }  // Empty if dead.

    Object* referent = nullptr;
    Owned callback;
    Hash cached_hash = -1;
    WeakRef* previous = nullptr;
    WeakRef* next = nullptr;
};

}  // namespace pycore
