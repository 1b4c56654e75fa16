// The parts of the _thread module.
#pragma once

#include <semaphore.h>

#include "pycore/api.h"
#include "pycore/threading.h"

namespace pycore::threads {

inline constexpr double longest_timeout = 9223372036.0;
inline constexpr double forever = -1;

// A semaphore, because any thread may release a lock, and because waiting for one ends when a signal arrives.
class Gate {
public:
    explicit Gate(bool is_open = true) { sem_init(&semaphore_, 0, is_open); }
    Gate(const Gate&) = delete;
    ~Gate() { sem_destroy(&semaphore_); }

    // Goes through and shuts it. Gives false if the time, in seconds, runs out first.
    Result<bool> pass(Thread& thread, double timeout) {
        return sem_trywait(&semaphore_) == 0 ? true : wait(thread, timeout);
    }
    void open() { sem_post(&semaphore_); }
    void reset() { sem_init(&semaphore_, 0, 1); }

private:
    Result<bool> wait(Thread& thread, double timeout);

    sem_t semaphore_;
};

Result<double> checked_timeout(Thread& thread, double seconds);

Result<void> add_locks(Thread& thread, Module& module);
Result<void> add_locals(Thread& thread, Module& module);

}  // namespace pycore::threads
