// What happens when a count reaches zero: the finalizer, then weak callbacks, then the release of what was owned.
#include "heap/destroy.h"

#include "heap/pages.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/exception.h"
#include "pycore/native.h"
#include "pycore/sequence.h"
#include "pycore/str.h"
#include "pycore/tier.h"

namespace pycore {
namespace {

// Objects nested deeper than this wait until the outermost one is gone, which bounds the use of the C stack.
constexpr int deepest_nesting = 100;

struct Nesting {
    int depth;
    std::vector<Object*>* waiting;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local Nesting nesting{};

// A plain loop will do: nothing can reach an object that is being taken apart.
PYCORE_INLINE void release_all(const Owned* values, size_t count) {
    for (const Owned* end = values + count; values != end; ++values)
        release(values->get());
}

PYCORE_INLINE void release_from_last(const Tuple& tuple) {
    for (Index position = tuple.size; position-- > 0;)
        release(tuple[position]);
}

// Only the thread that holds the interpreter's lock postpones, and it releases them before it lets the lock go.
struct PostponedObjects : std::vector<Object*> {};

[[gnu::cold]] bool keep_for_later(Thread& thread, Object& object) {
    object.refcount = 1;
    thread.state<PostponedObjects>().push_back(&object);
    thread.tier_must_leave = true;
    return false;
}

// Gives false if the object must stay for now.
[[gnu::noinline]] bool tell_watcher_of_death(Object& object) {
    if (Thread& thread = Thread::current(); thread.postpones_finalizers)
        return keep_for_later(thread, object);
    tell_watcher(object, true);
    return true;
}

// Gives false if the finalizer stored a new reference, or must wait.
[[gnu::noinline]] bool say_farewell(Object& object) {
    Thread& thread = Thread::current();
    if (thread.postpones_finalizers)
        return keep_for_later(thread, object);
    object.refcount = 1;
    finalize_once(thread, object);
    if (--object.refcount != 0)
        return false;
    if (object.flags & ObjectHeader::weakly_referenced) {
        std::vector<Ref<WeakRef>> to_call;
        clear_weak_references(thread, object, &to_call);
        if (!to_call.empty())
            run_weak_callbacks(thread, std::move(to_call));
    }
    return true;
}

PYCORE_INLINE void dismantle(Object& object) {
    if ((object.shape->type->slots.finalize && !(object.flags & ObjectHeader::finalized)) ||
        (object.flags & ObjectHeader::weakly_referenced)) [[unlikely]] {
        if (!say_farewell(object))
            return;
    }
    const Shape& shape = *object.shape;
    if (object.kind == Kind::Object)
        release_all(&field_at(object, sizeof(Object)), shape.field_count);
    else if (object.exact_kind == Kind::Tuple)
        release_from_last(static_cast<Tuple&>(object));
    else if (is_watched(object) && !tell_watcher_of_death(object)) [[unlikely]]
        return;
    else
        take_apart(object);
    free_object(object, shape);
    if (shape.owns_type)
        release(*shape.type);
}

[[gnu::cold, gnu::noinline]] void postpone(Object& object) {
    if (!nesting.waiting)
        nesting.waiting = new std::vector<Object*>;
    nesting.waiting->push_back(&object);
}

[[gnu::cold, gnu::noinline]] void dismantle_waiting() {
    while (!nesting.waiting->empty()) {
        Object& object = *nesting.waiting->back();
        nesting.waiting->pop_back();
        dismantle(object);
    }
    delete std::exchange(nesting.waiting, nullptr);
}

[[gnu::noinline]] void destroy_container(Object& object) {
    int depth = nesting.depth;
    if (depth >= deepest_nesting) [[unlikely]]
        return postpone(object);
    nesting.depth = depth + 1;
    dismantle(object);
    if (nesting.waiting && depth == 0) [[unlikely]]
        dismantle_waiting();
    nesting.depth = depth;
}

// Releases items from the last, up to one that would die. Gives how many are left.
PYCORE_INLINE Index release_shared(const Owned* items, Index count) {
    for (; count > 0; --count) {
        Value item = items[count - 1];
        if (!item.is_object())
            continue;
        if (item.object().refcount == 1)
            break;
        --item.object().refcount;
    }
    return count;
}

// Most tuples hold nothing that dies with them, and so need no guard against nesting.
PYCORE_INLINE void destroy_tuple(Tuple& tuple) {
    if (Index left = release_shared(tuple.items(), tuple.size)) {
        tuple.size = left;
        return destroy_container(tuple);
    }
    free_object(tuple, *tuple.shape);
}

// Whether its death concerns nothing but the members of its layout.
PYCORE_INLINE bool dies_unnoticed(Object& object) {
    const Shape& shape = *object.shape;
    return shape.field_count == 0 && !shape.owns_type && !shape.type->slots.finalize &&
           !(object.flags & ObjectHeader::weakly_referenced) && !is_watched(object);
}

// Empties the reference, unless its object would die.
template <class T>
PYCORE_INLINE bool drop_if_shared(Ref<T>& reference) {
    if (Value value = reference.or_none(); value.is_object()) {
        if (value.object().refcount == 1)
            return false;
        --value.object().refcount;
        new (&reference) Ref<T>;
    }
    return true;
}

// The same goes for the other objects that last only for a statement. Gives false if more must be done.
PYCORE_INLINE bool empty_quickly(Object& object) {
    switch (object.exact_kind) {
    case Kind::List: {
        constexpr Index longest = 16;
        auto& list = static_cast<List&>(object);
        if (list.capacity > longest || (list.size = release_shared(list.storage, list.size)) != 0)
            return false;
        free_storage(list.storage, list.capacity * sizeof(Owned));
        return true;
    }
    case Kind::Slice: {
        const auto& slice = static_cast<Slice&>(object);
        return !slice.start.is_object() && !slice.stop.is_object() && !slice.step.is_object();
    }
    case Kind::Range: {
        const auto& range = static_cast<Range&>(object);
        return !range.start.is_object() && !range.stop.is_object() && !range.step.is_object() &&
               !range.length.is_object();
    }
    case Kind::NativeFunction: {
        auto& function = static_cast<NativeFunction&>(object);
        return dies_unnoticed(object) && !function.module_name.is_object() && drop_if_shared(function.parameters) &&
               drop_if_shared(function.owner) && drop_if_shared(function.self);
    }
    case Kind::ListIterator:
        return !static_cast<ListIterator&>(object).sequence;
    case Kind::TupleIterator:
        return !static_cast<TupleIterator&>(object).sequence;
    case Kind::BoundMethod: {
        const auto& method = static_cast<BoundMethod&>(object);
        auto is_shared = [](Value part) { return part.is_object() && part.object().refcount > 1; };
        // A dialect's methods may hold more.
        if (object.shape->instance_size != sizeof(BoundMethod) || (object.flags & ObjectHeader::weakly_referenced) ||
            !is_shared(method.function) || !is_shared(method.self) || method.function == method.self)
            return false;
        --method.function.object().refcount;
        --method.self.object().refcount;
        return true;
    }
    default:
        return false;
    }
}

[[gnu::noinline]] void destroy_holder(Object& object) {
    if (!empty_quickly(object))
        return destroy_container(object);
    free_object(object, *object.shape);
}

[[gnu::noinline]] void destroy_native(Object& object) {
    if (object.shape->type->layout->destruct || !dies_unnoticed(object))
        return destroy_container(object);
    free_object(object, *object.shape);
}

[[gnu::noinline]] void destroy_interned(Str& text) {
    forget_interned(text);
    free_object(text, *text.shape);
}

constexpr uint64_t bit(Kind kind) { return uint64_t{1} << static_cast<unsigned>(kind); }
// These own nothing, and have neither finalizers nor weak references.
constexpr uint64_t leaf_kinds = bit(Kind::Int) | bit(Kind::Float) | bit(Kind::Complex) | bit(Kind::Str) |
                                bit(Kind::Bytes) | bit(Kind::RangeIterator);
constexpr uint64_t fleeting_kinds = bit(Kind::List) | bit(Kind::Slice) | bit(Kind::ListIterator) |
                                    bit(Kind::TupleIterator) | bit(Kind::BoundMethod) | bit(Kind::Range) |
                                    bit(Kind::NativeFunction);

}  // namespace

void destroy(Object& object) {
    if (object.exact_kind == Kind::Tuple)
        return destroy_tuple(static_cast<Tuple&>(object));
    if (!(bit(object.kind) & leaf_kinds) || (object.exact_kind == Kind::Native && !object.shape->type->has(IsWide))) {
        if (bit(object.exact_kind) & fleeting_kinds)
            return destroy_holder(object);
        return object.kind == Kind::Native ? destroy_native(object) : destroy_container(object);
    }
    if (object.kind == Kind::Str && static_cast<Str&>(object).is_interned()) [[unlikely]]
        return destroy_interned(static_cast<Str&>(object));
    free_object(object, *object.shape);
}

void release_postponed(Thread& thread) {
    for (Object* object : std::exchange(thread.state<PostponedObjects>(), {}))
        release(*object);
}

void take_apart(Object& object) {
    const Shape& shape = *object.shape;
    if (shape.field_count != 0)
        release_all(fields_of(object), shape.field_count);
    if (auto destruct = shape.type->layout->destruct)
        destruct(object);
}

void finalize_once(Thread& thread, Object& object) {
    auto finalize = object.shape->type->slots.finalize;
    if (!finalize || (object.flags & ObjectHeader::finalized) || thread.heap.state->is_closing)
        return;
    object.flags |= ObjectHeader::finalized;
    Ref<Exception> pending = std::move(thread.exception);
    if (finalize(thread, object).failed())
        report_unraisable(thread, object);
    thread.exception = std::move(pending);
}

}  // namespace pycore
