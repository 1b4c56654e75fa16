// Python threads are OS threads that take turns under one lock per interpreter.
#pragma once

#include <vector>

#include "pycore/thread.h"

namespace pycore {

// What is too rarely used to lie in Thread itself.
struct ThreadDetails {
    uint64_t ident = 0;  // What _thread.get_ident() gives.
    Owned sent_exception;
    Owned async_generator_first_iteration;  // sys.set_asyncgen_hooks(). Each is empty if not set.
    Owned async_generator_finalizer;
    int coroutine_origin_depth = 0;
    Owned context;  // The current contextvars.Context.
    std::vector<Value> reprs_in_progress;
    std::vector<Owned> kept;  // Released when the thread ends.
};

std::span<Thread* const> threads_of(Interpreter& interpreter);
bool is_main_thread(const Thread& thread);

// Runs `body` on a new OS thread, with a Thread of its own and the lock held. Gives the new thread's ident.
// What it raises, other than SystemExit, is reported as unraisable. A `stack_size` of 0 is the default.
Result<uint64_t> start_thread(Thread& thread, Result<void> (*body)(Thread&, Value argument), Owned argument,
                              size_t stack_size = 0);

// Makes `thread` the one that runs on this OS thread, for a host that holds several interpreters.
void make_current(Thread& thread);

Result<void> set_recursion_limit(Thread& thread, int limit);
double switch_interval(Thread& thread);  // In seconds.
void set_switch_interval(Thread& thread, double seconds);

// Has the target raise an exception of this class at its next safe point.
void send_exception(Thread& target, Value exception_class);
// Has the main thread raise KeyboardInterrupt. Safe from any OS thread, with or without the lock.
void interrupt_run(Interpreter& interpreter);

// Call it in the child after fork(): the other threads are gone.
void reset_after_fork(Thread& thread);

// Runs the handlers of signals that have arrived, if this is the main thread. Call it when a system call gives EINTR.
Result<void> check_signals(Thread& thread);

// A signal's Python handler: a callable, or the int value of SIG_DFL or SIG_IGN. None if it is a foreign one.
Owned signal_handler(Thread& thread, int number);
Result<void> set_signal_handler(Thread& thread, int number, Value handler);
Value default_interrupt_handler(Thread& thread);
void simulate_signal(int number);
int exchange_wakeup_descriptor(int descriptor);

}  // namespace pycore
