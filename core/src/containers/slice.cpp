#include <algorithm>
#include <cstdlib>

#include "pycore/number.h"
#include "pycore/sequence.h"
#include "pycore/slicing.h"

namespace pycore {
namespace {

PYCORE_INLINE Result<Index> read_bound(Thread& thread, Value bound, Index if_none) {
    if (bound.is_small_int())
        return bound.as_small_int();
    if (bound.is_none())
        return if_none;
    if (!has_index(thread, bound))
        return thread.raise(Exc::TypeError, "slice indices must be integers or None or have an __index__ method");
    return to_clamped_index(thread, bound);
}

}  // namespace

Result<SliceBounds> Slice::bounds(Thread& thread) const {
    // The step is kept above the minimum so that it can be negated.
    Index stride = std::max(TRY(read_bound(thread, step, 1)), -INT64_MAX);
    if (stride == 0)
        return thread.raise(Exc::ValueError, "slice step cannot be zero");
    Index first = TRY(read_bound(thread, start, stride < 0 ? INT64_MAX : 0));
    Index last = TRY(read_bound(thread, stop, stride < 0 ? INT64_MIN : INT64_MAX));
    return SliceBounds{first, last, stride};
}

Index SliceBounds::clip(Index length) { return clip_bounds(*this, length); }

}  // namespace pycore
