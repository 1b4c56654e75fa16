#pragma once

#include <cstddef>
#include <cstdint>

namespace pycore::jit {

// The plugin's settings. plugin.cpp says what each means.
struct Options {
    uint32_t threshold;
    uint32_t bail_out_period;
    size_t memory_limit;
    bool inlines_calls;
    bool inlines_generators;
    bool inlines_builtins;
    bool unboxes_floats;
    bool widens_ints;
    bool removes_objects;
    bool defers_counts;
    bool shares_work;
    bool folds_globals;
    bool versions_loops;
    bool dumps_ir;
    bool dumps_code;
    bool writes_perf_map;
};

}  // namespace pycore::jit
