// The time module's clocks, and sleeping.
#include <pthread.h>

#include <algorithm>

#include "calendar.h"
#include "pycore/classes.h"
#include "pycore/clock.h"
#include "pycore/system_calls.h"

namespace pycore::time_module {
namespace {

template <clockid_t Clock>
int64_t nanoseconds(Thread&) {
    return read_clock(Clock);
}
template <clockid_t Clock>
double seconds(Thread&) {
    return to_seconds(read_clock(Clock));
}

template <auto Ask>
Result<int64_t> ask_nanoseconds(Thread& thread, clockid_t clock) {
    timespec answer;
    TRY(check_status(thread, Ask(clock, &answer)));
    return to_nanoseconds(answer);
}
template <auto Ask>
Result<double> ask_seconds(Thread& thread, clockid_t clock) {
    return to_seconds(TRY(ask_nanoseconds<Ask>(thread, clock)));
}

Result<void> set_clock(Thread& thread, clockid_t clock, timespec time) {
    return check_status(thread, clock_settime(clock, &time));
}
Result<void> set_seconds(Thread& thread, clockid_t clock, Value time) {
    return set_clock(thread, clock, TRY(to_timespec(thread, time)));
}
Result<void> set_nanoseconds(Thread& thread, clockid_t clock, int64_t time) {
    return set_clock(thread, clock, timespec_of(time));
}

Result<clockid_t> clock_of_thread(Thread& thread, uint64_t ident) {
    // The C library would follow a stale id to freed memory.
    std::span<Thread* const> threads = threads_of(thread.interpreter);
    bool is_running =
        std::any_of(threads.begin(), threads.end(), [&](Thread* other) { return other->details->ident == ident; });
    clockid_t clock = 0;
    int error = is_running ? pthread_getcpuclockid(ident, &clock) : ESRCH;
    return error ? raise_os_error(thread, error) : Result<clockid_t>{clock};
}

Result<void> sleep_for(Thread& thread, Value given) {
    TRY(audit(thread, "time.sleep", {given}));
    int64_t duration = TRY(timeout_nanoseconds(thread, given));
    if (duration < 0)
        return thread.raise(Exc::ValueError, "sleep length must be non-negative");
    Deadline deadline{duration};
    TRY(thread.poll());
    return checked_action(thread, [&] {
        timespec left;
        return nanosleep(deadline.left(left), nullptr);
    });
}

Result<Owned> describe_clock(Thread& thread, const std::string& name) {
    constexpr struct {
        const char* name;
        clockid_t id;
        const char* id_name;
    } clocks[] = {{"time", CLOCK_REALTIME, "CLOCK_REALTIME"},
                  {"monotonic", CLOCK_MONOTONIC, "CLOCK_MONOTONIC"},
                  {"perf_counter", CLOCK_MONOTONIC, "CLOCK_MONOTONIC"},
                  {"process_time", CLOCK_PROCESS_CPUTIME_ID, "CLOCK_PROCESS_CPUTIME_ID"},
                  {"thread_time", CLOCK_THREAD_CPUTIME_ID, "CLOCK_THREAD_CPUTIME_ID"}};
    for (const auto& clock : clocks) {
        if (name != clock.name)
            continue;
        Owned info = make_namespace(thread);
        TRY(set_attr(thread, info, "implementation", TRY(format_str(thread, "clock_gettime({})", clock.id_name))));
        TRY(set_attr(thread, info, "monotonic", Value::boolean(clock.id != CLOCK_REALTIME)));
        TRY(set_attr(thread, info, "adjustable", Value::boolean(clock.id == CLOCK_REALTIME)));
        TRY(set_attr(thread, info, "resolution", make_float(thread, TRY(ask_seconds<clock_getres>(thread, clock.id)))));
        return info;
    }
    return thread.raise(Exc::ValueError, "unknown clock");
}

constexpr MethodDef functions[] = {
    method<"time()", seconds<CLOCK_REALTIME>>("Gives the seconds since the start of 1970, in UTC."),
    method<"time_ns()", nanoseconds<CLOCK_REALTIME>>("Gives time() in nanoseconds."),
    method<"monotonic()", seconds<CLOCK_MONOTONIC>>("Reads, in seconds, a clock that never goes back."),
    method<"monotonic_ns()", nanoseconds<CLOCK_MONOTONIC>>("Gives monotonic() in nanoseconds."),
    method<"perf_counter()", seconds<CLOCK_MONOTONIC>>("Reads, in seconds, the best clock for timing."),
    method<"perf_counter_ns()", nanoseconds<CLOCK_MONOTONIC>>("Gives perf_counter() in nanoseconds."),
    method<"process_time()", seconds<CLOCK_PROCESS_CPUTIME_ID>>(
        "Gives the processor seconds that the process has used."),
    method<"process_time_ns()", nanoseconds<CLOCK_PROCESS_CPUTIME_ID>>("Gives process_time() in nanoseconds."),
    method<"thread_time()", seconds<CLOCK_THREAD_CPUTIME_ID>>("Gives the processor seconds that this thread has used."),
    method<"thread_time_ns()", nanoseconds<CLOCK_THREAD_CPUTIME_ID>>("Gives thread_time() in nanoseconds."),
    method<"clock_gettime(clk_id, /)", ask_seconds<clock_gettime>>("Reads a clock in seconds."),
    method<"clock_gettime_ns(clk_id, /)", ask_nanoseconds<clock_gettime>>("Reads a clock in nanoseconds."),
    method<"clock_settime(clk_id, time, /)", set_seconds>("Sets a clock in seconds."),
    method<"clock_settime_ns(clk_id, time, /)", set_nanoseconds>("Sets a clock in nanoseconds."),
    method<"clock_getres(clk_id, /)", ask_seconds<clock_getres>>("Gives a clock's resolution in seconds."),
    method<"pthread_getcpuclockid(thread_id, /)", clock_of_thread>("Gives the clock of a thread's processor time."),
    method<"get_clock_info(name, /)", describe_clock>("Describes one of this module's clocks."),
    method<"sleep(seconds, /)", sleep_for>("Waits for at least that long."),
};

constexpr Module::IntConstant constants[] = {SYSTEM_CONSTANT(CLOCK_REALTIME),
                                             SYSTEM_CONSTANT(CLOCK_MONOTONIC),
                                             SYSTEM_CONSTANT(CLOCK_MONOTONIC_RAW),
                                             SYSTEM_CONSTANT(CLOCK_PROCESS_CPUTIME_ID),
                                             SYSTEM_CONSTANT(CLOCK_THREAD_CPUTIME_ID),
                                             SYSTEM_CONSTANT(CLOCK_BOOTTIME),
                                             SYSTEM_CONSTANT(CLOCK_TAI)};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add_ints(thread, constants));
    return add_calendar(thread, module);
}

constexpr ModuleSpec spec{
    .name = "time", .doc = "Clocks, and calendar times.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(spec)

}  // namespace pycore::time_module
