#include "heap/pages.h"
#include "pycore/call.h"
#include "pycore/exception.h"
#include "pycore/weak_lists.h"

namespace pycore {
namespace {

WeakTable& table_of(Thread& thread) { return thread.heap.state->weak_references; }

bool is_shared(const WeakRef& reference) { return !reference.callback && !reference.shape->type->has(IsClass); }

void attach(Thread& thread, WeakRef& reference, Object& referent) {
    reference.referent = &referent;
    referent.flags |= ObjectHeader::weakly_referenced;
    WeakRef** place = &table_of(thread)[&referent];
    if (!is_shared(reference) || !Value{reference}.is_exact<WeakRef>()) {
        for (; *place && is_shared(**place); place = &(*place)->next)
            reference.previous = *place;
    }
    reference.next = std::exchange(*place, &reference);
    if (reference.next)
        reference.next->previous = &reference;
}

}  // namespace

WeakRef* first_weak_reference(Thread& thread, Value referent) {
    if (!referent.is_object() || !(referent.object().flags & ObjectHeader::weakly_referenced))
        return nullptr;
    return table_of(thread).find(&referent.object())->second;
}

Result<Ref<WeakRef>> create_weak_reference(Thread& thread, Type& type, Value referent, Value callback) {
    if (!type_of(thread, referent).has(WeaklyReferenceable))
        return thread.raise(Exc::TypeError, "cannot create weak reference to '{}' object", TypeName{referent});
    bool has_callback = callback && !callback.is_none();
    if (!has_callback) {
        for (WeakRef* known = first_weak_reference(thread, referent); known && is_shared(*known); known = known->next) {
            if (known->shape->type == &type && known->refcount != 0)
                return *known;
        }
    }
    Ref<WeakRef> reference = make_as<WeakRef>(thread, type);
    reference->kind = Kind::WeakRef;  // A proxy's type is a plugin's, but the collector must know it for what it is.
    if (has_callback)
        reference->callback = callback;
    attach(thread, *reference, referent.object());
    return reference;
}

Result<Ref<WeakRef>> WeakRef::create(Thread& thread, Value referent, Value callback) {
    return create_weak_reference(thread, thread.type<WeakRef>(), referent, callback);
}

WeakRef::~WeakRef() {
    if (referent)
        detach(Thread::current(), *this);
}

void detach(Thread& thread, WeakRef& reference) {
    Object* referent = std::exchange(reference.referent, nullptr);
    if (!referent)
        return;
    WeakRef* previous = std::exchange(reference.previous, nullptr);
    WeakRef* next = std::exchange(reference.next, nullptr);
    if (next)
        next->previous = previous;
    if (previous) {
        previous->next = next;
    } else if (next) {
        table_of(thread)[referent] = next;
    } else {
        table_of(thread).erase(referent);
        referent->flags &= ~ObjectHeader::weakly_referenced;
    }
}

void clear_weak_references(Thread& thread, Object& referent, std::vector<Ref<WeakRef>>* to_call) {
    WeakRef* reference = first_weak_reference(thread, referent);
    if (!reference)
        return;
    table_of(thread).erase(&referent);
    referent.flags &= ~ObjectHeader::weakly_referenced;
    while (reference) {
        if (to_call && reference->callback && reference->refcount != 0)
            to_call->emplace_back(*reference);
        reference->referent = nullptr;
        reference->previous = nullptr;
        reference = std::exchange(reference->next, nullptr);
    }
}

void run_weak_callbacks(Thread& thread, std::vector<Ref<WeakRef>> references) {
    if (thread.heap.state->is_closing)
        return;
    Ref<Exception> pending = std::move(thread.exception);
    for (Ref<WeakRef>& reference : references) {
        Owned callback = std::move(reference->callback);
        if (callback && call(thread, callback, reference).failed())
            report_unraisable(thread, callback);
    }
    thread.exception = std::move(pending);
}

}  // namespace pycore
