#include <algorithm>
#include <bit>
#include <cstdlib>

#include "pycore/number.h"
#include "pycore/sequence.h"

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

Index SliceBounds::clip(Index length) {
    Index lowest = step < 0 ? -1 : 0;
    auto fit = [&](Index bound) { return std::clamp(bound < 0 ? bound + length : bound, lowest, length + lowest); };
    start = fit(start);
    stop = fit(stop);
    if (step == 1)
        return std::max<Index>(stop - start, 0);
    Index distance = step > 0 ? stop - start : start - stop;
    if (distance <= 0)
        return 0;
    // A division takes as long as the rest of a short slice.
    auto stride = static_cast<uint64_t>(std::abs(step));
    bool is_power_of_two = (stride & (stride - 1)) == 0;
    return (is_power_of_two ? (distance - 1) >> std::countr_zero(stride) : (distance - 1) / std::abs(step)) + 1;
}

}  // namespace pycore
