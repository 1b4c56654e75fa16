// The `memo` attribute of a Pickler or an Unpickler. The owner has clear_memo() and copy_memo().
#pragma once

#include "pickle.h"

namespace pycore::pickle {

template <class Owner>
struct MemoProxy : Object {
    static const TypeSpec spec;

    explicit MemoProxy(Owner& object) : owner{object} {}
    void trace(Tracer& tracer) { tracer(owner); }

    static Owned of(Thread& thread, Owner& object) { return make<MemoProxy>(thread, object); }
    static void clear(Thread& thread, MemoProxy& self) { Owner::clear_memo(thread, *self.owner); }
    static Result<Ref<Dict>> copy(Thread& thread, MemoProxy& self) { return self.owner->copy_memo(thread); }
    static Result<Owned> reduce(Thread& thread, MemoProxy& self) {
        return reduce_to_call(thread, thread.type<Dict>(), TRY(copy(thread, self)));
    }

    // What an assignment to `memo` gives, as a dict.
    static Result<Ref<Dict>> contents_of(Thread& thread, Value value) {
        if (!value)
            return thread.raise(Exc::TypeError, "attribute deletion is not supported");
        if (!value.is<MemoProxy>() && !value.is<Dict>())
            return thread.raise(Exc::TypeError, "'memo' attribute must be a {} object or dict, not {}",
                                *thread.type<MemoProxy>().name, TypeName{value});
        return value.is<Dict>() ? value.as<Dict>().copy(thread) : copy(thread, value.as<MemoProxy>());
    }

    Ref<Owner> owner;
};

template <class Owner>
inline constexpr MethodDef memo_proxy_methods[] = {
    method<"clear(self, /)", MemoProxy<Owner>::clear>("Forgets every object."),
    method<"copy(self, /)", MemoProxy<Owner>::copy>("Gives the memo as a new dict."),
    method<"__reduce__(self, /)", MemoProxy<Owner>::reduce>(reduce_doc),
};

template <class Owner>
constinit const TypeSpec MemoProxy<Owner>::spec{
    .name = Owner::memo_proxy_name,
    .layout = &layout_of<MemoProxy<Owner>>,
    .methods = memo_proxy_methods<Owner>,
    .slots = [](Slots& slots) { slots.hash = unhashable; },
};

}  // namespace pycore::pickle
