// What the files of this family need from one another.
#pragma once

#include "pycore/api.h"
#include "pycore/constructors.h"
#include "pycore/dict_view.h"
#include "pycore/items.h"
#include "pycore/iterating.h"

namespace pycore::builtins {

extern const TypeSpec tuple_spec, tuple_iterator_spec, list_spec, list_iterator_spec, dict_spec, set_spec,
    frozenset_spec, slice_spec, range_spec, range_iterator_spec;

Result<void> add_iterator_types(Thread& thread, Module& module);

Owned reverse_list_iterator(Thread& thread, List& list);
Owned view_of(Thread& thread, Dict& dict, DictPart part);
Result<Ref<List>> list_if_dict_view(Thread& thread, Value source);  // Null for anything else.
Owned dict_iterator(Thread& thread, Dict& dict, DictPart part, bool is_reversed);

// What slice.indices() gives, for a length of any size.
struct ExactBounds {
    Owned start;
    Owned stop;
    Owned step;
};
Result<ExactBounds> exact_bounds(Thread& thread, const Slice& slice, Value length);

inline constexpr const char* sizeof_doc = "Gives the memory in use, in bytes, not counting the items themselves.";

template <class Container>
Result<Index> length_slot(Thread&, Value self) {
    return self.as<Container>().length();
}

// __reduce__ for an iterator that cannot be rebuilt in place: the items that `copy` has left, as a list.
Result<Owned> reduce_to_remaining(Thread& thread, Value copy);

}  // namespace pycore::builtins
