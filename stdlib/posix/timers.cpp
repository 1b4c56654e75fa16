// Timers that are read through a descriptor.
#include <sys/timerfd.h>

#include "posix.h"
#include "pycore/clock.h"

namespace pycore::posix {
namespace {

Result<int> make_timer(Thread& thread, int clock, int flags) {
    return check_errno(thread, timerfd_create(clock, flags | TFD_CLOEXEC));
}

template <bool InNanoseconds>
Ref<Tuple> describe(Thread& thread, const itimerspec& schedule) {
    int64_t first = to_nanoseconds(schedule.it_value), interval = to_nanoseconds(schedule.it_interval);
    return InNanoseconds ? pack(thread, first, interval) : pack(thread, to_seconds(first), to_seconds(interval));
}

template <bool InNanoseconds>
Result<timespec> read_time(Thread& thread, Value given) {
    return InNanoseconds ? timespec_of(TRY(convert<int64_t>(thread, given, {}))) : to_timespec(thread, given);
}

template <bool InNanoseconds>
Result<Ref<Tuple>> set_timer(Thread& thread, Descriptor timer, int flags, Value initial, Value interval) {
    timespec first = TRY(read_time<InNanoseconds>(thread, initial));
    itimerspec schedule{TRY(read_time<InNanoseconds>(thread, interval)), first}, old;
    TRY(check_status(thread, timerfd_settime(timer, flags, &schedule, &old)));
    return describe<InNanoseconds>(thread, old);
}

template <bool InNanoseconds>
Result<Ref<Tuple>> get_timer(Thread& thread, Descriptor timer) {
    itimerspec schedule;
    TRY(check_status(thread, timerfd_gettime(timer, &schedule)));
    return describe<InNanoseconds>(thread, schedule);
}

constexpr MethodDef functions[] = {
    method<"timerfd_create(clockid, /, *, flags=0)", make_timer>("Makes a timer on that clock."),
    method<"timerfd_settime(fd, /, *, flags=0, initial=0, interval=0)", set_timer<false>>(
        "Starts or stops a timer, and gives its old setting."),
    method<"timerfd_settime_ns(fd, /, *, flags=0, initial=0, interval=0)", set_timer<true>>(
        "As timerfd_settime(), in nanoseconds."),
    method<"timerfd_gettime(fd, /)", get_timer<false>>("Gives the seconds until a timer expires, and its interval."),
    method<"timerfd_gettime_ns(fd, /)", get_timer<true>>("As timerfd_gettime(), in nanoseconds."),
};

constexpr Module::IntConstant constants[] = {SYSTEM_CONSTANT(TFD_NONBLOCK), SYSTEM_CONSTANT(TFD_CLOEXEC),
                                             SYSTEM_CONSTANT(TFD_TIMER_ABSTIME),
                                             SYSTEM_CONSTANT(TFD_TIMER_CANCEL_ON_SET)};

}  // namespace

Result<void> add_timer_functions(Thread& thread, Module& module) {
    TRY(module.add_ints(thread, constants));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix
