// The _signal module. The core receives signals and runs their handlers.
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>

#include "pycore/api.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

struct SignalTypes {
    Ref<Type> timer_error;
    Ref<Type> information;
};

struct SignalNumber {
    static Result<SignalNumber> from_argument(Thread& thread, Value value, Parameter parameter) {
        int number = TRY(convert<int>(thread, value, parameter));
        if (number < 1 || number >= NSIG)
            return thread.raise(Exc::ValueError, "signal number out of range");
        return SignalNumber{number};
    }
    operator int() const { return number; }

    int number = 0;
};

struct SignalSet {
    static Result<SignalSet> from_argument(Thread& thread, Value iterable, Parameter) {
        SignalSet signals;
        Owned iterator = TRY(get_iterator(thread, iterable));
        while (Owned item = TRY(next_item(thread, iterator))) {
            int64_t number = 0;
            if (!int_fits(TRY(to_exact_int(thread, item)), number))
                number = -1;
            if (number < 1 || number >= NSIG)
                return thread.raise(Exc::ValueError, "signal number {} out of range [1; {}]", number, NSIG - 1);
            sigaddset(&signals.set, static_cast<int>(number));
        }
        return signals;
    }

    Result<Owned> to_set(Thread& thread) const {
        Ref<Set> numbers = TRY(Set::from_iterable(thread, Kind::Set, Tuple::empty(thread)));
        for (int number = 1; number < NSIG; ++number) {
            if (sigismember(&set, number) == 1)
                TRY(numbers->add(thread, Value::small_int(number)));
        }
        return numbers;
    }

    sigset_t set{};
};

Result<void> require_main_thread(Thread& thread, const char* function) {
    if (!is_main_thread(thread))
        return thread.raise(Exc::ValueError, "{} only works in main thread of the main interpreter", function);
    return {};
}

Result<Owned> set_handler(Thread& thread, SignalNumber number, Value handler) {
    TRY(require_main_thread(thread, "signal"));
    if (handler != Value::small_int(0) && handler != Value::small_int(1) && !is_callable(thread, handler))
        return thread.raise(Exc::TypeError,
                            "signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object");
    TRY(check_signals(thread));
    Owned previous = signal_handler(thread, number);
    TRY(set_signal_handler(thread, number, handler));
    return previous;
}

Owned get_handler(Thread& thread, SignalNumber number) { return signal_handler(thread, number); }

std::optional<std::string> describe_signal(Thread&, SignalNumber number) {
    std::string text = strsignal(number);
    return text.starts_with("Unknown signal") ? std::nullopt : std::optional{text};
}

Result<void> raise_signal(Thread& thread, int number) {
    TRY(check_status(thread, std::raise(number) == 0 ? 0 : -1));
    return check_signals(thread);
}

Result<void> wait_for_signal(Thread& thread) {
    (AllowThreads{thread}, pause());
    return check_signals(thread);
}

Result<void> set_interrupting(Thread& thread, SignalNumber number, int interrupts) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
    return check_status(thread, sigaction(number, &action, nullptr));
}

Result<int> set_wakeup_fd(Thread& thread, int descriptor, bool) {
    TRY(require_main_thread(thread, "set_wakeup_fd"));
    if (descriptor != -1 && !(TRY(check_errno(thread, fcntl(descriptor, F_GETFL))) & O_NONBLOCK))
        return thread.raise(Exc::ValueError, "the fd {} must be in non-blocking mode", descriptor);
    return exchange_wakeup_descriptor(descriptor);
}

Result<timeval> to_timeval(Thread& thread, double seconds) {
    if (std::isnan(seconds))
        return thread.raise(Exc::ValueError, "Invalid value NaN (not a number)");
    if (std::abs(seconds) > 9e9)
        return thread.raise(Exc::OverflowError, "timestamp too large to convert to C PyTime_t");
    auto microseconds = static_cast<int64_t>(std::ceil(seconds * 1e6));
    return timeval{microseconds / 1000000, microseconds % 1000000};
}

Result<Ref<Tuple>> timer_result(Thread& thread, int status, const itimerval& timer) {
    if (int error = errno; status != 0) {
        Owned exception = TRY(call(thread, thread.state<SignalTypes>().timer_error, Value::small_int(error),
                                   Str::from(thread, std::strerror(error))));
        return thread.raise_exception(std::move(exception).cast<Exception>());
    }
    auto seconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    return pack(thread, seconds(timer.it_value), seconds(timer.it_interval));
}

Result<Ref<Tuple>> set_timer(Thread& thread, int which, double seconds, double interval) {
    itimerval wanted{TRY(to_timeval(thread, interval)), TRY(to_timeval(thread, seconds))};
    itimerval previous{};
    return timer_result(thread, setitimer(which, &wanted, &previous), previous);
}

Result<Ref<Tuple>> get_timer(Thread& thread, int which) {
    itimerval timer{};
    return timer_result(thread, getitimer(which, &timer), timer);
}

Result<Owned> change_mask(Thread& thread, int how, const SignalSet& mask) {
    SignalSet previous;
    if (int error = pthread_sigmask(how, &mask.set, &previous.set))
        return raise_os_error(thread, error);
    TRY(check_signals(thread));
    return previous.to_set(thread);
}

Result<void> signal_thread(Thread& thread, Value ident, int number) {
    if (!is_int(ident))
        return thread.raise(Exc::TypeError, "pthread_kill() argument 1 must be int, not {}", TypeName{ident});
    // The C library would follow an ident that names no thread as a pointer.
    int error = ESRCH;
    for (const Thread* other : threads_of(thread.interpreter)) {
        if (other->details->ident == int_low_bits(ident))
            error = pthread_kill(other->details->ident, number);
    }
    return error ? raise_os_error(thread, error) : check_signals(thread);
}

Result<void> signal_process(Thread& thread, int descriptor, int number, Value information, int flags) {
    if (!information.is_none())
        return thread.raise(Exc::TypeError, "siginfo must be None");
    TRY(check_status(thread, syscall(SYS_pidfd_send_signal, descriptor, number, nullptr, flags)));
    return check_signals(thread);
}

template <int (*Fill)(sigset_t*)>
Result<Owned> query_set(Thread& thread) {
    SignalSet signals;
    TRY(check_status(thread, Fill(&signals.set)));
    return signals.to_set(thread);
}

Result<int> wait_for_number(Thread& thread, const SignalSet& signals) {
    return checked_call(thread, [&] { return sigwaitinfo(&signals.set, nullptr); });
}

Result<Owned> to_record(Thread& thread, const siginfo_t& info) {
    return make_record(
        thread, *thread.state<SignalTypes>().information,
        pack(thread, info.si_signo, info.si_code, info.si_errno, info.si_pid, info.si_uid, info.si_status, info.si_band)
            ->values());
}

Result<Owned> wait_for_information(Thread& thread, const SignalSet& signals) {
    siginfo_t info{};
    TRY(checked_call(thread, [&] { return sigwaitinfo(&signals.set, &info); }));
    return to_record(thread, info);
}

Result<Owned> wait_with_timeout(Thread& thread, const SignalSet& signals, double seconds) {
    using namespace std::chrono;
    if (seconds < 0)
        return thread.raise(Exc::ValueError, "timeout must be non-negative");
    timeval timeout = TRY(to_timeval(thread, seconds));
    auto deadline =
        time_point_cast<microseconds>(steady_clock::now()) + microseconds{timeout.tv_sec * 1000000 + timeout.tv_usec};
    siginfo_t info{};
    int number = TRY(blocking_call(thread, [&] {
        int64_t left = std::max<int64_t>((deadline - time_point_cast<microseconds>(steady_clock::now())).count(), 0);
        timespec remaining{left / 1000000, left % 1000000 * 1000};
        return sigtimedwait(&signals.set, &info, &remaining);
    }));
    if (number == -1)
        return errno == EAGAIN ? Result<Owned>{None} : raise_os_error(thread, errno);
    return to_record(thread, info);
}

constexpr MethodDef functions[] = {
    method<"signal(signalnum, handler, /)", set_handler>("Sets a signal's handler, and gives the previous one."),
    method<"getsignal(signalnum, /)", get_handler>("Gives a signal's handler."),
    method<"strsignal(signalnum, /)", describe_signal>("Gives the system's description of a signal."),
    method<"raise_signal(signalnum, /)", raise_signal>("Sends a signal to this process."),
    method<"alarm(seconds, /)", [](Thread&, int seconds) { return alarm(seconds); }>("Asks for SIGALRM after a delay."),
    method<"pause()", wait_for_signal>("Waits until a signal arrives."),
    method<"siginterrupt(signalnum, flag, /)", set_interrupting>("Sets whether a signal interrupts system calls."),
    method<"set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)", set_wakeup_fd>(
        "Has each signal's number written to a descriptor."),
    method<"setitimer(which, seconds, interval=0.0, /)", set_timer>(
        "Sets an interval timer, and gives its old values."),
    method<"getitimer(which, /)", get_timer>("Gives an interval timer's values."),
    method<"pthread_sigmask(how, mask, /)", change_mask>("Changes which signals this thread blocks."),
    method<"pthread_kill(thread_id, signalnum, /)", signal_thread>("Sends a signal to a thread."),
    method<"pidfd_send_signal(pidfd, signalnum, siginfo=None, flags=0, /)", signal_process>(
        "Sends a signal to the process that a descriptor refers to."),
    method<"sigpending()", query_set<sigpending>>("Gives the signals that have arrived while blocked."),
    method<"valid_signals()", query_set<sigfillset>>("Gives every signal's number."),
    method<"sigwait(sigset, /)", wait_for_number>("Waits for one of the signals, and gives its number."),
    method<"sigwaitinfo(sigset, /)", wait_for_information>("Waits for one of the signals, and describes it."),
    method<"sigtimedwait(sigset, timeout, /)", wait_with_timeout>(
        "As sigwaitinfo(), but gives None after the timeout."),
};

Result<void> initialize(Thread& thread, Module& module) {
#define NAMED(constant) {#constant, constant}
    const Module::IntConstant constants[] = {
        {"SIG_DFL", 0},     {"SIG_IGN", 1},   NAMED(NSIG),        NAMED(SIG_BLOCK),      NAMED(SIG_UNBLOCK),
        NAMED(SIG_SETMASK), NAMED(SIGHUP),    NAMED(SIGINT),      NAMED(SIGQUIT),        NAMED(SIGILL),
        NAMED(SIGTRAP),     NAMED(SIGABRT),   NAMED(SIGIOT),      NAMED(SIGFPE),         NAMED(SIGKILL),
        NAMED(SIGBUS),      NAMED(SIGSEGV),   NAMED(SIGSYS),      NAMED(SIGPIPE),        NAMED(SIGALRM),
        NAMED(SIGTERM),     NAMED(SIGUSR1),   NAMED(SIGUSR2),     NAMED(SIGCHLD),        NAMED(SIGCLD),
        NAMED(SIGPWR),      NAMED(SIGIO),     NAMED(SIGURG),      NAMED(SIGWINCH),       NAMED(SIGPOLL),
        NAMED(SIGSTOP),     NAMED(SIGTSTP),   NAMED(SIGCONT),     NAMED(SIGTTIN),        NAMED(SIGTTOU),
        NAMED(SIGVTALRM),   NAMED(SIGPROF),   NAMED(SIGXCPU),     NAMED(SIGXFSZ),        NAMED(SIGRTMIN),
        NAMED(SIGRTMAX),    NAMED(SIGSTKFLT), NAMED(ITIMER_REAL), NAMED(ITIMER_VIRTUAL), NAMED(ITIMER_PROF)};
#undef NAMED
    TRY(module.add_ints(thread, constants));

    static constexpr const char* fields[] = {"si_signo", "si_code",   "si_errno", "si_pid",
                                             "si_uid",   "si_status", "si_band"};
    auto& types = thread.state<SignalTypes>();
    types.timer_error = TRY(make_class(thread, "signal.itimer_error", thread.type(Exc::OSError)));
    types.information =
        TRY(make_record_type(thread, "signal.struct_siginfo", "Describes a signal.", fields, std::size(fields)));
    TRY(module.add(thread, "ItimerError", types.timer_error));
    TRY(module.add_type(thread, *types.information));
    return module.add(thread, "default_int_handler", default_interrupt_handler(thread));
}

constexpr ModuleSpec signal_module{.name = "_signal",
                                   .doc = "Handlers, masks and timers for signals.",
                                   .functions = functions,
                                   .initialize = initialize};

}  // namespace

PYCORE_MODULE(signal_module)

}  // namespace pycore
