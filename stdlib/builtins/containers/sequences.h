// What tuple and list do alike. Each loop reads the size afresh, since Python code may resize a list.
#pragma once

#include <memory>

#include "containers.h"
#include "pycore/short_strings.h"
#include "pycore/slicing.h"

namespace pycore::builtins {

template <class Sequence>
inline constexpr const char* name_of = std::is_same_v<Sequence, List> ? "list" : "tuple";

// A new sequence for `fill` to construct the items of. It runs no Python code.
template <class Sequence, class Fill>
Result<Ref<Sequence>> build_sequence(Thread& thread, Index length, Fill fill) {
    Ref<Sequence> result;
    if constexpr (std::is_same_v<Sequence, List>) {
        result = TRY(List::with_capacity(thread, length));
        result->size = length;
    } else {
        result = length == 0 ? Tuple::empty(thread) : Ref<Tuple>::adopt(TRY(allocate_tuple(thread, length)));
    }
    fill(result->items());
    return result;
}

inline Owned* copy_items(Values items, Owned* place) {
    for (Value item : items)
        new (place++) Owned{item};
    return place;
}

inline void repeat_items(Values items, Index total, Owned* place) {
    if (items.size() == 1) {
        std::uninitialized_fill_n(place, total, Value{items[0]});
        return;
    }
    if (total == 0)
        return;
    auto copies = static_cast<uint32_t>(total / std::ssize(items));
    for (Value item : items) {
        if (item.is_object())
            retain(item.object(), copies);
    }
    for (const Owned* end = place + total; place != end; place += items.size())
        copy_bytes(place, items.data(), items.size_bytes());
}

inline Result<Index> repeated_length(Thread& thread, Index length, Index count) {
    Index total = 0;
    if (count > 0 && __builtin_mul_overflow(length, count, &total))
        return thread.raise(Exc::MemoryError);
    return total;
}

// The position that an index stands for. `use` completes the message if it is out of range.
template <class Sequence>
PYCORE_INLINE Result<Index> position_in(Thread& thread, const Sequence& sequence, Value key, const char* use) {
    if (!key.is_small_int() && !has_index(thread, key))
        return thread.raise(Exc::TypeError, "{} indices must be integers or slices, not {}", name_of<Sequence>,
                            TypeName{key});
    Index position = key.is_small_int() ? key.as_small_int() : TRY(to_index(thread, key, Exc::IndexError));
    if (position < 0)
        position += sequence.size;
    if (position < 0 || position >= sequence.size)
        return thread.raise(Exc::IndexError, "{} {} out of range", name_of<Sequence>, use);
    return position;
}

template <class Sequence>
Result<Owned> sequence_get_item(Thread& thread, Value self, Value key) {
    const auto& sequence = self.as<Sequence>();
    if (!key.is<Slice>())
        return sequence[TRY(position_in(thread, sequence, key, "index"))];
    SliceBounds bounds = TRY(bounds_of(thread, key.as<Slice>()));
    Index length = clip_bounds(bounds, sequence.size);
    if (self.is_exact<Tuple>() && length == sequence.size && bounds.step == 1)
        return self;
    return build_sequence<Sequence>(thread, length, [&](Owned* place) {
        const Owned* items = sequence.items();
#pragma clang loop unroll(disable)
        for (Index at = 0, first = bounds.start, step = bounds.step; at < length; ++at)
            new (place + at) Owned{items[first + at * step]};
    });
}

template <class Sequence>
Result<Owned> sequence_concat(Thread& thread, Value left, Value right) {
    if (!right.is<Sequence>())
        return thread.raise(Exc::TypeError, "can only concatenate {} (not \"{}\") to {}", name_of<Sequence>,
                            TypeName{right}, name_of<Sequence>);
    const auto& first = left.as<Sequence>();
    const auto& second = right.as<Sequence>();
    if (left.is_exact<Tuple>() && second.size == 0)
        return left;
    if (right.is_exact<Tuple>() && first.size == 0)
        return right;
    return build_sequence<Sequence>(thread, first.size + second.size, [&](Owned* place) {
        copy_items(second.values(), copy_items(first.values(), place));
    });
}

template <class Sequence>
Result<Owned> sequence_repeat(Thread& thread, Value self, Index count) {
    if (count == 1 && self.is_exact<Tuple>())
        return self;
    const auto& sequence = self.as<Sequence>();
    Index total = TRY(repeated_length(thread, sequence.size, count));
    return build_sequence<Sequence>(thread, total,
                                    [&](Owned* place) { repeat_items(sequence.values(), total, place); });
}

// The first position of an equal item, or -1.
template <class Sequence>
Result<Index> find_in(Thread& thread, const Sequence& sequence, Value item, Index start = 0, Index stop = INT64_MAX) {
    for (Index at = start; at < stop && at < sequence.size; ++at) {
        if (TRY(items_equal(thread, sequence[at], item)))
            return at;
    }
    return -1;
}

template <class Sequence>
Result<Index> sequence_index(Thread& thread, const Sequence& self, Value item, SliceIndex start, SliceIndex stop) {
    if (Index position = TRY(find_in(thread, self, item, start.from_start(self.size), stop.from_start(self.size)));
        position >= 0)
        return position;
    if constexpr (std::is_same_v<Sequence, List>)
        return thread.raise(Exc::ValueError, "{} is not in list", Repr{item});
    else
        return thread.raise(Exc::ValueError, "tuple.index(x): x not in tuple");
}

template <class Sequence>
Result<Index> sequence_count(Thread& thread, const Sequence& self, Value item) {
    Index count = 0;
    for (Index at = 0; at < self.size; ++at)
        count += TRY(items_equal(thread, self[at], item));
    return count;
}

template <class Sequence>
Result<Ref<Str>> sequence_repr(Thread& thread, Value self) {
    constexpr bool is_list = std::is_same_v<Sequence, List>;
    const auto& sequence = self.as<Sequence>();
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return Str::from(thread, is_list ? "[...]" : "(...)");
    StrBuilder text{thread};
    TRY(text.append(is_list ? U'[' : U'('));
    for (Index at = 0; at < sequence.size; ++at) {
        if (at > 0)
            TRY(text.append(", "));
        TRY(text.append_repr(Owned{sequence[at]}));
    }
    TRY(text.append(is_list ? "]" : sequence.size == 1 ? ",)" : ")"));
    return text.finish();
}

template <class Sequence, class Iterator>
void sequence_slots(Slots& slots) {
    slots.repr = sequence_repr<Sequence>;
    slots.length = length_slot<Sequence>;
    slots.get_item = sequence_get_item<Sequence>;
    slots.concat = sequence_concat<Sequence>;
    slots.repeat = sequence_repeat<Sequence>;
    slots.contains = [](Thread& thread, Value self, Value item) -> Result<bool> {
        return TRY(find_in(thread, self.as<Sequence>(), item)) >= 0;
    };
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
        return make<Iterator>(thread, self.as<Sequence>());
    };
}

template <class Sequence>
inline constexpr MethodDef index_method =
    method<"index(self, value, start=0, stop=sys.maxsize, /)", sequence_index<Sequence>>(
        "Gives the first position of the value, or raises ValueError.");
template <class Sequence>
inline constexpr MethodDef count_method =
    method<"count(self, value, /)", sequence_count<Sequence>>("Gives the number of items equal to the value.");

}  // namespace pycore::builtins
