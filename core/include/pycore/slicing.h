#pragma once

#include <algorithm>
#include <bit>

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

// SliceBounds::clip(), in line, so that the bounds can stay in registers.
PYCORE_INLINE Index clip_bounds(SliceBounds& bounds, Index length) {
    auto& [start, stop, step] = bounds;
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
