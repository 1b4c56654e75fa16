// Lengths, subscripts and membership.
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/dict.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"
#include "pycore/sequence.h"

namespace pycore {
namespace {

Result<Owned> subscript_class(Thread& thread, Type& type, Value key) {
    if (&type == &thread.type(Kind::Type))
        return make_generic_alias(thread, type, key);
    Owned method = TRY(find_attr(thread, type, thread.name<"__class_getitem__">()));
    if (!method || method.is_none())
        return thread.raise(Exc::TypeError, "type '{}' is not subscriptable", type);
    return call(thread, method, key);
}

}  // namespace

Result<bool> contains_by_iterating(Thread& thread, Value container, Value wanted) {
    Result<Owned> iterator = get_iterator(thread, container);
    if (iterator.failed()) {
        if (thread.catch_exception(Exc::TypeError))
            return thread.raise(Exc::TypeError, "argument of type '{}' is not iterable", TypeName{container});
        return Raised{};
    }
    while (Owned item = TRY(next_item(thread, iterator.value()))) {
        if (TRY(same_or_equal(thread, item, wanted)))
            return true;
        TRY(thread.poll());
    }
    return false;
}

Result<Index> length(Thread& thread, Value container) {
    if (auto* slot = type_of(thread, container).slots.length) [[likely]]
        return slot(thread, container);
    return thread.raise(Exc::TypeError, "object of type '{}' has no len()", TypeName{container});
}

Result<Index> length_hint(Thread& thread, Value iterable, Index fallback) {
    if (auto* slot = type_of(thread, iterable).slots.length) {
        // A class of another object model has the slot whether or not it has a length.
        Exc absent = type_of(thread, iterable).has(HasOwnModel) ? Exc::AttributeError : Exc::TypeError;
        if (Result<Index> exact = slot(thread, iterable);
            exact.ok() || !(thread.catch_exception(absent) || thread.catch_exception(Exc::TypeError)))
            return exact;
    }
    Owned method = type_of(thread, iterable).lookup(thread, thread.name<"__length_hint__">());
    if (!method)
        return fallback;
    Result<Owned> outcome = call_unbound(thread, method, iterable, {});
    if (outcome.failed()) {
        if (thread.catch_exception(Exc::TypeError))
            return fallback;
        return Raised{};
    }
    Value hint = outcome.value();
    if (hint == NotImplemented)
        return fallback;
    if (!is_int(hint))
        return thread.raise(Exc::TypeError, "__length_hint__ must be an integer, not {}", TypeName{hint});
    Index count = TRY(to_index(thread, hint));
    if (count < 0)
        return thread.raise(Exc::ValueError, "__length_hint__() should return >= 0");
    return count;
}

Result<Owned> get_item(Thread& thread, Value container, Value key) {
    if (key.is_small_int() && (container.is_exact<List>() || container.is_exact<Tuple>())) {
        if (Values items = items_of(container); static_cast<size_t>(key.as_small_int()) < items.size())
            return items[key.as_small_int()];
    }
    if (BinarySlot slot = type_of(thread, container).slots.get_item) [[likely]]
        return slot(thread, container, key);
    if (container.is<Type>() && semantics(thread).has_class_hooks)
        return subscript_class(thread, container.as<Type>(), key);
    return thread.raise(Exc::TypeError, "'{}' object is not subscriptable", TypeName{container});
}

Result<void> set_item(Thread& thread, Value container, Value key, Value value) {
    const Type& type = type_of(thread, container);
    if (type.slots.set_item) [[likely]]
        return type.slots.set_item(thread, container, key, value);
    if (value)
        return thread.raise(Exc::TypeError, "'{}' object does not support item assignment", type);
    bool is_sequence_deletion = has_index(thread, key) && (type.slots.length || type.has(IsClass));
    return thread.raise(Exc::TypeError, "'{}' object {} support item deletion", type,
                        is_sequence_deletion ? "doesn't" : "does not");
}

Result<Owned> find_item(Thread& thread, Value mapping, Value key) {
    if (mapping.is_exact<Dict>())
        return mapping.as<Dict>().get(thread, key);
    Result<Owned> item = get_item(thread, mapping, key);
    if (item.failed() && thread.catch_exception(Exc::KeyError))
        return Owned{};
    return item;
}

Result<bool> contains(Thread& thread, Value container, Value item) {
    if (auto* slot = type_of(thread, container).slots.contains) [[likely]]
        return slot(thread, container, item);
    return contains_by_iterating(thread, container, item);
}

}  // namespace pycore
