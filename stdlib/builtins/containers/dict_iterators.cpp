// The iterators over a dict's keys, values and items, in both directions. All six have one layout.
#include "containers.h"
#include "pycore/iterator_layouts.h"

namespace pycore::builtins {
namespace {

template <bool IsReversed>
PYCORE_INLINE Result<const DictEntry*> advance(Thread& thread, DictCursor& cursor) {
    if (!cursor.dict)
        return nullptr;
    if (cursor.dict->length() != cursor.expected_size) [[unlikely]] {
        cursor.expected_size = -1;
        return thread.raise(Exc::RuntimeError, "dictionary changed size during iteration");
    }
    const DictEntry* entry =
        IsReversed ? previous_entry(*cursor.dict, cursor.position) : cursor.dict->next(cursor.position);
    if (entry && cursor.remaining-- > 0) [[likely]]
        return entry;
    cursor.dict = nullptr;
    if (entry)
        return thread.raise(Exc::RuntimeError, "dictionary keys changed during iteration");
    return nullptr;
}

template <DictPart Part, bool IsReversed>
Result<Owned> next_part(Thread& thread, Value self) {
    const DictEntry* entry = TRY(advance<IsReversed>(thread, self.as<DictIterator>().cursor));
    return entry ? part_of(thread, *entry, Part) : Owned{};
}

template <bool IsReversed>
Result<PairStep> next_key_and_value(Thread& thread, Value self, Owned& key, Owned& value) {
    const DictEntry* entry = TRY(advance<IsReversed>(thread, self.as<DictIterator>().cursor));
    if (!entry)
        return PairStep::Exhausted;
    // Read first: releasing what `key` held may change the dict.
    Owned entry_value = entry->value;
    key = entry->key;
    value = std::move(entry_value);
    return PairStep::Produced;
}

Index iterator_length_hint(Thread&, Value self) {
    const DictCursor& cursor = self.as<DictIterator>().cursor;
    return cursor.dict && cursor.dict->length() == cursor.expected_size ? cursor.remaining : 0;
}

Result<Owned> iterator_reduce(Thread& thread, Value self) {
    return reduce_to_remaining(thread,
                               make_as<DictIterator>(thread, type_of(thread, self), self.as<DictIterator>().cursor));
}

constexpr MethodDef iterator_methods[] = {
    method<"__length_hint__(self, /)", iterator_length_hint>(length_hint_doc),
    method<"__reduce__(self, /)", iterator_reduce>(reduce_doc),
};

template <DictPart Part, bool IsReversed>
consteval TypeSpec iterator_spec(const char* name) {
    return {.name = name, .layout = &layout_of<DictIterator>, .methods = iterator_methods, .slots = [](Slots& slots) {
                iterator_slots<next_part<Part, IsReversed>>(slots);
                if (Part == DictPart::Items)
                    slots.next_pair = next_key_and_value<IsReversed>;
            }};
}

constinit const TypeSpec iterator_specs[][2] = {
    {iterator_spec<DictPart::Keys, false>("dict_keyiterator"),
     iterator_spec<DictPart::Keys, true>("dict_reversekeyiterator")},
    {iterator_spec<DictPart::Values, false>("dict_valueiterator"),
     iterator_spec<DictPart::Values, true>("dict_reversevalueiterator")},
    {iterator_spec<DictPart::Items, false>("dict_itemiterator"),
     iterator_spec<DictPart::Items, true>("dict_reverseitemiterator")},
};

}  // namespace

Owned dict_iterator(Thread& thread, Dict& dict, DictPart part, bool is_reversed) {
    Type& type = thread.type(iterator_specs[static_cast<size_t>(part)][is_reversed]);
    size_t start = is_reversed ? dict.entry_count : dict.first_entry;
    return make_as<DictIterator>(thread, type, DictCursor{dict, start, dict.length(), dict.length()});
}

}  // namespace pycore::builtins
