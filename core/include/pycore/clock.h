// Times and durations, held as nanoseconds.
#pragma once

#include <ctime>

#include "pycore/thread.h"

namespace pycore {

inline constexpr int64_t nanoseconds_per_second = 1'000'000'000;

// From an int or a float. A timeout rounds away from zero, so that a wait is never too short.
Result<int64_t> timeout_nanoseconds(Thread& thread, Value seconds,
                                    int64_t nanoseconds_per_unit = nanoseconds_per_second);
// From an int or a float, rounding down. It covers the whole range of time_t.
Result<timespec> to_timespec(Thread& thread, Value seconds);

constexpr int64_t to_nanoseconds(timespec time) { return time.tv_sec * nanoseconds_per_second + time.tv_nsec; }
constexpr timespec timespec_of(int64_t nanoseconds) {
    int64_t fraction = nanoseconds % nanoseconds_per_second;
    return {nanoseconds / nanoseconds_per_second - (fraction < 0),
            fraction + (fraction < 0 ? nanoseconds_per_second : 0)};
}
constexpr double to_seconds(int64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / static_cast<double>(nanoseconds_per_second);
}

inline int64_t read_clock(clockid_t clock) {
    timespec now;
    clock_gettime(clock, &now);
    return to_nanoseconds(now);
}

// The end of a wait that signals may interrupt. A negative timeout never ends.
class Deadline {
public:
    explicit Deadline(int64_t timeout = -1)
        : timeout_{timeout}, start_{timeout > 0 ? read_clock(CLOCK_MONOTONIC) : 0} {}

    // Each is -1 or null if there is no end.
    int64_t left() const {
        if (timeout_ <= 0)
            return timeout_ < 0 ? -1 : 0;
        int64_t rest = timeout_ - (read_clock(CLOCK_MONOTONIC) - start_);
        return rest > 0 ? rest : 0;
    }
    const timespec* left(timespec& storage) const { return timeout_ < 0 ? nullptr : &(storage = timespec_of(left())); }

private:
    int64_t timeout_;
    int64_t start_;
};

}  // namespace pycore
