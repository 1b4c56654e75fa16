// For iterators that draw on other iterators.
#pragma once

#include "pycore/operations.h"
#include "pycore/sequence.h"

namespace pycore {

template <class Iterator>
PYCORE_INLINE bool has_next(const Iterator& cursor) {
    return cursor.sequence && cursor.position < cursor.sequence->size;
}

// As next_item(), with lists and tuples stepped in line.
// A program can chain iterators to any depth, so it checks the stack.
PYCORE_INLINE Result<Owned> draw(Thread& thread, Value iterator) {
    if (auto* cursor = iterator.as_if<ListIterator>(); cursor && has_next(*cursor))
        return (*cursor->sequence)[cursor->position++];
    if (auto* cursor = iterator.as_if<TupleIterator>(); cursor && has_next(*cursor))
        return (*cursor->sequence)[cursor->position++];
    TRY(thread.check_stack());
    return next_item(thread, iterator);
}

// An iterator over each.
inline Result<Ref<Tuple>> iterators_of(Thread& thread, Values iterables) {
    Ref<Tuple> iterators = TRY(Tuple::from(thread, iterables));
    for (Owned& item : std::span{iterators->items(), iterables.size()})
        item = TRY(get_iterator(thread, item));
    return iterators;
}

template <UnarySlot Next>
void iterator_slots(Slots& slots) {
    slots.iter = iterate_self;
    slots.next = Next;
}

inline constexpr const char* length_hint_doc = "Estimates how many items are left.";
inline constexpr const char* reduce_doc = "Gives what pickle and copy need to rebuild the object.";
inline constexpr const char* setstate_doc = "Restores the state that __reduce__ gave.";

}  // namespace pycore
