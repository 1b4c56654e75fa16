#include "set_algebra.h"

#include "pycore/dict.h"
#include "pycore/items.h"
#include "pycore/set_walking.h"

namespace pycore::builtins {
namespace {

// Steps through the keys of any iterable with their hashes, which sets and dicts already hold.
class Keys {
public:
    static Keys of_table(Value set_or_dict) { return Keys{set_or_dict, false}; }
    static Result<Keys> of_iterable(Thread& thread, Value iterable) {
        return Keys{TRY(get_iterator(thread, iterable)), true};
    }
    Keys() = default;

    PYCORE_INLINE Result<bool> next(Thread& thread) {
        // Released first, since its finalizer may change the table.
        key = Owned{};
        if (!is_iterator_)
            return source_.is<Set>() ? take(next_entry(source_.as<Set>(), position_))
                                     : take(source_.as<Dict>().next(position_));
        TRY(thread.poll());
        key = TRY(next_item(thread, source_));
        if (key)
            hash = TRY(hash_key(thread, key));
        return !key.is_empty();
    }

    Owned key;
    Hash hash = 0;

private:
    Keys(Owned source, bool is_iterator) : source_{std::move(source)}, is_iterator_{is_iterator} {}

    bool take(const auto* entry) {
        if (entry) {
            key = entry->key;
            hash = entry->hash;
        }
        return entry != nullptr;
    }

    Owned source_;
    size_t position_ = 0;
    bool is_iterator_ = false;
};

Ref<Set> empty_like(Thread& thread, const Set& set) { return make_as<Set>(thread, thread.type(set.kind)); }

// Whether, for some key, `key in set` is `wanted`.
Result<bool> any_membership(Thread& thread, Keys keys, const Set& set, bool wanted) {
    while (TRY(keys.next(thread))) {
        if (TRY(set.contains(thread, keys.key, keys.hash)) == wanted)
            return true;
    }
    return false;
}

}  // namespace

Result<Ref<Set>> copy_of(Thread& thread, const Set& set) { return Set::from_iterable(thread, set.kind, set); }

Result<Ref<Set>> intersection(Thread& thread, const Set& set, Value other) {
    if (other == Value{set})
        return copy_of(thread, set);
    Ref<Set> result = empty_like(thread, set);
    if (const Set* second = other.as_if<Set>()) {
        bool walks_first = second->size > set.size;
        TRY(select_keys(thread, *result, walks_first ? set : *second, walks_first ? *second : set, true));
        return result;
    }
    for (Keys keys = TRY(Keys::of_iterable(thread, other)); TRY(keys.next(thread));) {
        if (TRY(set.contains(thread, keys.key, keys.hash)))
            TRY(result->add(thread, keys.key, keys.hash));
        if (result->size > 0 && result->size >= set.size)
            break;
    }
    return result;
}

Result<Ref<Set>> difference(Thread& thread, const Set& set, Value other) {
    Index other_size = other.is<Set>() ? other.as<Set>().size : other.is_exact<Dict>() ? other.as<Dict>().length() : -1;
    if (set.size / 4 > other_size) {
        Ref<Set> result = TRY(copy_of(thread, set));
        TRY(difference_update(thread, *result, other));
        return result;
    }
    Ref<Set> result = empty_like(thread, set);
    if (other.is<Set>()) {
        TRY(select_keys(thread, *result, set, other.as<Set>(), false));
        return result;
    }
    for (Keys keys = Keys::of_table(set); TRY(keys.next(thread));) {
        if (!TRY(other.as<Dict>().find(thread, keys.key, keys.hash)))
            TRY(result->add(thread, keys.key, keys.hash));
    }
    return result;
}

Result<Ref<Set>> symmetric_difference(Thread& thread, const Set& set, Value other) {
    Ref<Set> result = TRY(Set::from_iterable(thread, set.kind, other));
    TRY(symmetric_difference_update(thread, *result, set));
    return result;
}

Result<Ref<Set>> union_of(Thread& thread, const Set& set, Value other) {
    Ref<Set> result = TRY(copy_of(thread, set));
    if (other != Value{set})
        TRY(result->update(thread, other));
    return result;
}

Result<void> intersection_update(Thread& thread, Set& set, Value other) {
    set.swap_contents(*TRY(intersection(thread, set, other)));
    return {};
}

Result<void> difference_update(Thread& thread, Set& set, Value other) {
    if (other == Value{set}) {
        set.clear();
        return {};
    }
    Owned unwanted = other;
    if (other.is<Set>() && other.as<Set>().size / 8 > set.size)
        unwanted = TRY(intersection(thread, set, other));
    if (unwanted.is<Set>()) {
        TRY(discard_keys(thread, set, unwanted.as<Set>()));
    } else {
        for (Keys keys = TRY(Keys::of_iterable(thread, unwanted)); TRY(keys.next(thread));)
            TRY(set.discard(thread, keys.key, keys.hash));
    }
    return set.drop_deleted(thread);
}

Result<void> symmetric_difference_update(Thread& thread, Set& set, Value other) {
    if (other == Value{set}) {
        set.clear();
        return {};
    }
    Owned distinct = other;
    if (!other.is<Set>() && !other.is_exact<Dict>())
        distinct = TRY(Set::from_iterable(thread, Kind::Set, other));
    if (distinct.is<Set>())
        return toggle_keys(thread, set, distinct.as<Set>());
    for (Keys keys = Keys::of_table(distinct); TRY(keys.next(thread));) {
        if (!TRY(set.discard(thread, keys.key, keys.hash)))
            TRY(set.add(thread, keys.key, keys.hash));
    }
    return {};
}

Result<void> union_update(Thread& thread, Set& set, Value other) { return set.update(thread, other); }

Result<bool> is_subset(Thread& thread, const Set& set, Value other) {
    if (!other.is<Set>())
        return TRY(intersection(thread, set, other))->size == set.size;
    return set.size <= other.as<Set>().size && !TRY(any_membership(thread, set, other.as<Set>(), false));
}

Result<bool> is_superset(Thread& thread, const Set& set, Value other) {
    if (other.is<Set>())
        return is_subset(thread, other.as<Set>(), set);
    return !TRY(any_membership(thread, TRY(Keys::of_iterable(thread, other)), set, false));
}

Result<bool> is_disjoint(Thread& thread, const Set& set, Value other) {
    if (other == Value{set})
        return set.size == 0;
    if (!other.has_exact_kind(Kind::Set) && !other.has_exact_kind(Kind::FrozenSet))
        return !TRY(any_membership(thread, TRY(Keys::of_iterable(thread, other)), set, true));
    if (other.as<Set>().size > set.size)
        return !TRY(any_membership(thread, set, other.as<Set>(), true));
    return !TRY(any_membership(thread, other.as<Set>(), set, true));
}

}  // namespace pycore::builtins
