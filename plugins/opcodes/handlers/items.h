// The forms that index lists, tuples and dicts.
#pragma once

#include "control.h"
#include "pycore/plain_lookup.h"

namespace pycore::handlers {

// Dict::get(), with the commonest case in line.
PYCORE_INLINE Result<Value> look_up(Thread& thread, const Dict& dict, Value key) {
    if (DictEntry* entry = nullptr; find_at_once(dict, key, entry))
        return entry ? entry->value.get() : Value{};
    return dict.get(thread, key);
}

// Makes a negative index count from the end. Gives false if it is out of range.
PYCORE_INLINE bool resolve_index(Index& index, Index length) {
    if (static_cast<uint64_t>(index) < static_cast<uint64_t>(length)) [[likely]]
        return true;
    index += length;
    return index >= 0 && index < length;
}

template <class Sequence, class Key>
PYCORE_INLINE Step get_indexed(Sequence& sequence, Key key) {
    Index index = key.number();
    if (!resolve_index(index, sequence.length())) [[unlikely]]
        return Step::miss();
    return sequence[index];
}
template <class Key = SmallInt>
inline constexpr auto list_item_form = form<get_indexed<List, Key>>({"GET_ITEM_LIST", constant_suffix<Value, Key>});
template <class Key = SmallInt>
inline constexpr auto tuple_item_form = form<get_indexed<Tuple, Key>>({"GET_ITEM_TUPLE", constant_suffix<Value, Key>});

PYCORE_INLINE Effect set_list_item(Thread&, Movable value, List& list, SmallInt key) {
    Index index = key.number();
    if (!resolve_index(index, list.length())) [[unlikely]]
        return Effect::miss();
    list.items()[index] = value.take();
    return {};
}
inline constexpr auto set_list_item_form = form<set_list_item>("SET_ITEM_LIST");

}  // namespace pycore::handlers
