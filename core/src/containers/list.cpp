// An Owned is one word that nothing points back to, so items are moved as raw memory.
#include <algorithm>
#include <cstring>

#include "containers/fast_paths.h"
#include "pycore/bytes.h"
#include "pycore/dict.h"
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

// `next` gives that many items, and runs no Python code.
template <class Next>
PYCORE_INLINE Result<bool> append_counted(Thread& thread, List& list, Index count, Next next) {
    TRY(list.reserve(thread, list.size + count));
    for (Owned *place = list.storage + list.size, *end = place + count; place != end; ++place)
        new (place) Owned{next()};
    list.size += count;
    return true;
}

template <class Iterator>
Result<bool> extend_with_rest(Thread& thread, List& list, Iterator& cursor) {
    if (!has_next(cursor) || Value{cursor.sequence} == Value{list})
        return false;
    TRY(list.append_all(thread, cursor.sequence->values().subspan(cursor.position)));
    cursor.position = cursor.sequence->size;
    cursor.sequence = nullptr;
    return true;
}

// Gives false unless the source is a built-in container whose items are there for the taking.
Result<bool> extend_directly(Thread& thread, List& list, Value source) {
    size_t at = 0;
    if (source.has_exact_kind(Kind::Set) || source.has_exact_kind(Kind::FrozenSet)) {
        const Set& set = source.as<Set>();
        return append_counted(thread, list, set.size, [&] { return next_entry(set, at)->key.get(); });
    }
    if (source.is_exact<Str>() && source.as<Str>().is_ascii()) {
        const Str& text = source.as<Str>();
        return append_counted(thread, list, text.size,
                              [&] { return Value{*thread.builtins.latin1_strs[text.data()[at++]]}; });
    }
    if (source.has_exact_kind(Kind::Bytes) || source.is_exact<ByteArray>()) {
        std::string_view bytes = source.is<ByteArray>() ? source.as<ByteArray>().view() : source.as<Bytes>().view();
        return append_counted(thread, list, std::ssize(bytes),
                              [&] { return Value::small_int(static_cast<uint8_t>(bytes[at++])); });
    }
    if (source.is_exact<ListIterator>())
        return extend_with_rest(thread, list, source.as<ListIterator>());
    if (source.is_exact<TupleIterator>())
        return extend_with_rest(thread, list, source.as<TupleIterator>());
    if (source.is_exact<Dict>()) {
        const Dict& dict = source.as<Dict>();
        at = dict.first_entry;
        return append_counted(thread, list, dict.size, [&] { return dict.next(at)->key.get(); });
    }
    return false;
}

Result<void> extend_from_iterator(Thread& thread, List& list, Value iterable) {
    if (TRY(extend_directly(thread, list, iterable)))
        return {};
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
    bool drops_objects =
        std::any_of(storage + start, storage + stop, [](const Owned& item) { return item.is_object(); });
    bool is_own = added > 0 && replacement.data() >= values().data() && replacement.data() < values().data() + size;
    if (added == stop - start && !drops_objects && !is_own) {
#pragma clang loop unroll(disable)
        for (Index at = 0; at < added; ++at)
            new (storage + start + at) Owned{replacement[at]};
        return {};
    }
    Ref<List> own_items;
    if (is_own) {
        own_items = TRY(from(thread, replacement));
        replacement = own_items->values();
    }
    Index dropped = stop - start;
    TRY(reserve(thread, size + added - dropped));
    // Released on return, when this list is whole again. Numbers need no release.
    Ref<List> removed;
    if (drops_objects) {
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
