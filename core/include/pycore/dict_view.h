// What dict's views share with those of its native subclasses.
#pragma once

#include "pycore/dict.h"
#include "pycore/tuple_building.h"

namespace pycore {

enum class DictPart : uint8_t { Keys, Values, Items };

struct DictView : Object {
    explicit DictView(Dict& viewed) : dict{viewed} {}
    void trace(Tracer& tracer) { tracer(dict); }

    Ref<Dict> dict;
};

PYCORE_INLINE Owned part_of(Thread& thread, const DictEntry& entry, DictPart part) {
    if (part == DictPart::Items)
        return pair_of(thread, entry.key, entry.value);
    return part == DictPart::Keys ? entry.key : entry.value;
}

// As Dict::next(), from the end: `position` starts at the dict's entry_count.
inline DictEntry* previous_entry(const Dict& dict, size_t& position) {
    if (position > dict.entry_count)
        position = dict.entry_count;
    while (position > dict.first_entry) {
        if (DictEntry& entry = dict.entries[--position]; entry.key)
            return &entry;
    }
    return nullptr;
}

}  // namespace pycore
