// Making tuples in line, for loops that make one at every step.
#pragma once

#include "pycore/sequence.h"

namespace pycore {

Result<Tuple*> allocate_tuple_slowly(Thread& thread, Index length);

// The caller takes the one reference, and constructs every item before anything else can run. The length is not 0.
PYCORE_INLINE Result<Tuple*> allocate_tuple(Thread& thread, Index length) {
    if (length > Index{Heap::largest_block / sizeof(Owned)}) [[unlikely]]
        return allocate_tuple_slowly(thread, length);
    auto* tuple =
        static_cast<Tuple*>(thread.heap.try_allocate(Heap::size_class(sizeof(Tuple) + length * sizeof(Owned), true)));
    if (!tuple) [[unlikely]]
        return allocate_tuple_slowly(thread, length);
    static_cast<ObjectHeader&>(*tuple) = thread.builtins.shapes[static_cast<size_t>(Kind::Tuple)]->new_header;
    tuple->size = length;
    return tuple;
}

PYCORE_INLINE Ref<Tuple> pair_of(Thread& thread, Owned first, Owned second) {
    Tuple* pair = allocate_tuple(thread, 2).take();  // A pair fits a block, for which the heap has a reserve.
    new (pair->items()) Owned{std::move(first)};
    new (pair->items() + 1) Owned{std::move(second)};
    return Ref<Tuple>::adopt(pair);
}

}  // namespace pycore
