// A signal only sets a flag. Its Python handler runs at the main thread's next safe point.
// Signals belong to the process, so they go to whichever interpreter last set a handler.
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "pycore/bind.h"
#include "pycore/exception.h"
#include "pycore/frame.h"
#include "runtime/thread_table.h"

namespace pycore {
namespace {

std::atomic<bool> arrived[NSIG];
std::atomic<Thread*> receiver;
std::atomic<int> wakeup_descriptor{-1};

constexpr Value default_action = Value::small_int(0);
constexpr Value ignore_action = Value::small_int(1);

struct SignalHandlers {
    Owned handlers[NSIG];  // Empty where the interpreter has set none.
    Owned interrupt_handler;
};

Result<void> raise_interrupt(Thread& thread, int, Value) { return thread.raise(Exc::KeyboardInterrupt); }
constexpr MethodDef interrupt_handler_def =
    method<"default_int_handler(signalnum, frame, /)", raise_interrupt>("Raises KeyboardInterrupt.");

bool set_action(int number, void (*action)(int)) {
    struct sigaction wanted{};
    wanted.sa_handler = action;
    wanted.sa_flags = SA_ONSTACK;
    return sigaction(number, &wanted, nullptr) == 0;
}

}  // namespace

void simulate_signal(int number) {
    int error = errno;
    arrived[number] = true;
    if (Thread* thread = receiver)
        thread->interrupt(SignalArrived);
    if (int descriptor = wakeup_descriptor; descriptor >= 0) {
        auto byte = static_cast<unsigned char>(number);
        [[maybe_unused]] ssize_t written = write(descriptor, &byte, 1);
    }
    errno = error;
}

int exchange_wakeup_descriptor(int descriptor) { return wakeup_descriptor.exchange(descriptor); }

Value default_interrupt_handler(Thread& thread) {
    Owned& handler = thread.state<SignalHandlers>().interrupt_handler;
    if (!handler)
        handler = NativeFunction::create(thread, interrupt_handler_def, None, thread.name<"_signal">());
    return handler;
}

Owned signal_handler(Thread& thread, int number) {
    if (Value handler = thread.state<SignalHandlers>().handlers[number])
        return handler;
    struct sigaction current{};
    if (sigaction(number, nullptr, &current) != 0)
        return None;
    return current.sa_handler == SIG_DFL ? default_action : current.sa_handler == SIG_IGN ? ignore_action : None;
}

Result<void> set_signal_handler(Thread& thread, int number, Value handler) {
    receiver = record_of(thread).table->main;
    if (!set_action(number, handler == default_action ? SIG_DFL : handler == ignore_action ? SIG_IGN : simulate_signal))
        return raise_os_error(thread, errno);
    thread.state<SignalHandlers>().handlers[number] = handler;
    return {};
}

Result<void> check_signals(Thread& thread) {
    if (!is_main_thread(thread))
        return {};
    if (record_of(thread).is_asked_to_stop.exchange(false))
        return thread.raise(Exc::KeyboardInterrupt);
    for (int number = 1; number < NSIG && receiver == &thread; ++number) {
        if (!arrived[number] || !arrived[number].exchange(false))
            continue;
        Owned handler = thread.state<SignalHandlers>().handlers[number];
        if (!handler.is_object())
            continue;
        Owned frame = thread.frame ? Value{FrameObject::of(thread, *thread.frame)} : None;
        if (call(thread, handler, Value::small_int(number), frame).failed()) {
            thread.interrupt(SignalArrived);  // Others may still be waiting.
            return Raised{};
        }
    }
    return {};
}

void install_default_signal_handlers(Thread& thread) {
    set_action(SIGPIPE, SIG_IGN);
    set_action(SIGXFSZ, SIG_IGN);
    if (signal_handler(thread, SIGINT) == default_action &&
        set_signal_handler(thread, SIGINT, default_interrupt_handler(thread)).failed())
        thread.take_exception();
}

void restore_signal_handlers(Thread& thread) {
    if (receiver != &thread)
        return;
    for (int number = 1; number < NSIG; ++number) {
        Owned handler = std::move(thread.state<SignalHandlers>().handlers[number]);
        if (handler.is_object())
            set_action(number, SIG_DFL);
    }
    receiver = nullptr;
}

void reset_signals_after_fork(Thread& thread) {
    for (std::atomic<bool>& flag : arrived)
        flag = false;
    if (receiver)
        receiver = &thread;
}

}  // namespace pycore
