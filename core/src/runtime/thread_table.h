// An interpreter's threads, and the lock under which they take turns.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "pycore/threading.h"

namespace pycore {

// A thread that has waited for one switch interval asks the holder to yield, which it does at its next safe point.
// The lock costs nothing until a second thread is started.
class InterpreterLock {
public:
    void share(Thread& holder);
    bool is_shared() const { return is_shared_; }
    void acquire(Thread& thread);
    void release();
    void forget_holder();        // The lock stays held, by a thread that is about to be deleted.
    void yield(Thread& thread);  // Does not take the lock back until a waiting thread has had it.
    void close_to_all_but(Thread& thread) { survivor_ = &thread; }

    std::atomic<double> interval = 0.005;

private:
    void wait_for_turn(std::unique_lock<std::mutex>& guard, Thread& thread);
    void hand_over();

    std::mutex mutex_;
    std::condition_variable released_;
    std::condition_variable taken_;
    bool is_held_ = false;
    Thread* holder_ = nullptr;  // Whom to ask for the lock.
    std::atomic<Thread*> survivor_ = nullptr;
    uint64_t turns_ = 0;
    int waiting_ = 0;
    bool is_shared_ = false;
};

struct ThreadTable {
    InterpreterLock lock;
    std::vector<Thread*> threads;
    Thread* main = nullptr;
    bool has_abandoned_threads = false;
};

// A daemon thread may wake after its interpreter is gone, so it reaches the table by a way of its own.
struct ThreadRecord : ThreadDetails {
    ThreadTable* table = nullptr;
    std::atomic<bool> is_asked_to_stop = false;
};

inline ThreadRecord& record_of(const Thread& thread) { return *static_cast<ThreadRecord*>(thread.details); }

// The places that StaticKeys name.
struct StaticTable {
    static constexpr uint32_t capacity = 16384;
    struct State {
        uint32_t place;
        void (*dispose)(void*);
    };

    StaticTable();
    StaticTable(const StaticTable&) = delete;
    ~StaticTable();
    void dispose_states();

    void** places;
    std::vector<State> states;
};

Thread* current_thread_if_any();
// Releases every object that the thread holds, which may run Python code.
void clear_thread(Thread& thread);

// For threads that will never run again: forgets them, and releases their thread-local data.
void abandon_other_threads(Thread& thread);

void install_default_signal_handlers(Thread& thread);
void restore_signal_handlers(Thread& thread);
void reset_signals_after_fork(Thread& thread);

}  // namespace pycore
