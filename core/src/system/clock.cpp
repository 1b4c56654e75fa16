#include "pycore/clock.h"

#include <cmath>

#include "pycore/number.h"

namespace pycore {
namespace {

Result<double> checked_float(Thread& thread, Value seconds) {
    if (std::isnan(float_value(seconds)))
        return thread.raise(Exc::ValueError, "Invalid value NaN (not a number)");
    return float_value(seconds);
}

bool fits_int64(double number) { return number >= -0x1p63 && number < 0x1p63; }

Raised raise_out_of_range(Thread& thread) {
    return thread.raise(Exc::OverflowError, "timestamp out of range for platform time_t");
}

}  // namespace

Result<int64_t> timeout_nanoseconds(Thread& thread, Value seconds, int64_t nanoseconds_per_unit) {
    if (is_float(seconds)) {
        double scaled = TRY(checked_float(thread, seconds)) * static_cast<double>(nanoseconds_per_unit);
        scaled = scaled < 0 ? std::floor(scaled) : std::ceil(scaled);
        return fits_int64(scaled) ? Result<int64_t>{static_cast<int64_t>(scaled)} : raise_out_of_range(thread);
    }
    int64_t count = 0;
    if (!int_fits(TRY(to_exact_int(thread, seconds)), count) ||
        __builtin_mul_overflow(count, nanoseconds_per_unit, &count))
        return thread.raise(Exc::OverflowError, "timestamp too large to convert to C PyTime_t");
    return count;
}

Result<timespec> to_timespec(Thread& thread, Value seconds) {
    if (!is_float(seconds)) {
        int64_t whole = 0;
        if (!int_fits(TRY(to_exact_int(thread, seconds)), whole))
            return raise_out_of_range(thread);
        return timespec{whole, 0};
    }
    double whole = 0;
    double fraction = std::modf(TRY(checked_float(thread, seconds)), &whole);
    if (!fits_int64(whole))
        return raise_out_of_range(thread);
    timespec time = timespec_of(static_cast<int64_t>(std::floor(fraction * nanoseconds_per_second)));
    time.tv_sec += static_cast<time_t>(whole);
    return time;
}

}  // namespace pycore
