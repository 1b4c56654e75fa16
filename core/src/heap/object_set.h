// The objects that a collection examines. Neighbours in a page take a bit each, where a list would take a pointer.
#pragma once

#include <bit>
#include <vector>

#include "pycore/value.h"

namespace pycore {

class ObjectSet {
public:
    static constexpr size_t run_length = 64;

    size_t size() const { return size_; }

    // Adds the block at `first + n * stride` for each bit n of `members`.
    void add_run(std::byte* first, size_t stride, uint64_t members) {
        if (members != 0)
            runs_.push_back({first, stride, members});
        size_ += std::popcount(members);
    }
    void add(Object& object) { add_run(reinterpret_cast<std::byte*>(&object), 0, 1); }

    // In the order in which they were added.
    template <class Action>
    PYCORE_INLINE void for_each(Action action) const {
        for (Run run : runs_) {
            for (; run.members != 0; run.members &= run.members - 1)
                action(*reinterpret_cast<Object*>(run.first + std::countr_zero(run.members) * run.stride));
        }
    }

private:
    struct Run {
        std::byte* first;
        size_t stride;
        uint64_t members;
    };

    std::vector<Run> runs_;
    size_t size_ = 0;
};

}  // namespace pycore
