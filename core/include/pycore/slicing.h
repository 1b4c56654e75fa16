#pragma once

#include "pycore/sequence.h"

namespace pycore {

// Slice::bounds(), in line for small ints and None.
PYCORE_INLINE Result<SliceBounds> bounds_of(Thread& thread, const Slice& slice) {
    auto is_plain = [](Value bound) { return bound.is_small_int() || bound.is_none(); };
    auto read = [](Value bound, Index if_none) { return bound.is_none() ? if_none : bound.as_small_int(); };
    if (!is_plain(slice.start) || !is_plain(slice.stop) || !is_plain(slice.step) || slice.step == Value::small_int(0))
        [[unlikely]] {
        SliceBounds bounds = TRY(slice.bounds(thread));
        return SliceBounds{bounds.start, bounds.stop, bounds.step};
    }
    Index step = read(slice.step, 1);
    return SliceBounds{read(slice.start, step < 0 ? INT64_MAX : 0), read(slice.stop, step < 0 ? INT64_MIN : INT64_MAX),
                       step};
}

}  // namespace pycore
