// An Owned is one word that nothing points back to, so items are moved as raw memory.
#include <algorithm>
#include <cstring>

#include "containers/fast_paths.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"
#include "pycore/set_walking.h"
#include "pycore/sink.h"

namespace pycore {
namespace {

constexpr Index longest_list = INT64_MAX / sizeof(Owned) / 2;

void move_items(Owned* to, const Owned* from, Index count) {
    if (count > 0)
        std::memmove(static_cast<void*>(to), from, count * sizeof(Owned));
}

PYCORE_INLINE Result<void> set_capacity(Thread& thread, List& list, Index capacity) {
    if (capacity > longest_list)
        return thread.raise(Exc::MemoryError);
    size_t bytes = capacity * sizeof(Owned);
    list.storage =
        list.storage
            ? static_cast<Owned*>(TRY(resize_storage(thread, list.storage, list.capacity * sizeof(Owned), bytes)))
            : TRY(allocate_items<Owned>(thread, bytes));
    list.capacity = capacity;
    return {};
}

PYCORE_INLINE void copy_to_end(List& list, Values items) {
    Owned* place = list.storage + list.size;
    list.size += std::ssize(items);
#pragma clang loop unroll(disable)
    for (Value item : items)
        new (place++) Owned{item};
}

// Small ints and floats each have one of the two low bits set. A long list of them is seen to in a few vector steps.
PYCORE_INLINE bool may_hold_objects(std::span<const Owned> items) {
    if (items.size() < 16 || items.front().is_object())
        return true;
    uint64_t all_numbers = 1;
    for (const Owned& item : items)
        all_numbers &= item.bits() | item.bits() >> 1;
    return all_numbers == 0;
}

// Empties the list before it gives up any item, since a finalizer may use the list.
template <class Dispose>
PYCORE_INLINE void dispose_items(List& list, Dispose dispose) {
    Owned* items = std::exchange(list.storage, nullptr);
    if (!items)
        return;
    Index capacity = std::exchange(list.capacity, 0);
    Index size = std::exchange(list.size, 0);
    if (may_hold_objects({items, static_cast<size_t>(size)})) {
        while (size-- > 0)
            dispose(items[size]);
    }
    free_storage(items, capacity * sizeof(Owned));
}

Result<void> append_each(Thread& thread, List& list, Value iterator) {
    constexpr int items_between_polls = 64;
    TRY(thread.check_stack());
    for (;;) {
        for (int count = 0; count < items_between_polls; ++count) {
            Owned item = TRY(next_item(thread, iterator));
            if (!item)
                return {};
            TRY(list.append(thread, std::move(item)));
        }
        TRY(thread.poll());
    }
}

Result<void> extend_from_set(Thread& thread, List& list, const Set& set) {
    TRY(list.reserve(thread, list.size + set.size));
    for (size_t at = 0; const SetEntry* entry = next_entry(set, at);)
        list.append_reserved(entry->key);
    return {};
}

Result<void> extend_from_iterator(Thread& thread, List& list, Value iterable) {
    if (iterable.has_exact_kind(Kind::Set) || iterable.has_exact_kind(Kind::FrozenSet))
        return extend_from_set(thread, list, iterable.as<Set>());
    Owned iterator = TRY(get_iterator(thread, iterable));
    constexpr Index usual_for_generator = 8;
    bool is_generator = iterator.has_exact_kind(Kind::Generator) && iterator == iterable;
    if (Index expected = is_generator ? usual_for_generator : TRY(length_hint(thread, iterable, 0));
        expected <= INT64_MAX - list.size)
        TRY(list.reserve(thread, list.size + expected));
    if (auto* range = iterator.as_if<RangeIterator>(); range && range->remaining <= list.capacity - list.size) {
        Owned* place = list.storage + list.size;
        int64_t number = range->next;
        int64_t step = range->step;
        Index count = std::max<Index>(std::exchange(range->remaining, 0), 0);
        for (Index at = 0; at < count; ++at, number += step)
            new (place + at) Owned{Owned::adopt(Value::small_int(number))};
        list.size += count;
        return {};
    }
    if (!is_generator) {
        TRY(append_each(thread, list, iterator));
        list.trim(thread);
        return {};
    }
    auto append = [&](Value item) {
        bool has_room = list.append(thread, item).ok();
        if (!has_room)
            thread.take_exception();
        return has_room;
    };
    while (Owned refused = TRY(drain(thread, iterator, append)))
        TRY(list.append(thread, std::move(refused)));
    list.trim(thread);
    return {};
}

}  // namespace

Result<Ref<List>> List::with_capacity(Thread& thread, Index capacity) {
    Ref<List> list = make<List>(thread);
    if (capacity > 0)
        TRY(set_capacity(thread, *list, capacity));
    return list;
}

Result<Ref<List>> List::from(Thread& thread, Values items) {
    Ref<List> list = make<List>(thread);
    if (items.empty())
        return list;
    TRY(set_capacity(thread, *list, std::ssize(items)));
    copy_to_end(*list, items);
    return list;
}

Result<Ref<List>> List::from_iterable(Thread& thread, Value iterable) {
    Ref<List> list = make<List>(thread);
    TRY(list->extend(thread, iterable));
    return list;
}

List::~List() { clear(); }

void List::clear() {
    dispose_items(*this, [](Owned& item) { release(item.get()); });
}

void List::trace(Tracer& tracer) {
    if (tracer.clearing)
        return dispose_items(*this, [&](Owned& item) { tracer(item); });
    if (!may_hold_objects({storage, storage + size}))
        return;
    for (Owned& item : std::span{storage, storage + size})
        tracer(item);
}

Result<void> List::reserve(Thread& thread, Index total) {
    if (total <= capacity)
        return {};
    Index grown = capacity < 64 ? capacity * 2 : capacity + capacity / 4;
    // A list that starts with one append is likely to get more.
    return set_capacity(thread, *this, total == 1 ? 4 : std::max(total, grown));
}

void List::trim(Thread& thread) {
    if (capacity > 64 && size < capacity / 4 && set_capacity(thread, *this, size * 2 + 4).failed())
        thread.catch_exception(Exc::MemoryError);
}

Result<void> List::append_all(Thread& thread, Values items) {
    TRY(reserve(thread, size + static_cast<Index>(items.size())));
    copy_to_end(*this, items);
    return {};
}

Result<void> List::extend(Thread& thread, Value iterable) {
    if (iterable == Value{*this})
        TRY(reserve(thread, size * 2));
    else if (!iterable.is_exact<List>() && !iterable.is_exact<Tuple>())
        return extend_from_iterator(thread, *this, iterable);
    return append_all(thread, items_of(iterable));
}

Result<void> List::insert(Thread& thread, Index position, Owned item) {
    TRY(reserve(thread, size + 1));
    position = std::clamp<Index>(position < 0 ? position + size : position, 0, size);
    move_items(storage + position + 1, storage + position, size++ - position);
    new (storage + position) Owned{std::move(item)};
    return {};
}

Owned List::remove_at(Index position) {
    Owned item = std::move(storage[position]);
    move_items(storage + position, storage + position + 1, --size - position);
    return item;
}

Result<void> List::replace_range(Thread& thread, Index start, Index stop, Values replacement) {
    start = std::clamp<Index>(start, 0, size);
    stop = std::clamp(stop, start, size);
    auto added = static_cast<Index>(replacement.size());
    Ref<List> own_items;
    if (added > 0 && replacement.data() >= values().data() && replacement.data() < values().data() + size) {
        own_items = TRY(from(thread, replacement));
        replacement = own_items->values();
    }
    Index dropped = stop - start;
    TRY(reserve(thread, size + added - dropped));
    // Released on return, when this list is whole again. Numbers need no release.
    Ref<List> removed;
    if (std::any_of(storage + start, storage + stop, [](const Owned& item) { return item.is_object(); })) {
        removed = TRY(with_capacity(thread, dropped));
        move_items(removed->storage, storage + start, dropped);
        removed->size = dropped;
    }
    if (added != dropped)
        move_items(storage + start + added, storage + stop, size - stop);
    Owned* place = storage + start;
    for (Value item : replacement)
        new (place++) Owned{item};
    size += added - dropped;
    trim(thread);
    return {};
}

}  // namespace pycore
