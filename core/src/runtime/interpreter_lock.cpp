#include <unistd.h>

#include <cerrno>

#include "runtime/thread_table.h"

namespace pycore {

void InterpreterLock::share(Thread& holder) {
    if (!is_shared_) {
        is_shared_ = is_held_ = true;
        holder_ = &holder;
    }
}

void InterpreterLock::wait_for_turn(std::unique_lock<std::mutex>& guard, Thread& thread) {
    auto is_shut_out = [&] { return survivor_ && survivor_ != &thread; };
    ++waiting_;
    while (is_held_ && !is_shut_out()) {
        uint64_t turns_before = turns_;
        bool timed_out = released_.wait_for(guard, std::chrono::duration<double>{interval}) == std::cv_status::timeout;
        if (timed_out && holder_ && turns_ == turns_before && !is_shut_out())
            holder_->interrupt(LockWanted);
    }
    --waiting_;
    ++turns_;
    taken_.notify_all();
    if (is_shut_out()) {
        // A daemon thread that wakes during shutdown must not touch an object again, even to unwind.
        released_.notify_all();
        guard.unlock();
        while (true)
            pause();
    }
    is_held_ = true;
    holder_ = &thread;
}

void InterpreterLock::acquire(Thread& thread) {
    if (!is_shared_)
        return;
    std::unique_lock guard{mutex_};
    wait_for_turn(guard, thread);
}

void InterpreterLock::release() {
    if (!is_shared_)
        return;
    std::lock_guard guard{mutex_};
    hand_over();
}

void InterpreterLock::forget_holder() {
    std::lock_guard guard{mutex_};
    holder_ = nullptr;
}

void InterpreterLock::hand_over() {
    is_held_ = false;
    holder_ = nullptr;
    released_.notify_one();
}

void InterpreterLock::yield(Thread& thread) {
    std::unique_lock guard{mutex_};
    if (waiting_ == 0)
        return;
    hand_over();
    taken_.wait(guard, [this, turns_before = turns_] { return turns_ != turns_before; });
    wait_for_turn(guard, thread);
}

AllowThreads::AllowThreads(Thread& thread) : thread_{thread} { record_of(thread).table->lock.release(); }

AllowThreads::~AllowThreads() {
    int error = errno;
    record_of(thread_).table->lock.acquire(thread_);
    errno = error;
}

}  // namespace pycore
