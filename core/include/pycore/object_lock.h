// Guards an object that is used while other threads may run.
#pragma once

#include <mutex>

#include "pycore/thread.h"

namespace pycore {

// The holder may be waiting for the interpreter's lock, so waiting for this one gives that up.
[[nodiscard]] inline std::unique_lock<std::mutex> lock_object(Thread& thread, std::mutex& mutex) {
    std::unique_lock lock{mutex, std::try_to_lock};
    if (!lock) {
        AllowThreads waiting{thread};
        lock.lock();
    }
    return lock;
}

}  // namespace pycore
