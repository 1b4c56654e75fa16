// Writing Python tracebacks from a signal handler or a timer.
//
// Signals belong to the process, so what the handlers need lies in plain globals. They hold no objects, allocate
// nothing, and read other threads' frames without the lock: a dump is a best effort.
#include <pthread.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdio>

#include "pycore/api.h"
#include "pycore/clock.h"
#include "pycore/frame.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

class Writer {
public:
    explicit Writer(int descriptor) : descriptor_{descriptor} {}

    const Writer& operator<<(std::string_view text) const {
        while (write(descriptor_, text.data(), text.size()) < 0 && errno == EINTR) {
        }
        return *this;
    }

    void number(uint64_t value, int base = 10, ptrdiff_t width = 0) const {
        char digits[24];
        char* end = std::to_chars(digits, std::end(digits), value, base).ptr;
        *this << std::string_view{"0000000000000000"}.substr(0, std::max<ptrdiff_t>(width - (end - digits), 0))
              << std::string_view{digits, end};
    }

    const Writer& operator<<(const Str& text) const {
        constexpr Index longest = 500;
        for (Index at = 0; at < std::min(text.length(), longest); ++at) {
            CodePoint code = text[at];
            if (auto character = static_cast<char>(code); code >= ' ' && code <= '~') {
                *this << std::string_view{&character, 1};
            } else {
                *this << (code < 0x100 ? "\\x" : code < 0x10000 ? "\\u" : "\\U");
                number(code, 16, code < 0x100 ? 2 : code < 0x10000 ? 4 : 8);
            }
        }
        return *this << (text.length() > longest ? "..." : "");
    }

    void frames(const Thread& thread) const {
        constexpr int deepest = 100;
        if (!thread.frame)
            *this << "  <no Python frame>\n";
        const Frame* frame = thread.frame;
        for (int depth = 0; frame && depth < deepest; frame = frame->caller, ++depth) {
            (*this << "  File \"" << *frame->code->filename << "\", line ").number(std::max(frame->line(), 0));
            *this << " in " << *frame->code->name << "\n";
        }
        *this << (frame ? "  ...\n" : "");
    }

private:
    int descriptor_;
};

struct Dump {
    void write() const {
        if (!interpreter)
            return;
        Writer output{descriptor};
        std::span<Thread* const> threads = threads_of(*interpreter);
        for (size_t at = threads.size(); at-- > 0;) {
            uint64_t ident = threads[at]->details->ident;
            bool is_current = ident == pthread_self();
            if (all_threads) {
                output << (at + 1 < threads.size() ? "\n" : "") << (is_current ? "Current thread 0x" : "Thread 0x");
                output.number(ident, 16, 16);
            } else if (is_current) {
                output << "Stack";
            } else {
                continue;
            }
            (output << " (most recent call first):\n").frames(*threads[at]);
        }
    }

    Interpreter* interpreter = nullptr;
    int descriptor = -1;
    bool all_threads = true;
};

struct Watch {
    Dump dump;  // Its interpreter is null if the signal is not watched.
    bool chains = false;
    struct sigaction previous{};
};

struct Watchdog {
    Dump dump;
    timer_t timer{};
    pid_t process = 0;  // A timer does not outlive fork().
    bool exits = false;
    char heading[64]{};
};

constexpr struct {
    int number;
    const char* name;
} faults[] = {{SIGBUS, "Bus error"},
              {SIGILL, "Illegal instruction"},
              {SIGFPE, "Floating-point exception"},
              {SIGABRT, "Aborted"},
              {SIGSEGV, "Segmentation fault"}};

constinit Watch watches[NSIG];
constinit Watchdog watchdog;
alignas(16) constinit char signal_stack[1 << 16];  // For when the real one has overflowed.

const char* fault_name(int number) {
    for (const auto& fault : faults) {
        if (fault.number == number)
            return fault.name;
    }
    return nullptr;
}

void handle_signal(int number) {
    int saved_errno = errno;
    const Watch& watch = watches[number];
    const char* fault = fault_name(number);
    struct sigaction own;
    if (watch.chains)
        sigaction(number, &watch.previous, &own);
    if (fault)
        Writer{watch.dump.descriptor} << "Fatal Python error: " << fault << "\n\n";
    watch.dump.write();
    if (watch.chains)
        raise(number);
    if (watch.chains && !fault)
        sigaction(number, &own, nullptr);
    errno = saved_errno;
}

Result<void> watch_signal(Thread& thread, int number, Dump dump, bool chains) {
    Watch& watch = watches[number];
    if (stack_t stack; sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) && is_main_thread(thread)) {
        stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
        sigaltstack(&stack, nullptr);
    }
    struct sigaction action{};
    action.sa_handler = handle_signal;
    action.sa_flags = SA_RESTART | SA_ONSTACK | (chains ? SA_NODEFER : 0);
    TRY(check_status(thread, sigaction(number, &action, watch.dump.interpreter ? nullptr : &watch.previous)));
    watch.dump = dump;
    watch.chains = chains;
    return {};
}

bool unwatch_signal(int number) {
    Watch& watch = watches[number];
    return std::exchange(watch.dump.interpreter, nullptr) && sigaction(number, &watch.previous, nullptr) == 0;
}

void cancel_watchdog() {
    if (std::exchange(watchdog.dump.interpreter, nullptr) && watchdog.process == getpid())
        timer_delete(watchdog.timer);
}

// Keeps the files open, and withdraws the handlers when their interpreter goes.
struct State {
    ~State() {
        for (int number = 0; number < NSIG; ++number) {
            if (watches[number].dump.interpreter == interpreter)
                unwatch_signal(number);
        }
        if (watchdog.dump.interpreter == interpreter)
            cancel_watchdog();
    }

    Interpreter* interpreter = nullptr;
    Owned files[NSIG];  // By signal. The first is the watchdog's.
};

// Keeps the file in `kept`.
Result<Dump> plan_dump(Thread& thread, Value given, bool all_threads, Owned& kept) {
    Owned file = given.is_none() ? sys_namespace(thread).get_name(thread, "stderr") : given;
    if (!file || file.is_none())
        return thread.raise(Exc::RuntimeError, file ? "sys.stderr is None" : "unable to get sys.stderr");
    Owned number = is_int(file) ? file : TRY(call_method(thread, file, "fileno"));
    int64_t descriptor = -1;
    if (!is_int(number) || !int_fits(number, descriptor) || descriptor < 0 || descriptor > INT32_MAX) {
        if (is_int(file))
            return thread.raise(Exc::ValueError, "file is not a valid file descriptor");
        return thread.raise(Exc::RuntimeError, "file.fileno() is not a valid file descriptor");
    }
    if (!is_int(file) && call_method(thread, file, "flush").failed())
        thread.take_exception();
    kept = file;
    return Dump{&thread.interpreter, static_cast<int>(descriptor), all_threads};
}

Owned& kept_file(Thread& thread, int number) {
    State& state = thread.state<State>();
    state.interpreter = &thread.interpreter;
    return state.files[number];
}

Result<void> dump_now(Thread& thread, Value file, bool all_threads) {
    Owned kept;
    TRY(plan_dump(thread, file, all_threads, kept)).write();
    return {};
}

Result<void> enable(Thread& thread, Value file, bool all_threads) {
    Dump dump = TRY(plan_dump(thread, file, all_threads, kept_file(thread, SIGSEGV)));
    for (const auto& fault : faults)
        TRY(watch_signal(thread, fault.number, dump, true));
    return {};
}

bool is_enabled(Thread&) { return watches[SIGSEGV].dump.interpreter != nullptr; }

bool disable(Thread& thread) {
    bool was_enabled = is_enabled(thread);
    for (const auto& fault : faults)
        unwatch_signal(fault.number);
    kept_file(thread, SIGSEGV) = {};
    return was_enabled;
}

Result<void> check_signal(Thread& thread, int number) {
    if (fault_name(number))
        return thread.raise(Exc::RuntimeError, "signal {} cannot be registered, use enable() instead", number);
    return number < 1 || number >= NSIG ? thread.raise(Exc::ValueError, "signal number out of range") : Result<void>{};
}

Result<void> register_signal(Thread& thread, int number, Value file, bool all_threads, bool chains) {
    TRY(check_signal(thread, number));
    return watch_signal(thread, number, TRY(plan_dump(thread, file, all_threads, kept_file(thread, number))), chains);
}

Result<bool> unregister_signal(Thread& thread, int number) {
    TRY(check_signal(thread, number));
    bool was_watched = unwatch_signal(number);
    kept_file(thread, number) = {};
    return was_watched;
}

void handle_timeout(sigval) {
    Dump dump = watchdog.dump;
    if (!dump.interpreter)
        return;
    Writer{dump.descriptor} << watchdog.heading;
    dump.write();
    if (watchdog.exits)
        _exit(1);
}

Result<void> dump_later(Thread& thread, Value seconds, bool repeats, Value file, bool exits) {
    int64_t timeout = TRY(timeout_nanoseconds(thread, seconds));
    if (timeout <= 0)
        return thread.raise(Exc::ValueError, "timeout must be greater than 0");
    Dump dump = TRY(plan_dump(thread, file, true, kept_file(thread, 0)));
    cancel_watchdog();
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD;
    event.sigev_notify_function = handle_timeout;
    timer_t timer;
    TRY(check_status(thread, timer_create(CLOCK_MONOTONIC, &event, &timer)));
    watchdog = {dump, timer, getpid(), exits};
    timespec delay = timespec_of(timeout);
    long microseconds = delay.tv_nsec / 1000;
    std::snprintf(watchdog.heading, sizeof watchdog.heading, "Timeout (%ld:%02ld:%02ld%s%.*ld)!\n", delay.tv_sec / 3600,
                  delay.tv_sec / 60 % 60, delay.tv_sec % 60, microseconds ? "." : "", microseconds ? 6 : 0,
                  microseconds);
    itimerspec schedule{repeats ? delay : timespec{}, delay};
    return check_status(thread, timer_settime(timer, 0, &schedule, nullptr));
}

constexpr MethodDef functions[] = {
    method<"enable(file=None, all_threads=True)", enable>("Writes tracebacks when the process crashes."),
    method<"disable()", disable>("Undoes enable(), and tells whether it was in force."),
    method<"is_enabled()", is_enabled>("Tells whether enable() is in force."),
    method<"dump_traceback(file=None, all_threads=True)", dump_now>("Writes tracebacks now, by default to sys.stderr."),
    method<"dump_traceback_later(timeout, repeat=False, file=None, exit=False)", dump_later>(
        "Writes tracebacks after that many seconds."),
    method<"cancel_dump_traceback_later()", [](Thread&) { cancel_watchdog(); }>("Undoes dump_traceback_later()."),
    method<"register(signum, file=None, all_threads=True, chain=False)", register_signal>(
        "Writes tracebacks when that signal arrives."),
    method<"unregister(signum, /)", unregister_signal>("Undoes register(), and tells whether it was in force."),
};

constexpr ModuleSpec faulthandler_module{
    .name = "faulthandler", .doc = "Tracebacks on a crash, a signal or a timeout.", .functions = functions};

}  // namespace

PYCORE_MODULE(faulthandler_module)

}  // namespace pycore
