// When code is worth compiling. A trace costs about as much as ten thousand runs of it save, and brings others after
// it. So a program whose time is spread thinly is best left to the interpreter for a long while, but one that spends
// its time in a few places should not wait. The rate at which a place is reached tells them apart.
#pragma once

#include <chrono>
#include <cstdint>

namespace pycore::jit {

class Heat {
public:
    struct Scale {
        uint32_t batch;          // Runs between looks at the clock.
        uint32_t quick_run_ns;   // A batch is quick if its runs came at most this far apart.
        uint32_t slow_batches;   // How many of the others count as much as one of those.
        uint32_t quick_batches;  // How many are needed.
    };

    // Gives whether it is hot.
    bool add(uint32_t runs, const Scale& scale) {
        if (scale.batch <= 1)
            return (heat_ += runs) >= scale.quick_batches;
        if (runs_ == 0)
            start_ = now();
        if ((runs_ += runs) < scale.batch)
            return false;
        bool is_quick = uint64_t{now() - start_} * 1000 <= uint64_t{runs_ - runs} * scale.quick_run_ns;
        runs_ = 0;
        heat_ += is_quick ? scale.slow_batches : 1;
        return heat_ / scale.slow_batches >= scale.quick_batches;
    }

private:
    static uint32_t now() {
        auto elapsed = std::chrono::steady_clock::now().time_since_epoch();
        return static_cast<uint32_t>(std::chrono::duration_cast<std::chrono::microseconds>(elapsed).count());
    }

    uint32_t runs_ = 0;
    uint32_t start_ = 0;
    uint32_t heat_ = 0;
};

}  // namespace pycore::jit
