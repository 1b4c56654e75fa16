#include <cerrno>
#include <cmath>
#include <ctime>

#include "parts.h"
#include "pycore/classes.h"
#include "pycore/system_calls.h"

namespace pycore::threads {
namespace {

Result<double> timeout_of(Thread& thread, bool blocking, double timeout) {
    TRY(checked_timeout(thread, timeout));
    if (!blocking && timeout != forever)
        return thread.raise(Exc::ValueError, "can't specify a timeout for a non-blocking call");
    if (timeout < 0 && timeout != forever)
        return thread.raise(Exc::ValueError, "timeout value must be a non-negative number");
    return blocking ? timeout : 0;
}

struct Lock : Object {
    static const TypeSpec spec;
    Gate gate;
    uint32_t waiter_count = 0;
    bool is_locked = false;
    // The gate is shut only once someone must wait. Until then the interpreter's lock guards `is_locked`.
    bool is_held_with_gate_open = false;
};

Ref<Lock> allocate_lock(Thread& thread) { return make<Lock>(thread); }
Ref<Lock> lock_new(Thread& thread, Type&) { return allocate_lock(thread); }
bool lock_locked(Thread&, Lock& self) { return self.is_locked; }

Result<bool> lock_acquire(Thread& thread, Lock& self, bool blocking, double timeout) {
    if (!blocking || timeout != forever)
        timeout = TRY(timeout_of(thread, blocking, timeout));
    if (!self.is_locked && self.waiter_count == 0)
        return self.is_locked = self.is_held_with_gate_open = true;
    if (std::exchange(self.is_held_with_gate_open, false))
        TRY(self.gate.pass(thread, 0));
    ++self.waiter_count;
    Result<bool> has_passed = self.gate.pass(thread, timeout);
    --self.waiter_count;
    if (!TRY(std::move(has_passed)))
        return false;
    return self.is_locked = true;
}

Result<void> lock_release(Thread& thread, Lock& self) {
    if (!std::exchange(self.is_locked, false))
        return thread.raise(Exc::RuntimeError, "release unlocked lock");
    if (!std::exchange(self.is_held_with_gate_open, false))
        self.gate.open();
    return {};
}

Result<void> lock_exit(Thread& thread, Lock& self, Args) { return lock_release(thread, self); }

void lock_reset(Thread&, Lock& self) {
    self.gate.reset();
    self.is_locked = self.is_held_with_gate_open = false;
}

Result<Ref<Str>> lock_repr(Thread& thread, Value self) {
    return format_str(thread, "<{} {} object at {}>", self.as<Lock>().is_locked ? "locked" : "unlocked", TypeName{self},
                      address_of(self));
}

constexpr MethodDef lock_methods[] = {
    method<"__new__(cls, /)", lock_new>("Makes an unlocked lock."),
    method<"acquire(self, /, blocking=True, timeout=-1)", lock_acquire>("Takes the lock, and tells whether it could."),
    method<"acquire_lock(self, /, blocking=True, timeout=-1)", lock_acquire>("An old name of acquire()."),
    method<"__enter__(self, /, blocking=True, timeout=-1)", lock_acquire>("Takes the lock."),
    method<"release(self, /)", lock_release>("Gives the lock up. Any thread may."),
    method<"release_lock(self, /)", lock_release>("An old name of release()."),
    method<"__exit__(self, /, *exception)", lock_exit>("Gives the lock up."),
    method<"locked(self, /)", lock_locked>("Whether the lock is held."),
    method<"locked_lock(self, /)", lock_locked>("An old name of locked()."),
    method<"_at_fork_reinit(self, /)", lock_reset>("Unlocks it in the child of a fork."),
};
constinit const TypeSpec Lock::spec{.name = "_thread.lock",
                                    .doc = "A lock that one thread at a time can hold.",
                                    .layout = &layout_of<Lock>,
                                    .flags = WeaklyReferenceable,
                                    .methods = lock_methods,
                                    .slots = [](Slots& slots) { slots.repr = lock_repr; }};

struct ReentrantLock : Object {
    static const TypeSpec spec;
    Gate gate;
    uint64_t owner = 0;
    uint64_t count = 0;
};

Ref<ReentrantLock> reentrant_new(Thread& thread, Type& type, Args) { return make_as<ReentrantLock>(thread, type); }
bool is_owned(Thread& thread, ReentrantLock& self) { return self.count > 0 && self.owner == thread.details->ident; }
uint64_t recursion_count(Thread& thread, ReentrantLock& self) { return is_owned(thread, self) ? self.count : 0; }

Result<bool> reentrant_acquire(Thread& thread, ReentrantLock& self, bool blocking, double timeout) {
    timeout = TRY(timeout_of(thread, blocking, timeout));
    if (!is_owned(thread, self) && !TRY(self.gate.pass(thread, timeout)))
        return false;
    self.owner = thread.details->ident;
    ++self.count;
    return true;
}

Result<Ref<Tuple>> release_and_save(Thread& thread, ReentrantLock& self) {
    if (self.count == 0)
        return thread.raise(Exc::RuntimeError, "cannot release un-acquired lock");
    self.gate.open();
    return pack(thread, std::exchange(self.count, 0), std::exchange(self.owner, 0));
}

Result<void> reentrant_release(Thread& thread, ReentrantLock& self) {
    if (!is_owned(thread, self))
        return thread.raise(Exc::RuntimeError, "cannot release un-acquired lock");
    if (--self.count == 0) {
        self.owner = 0;
        self.gate.open();
    }
    return {};
}

Result<void> reentrant_exit(Thread& thread, ReentrantLock& self, Args) { return reentrant_release(thread, self); }

// Condition.wait() must hold the lock again however it ends, so what a signal handler raises meanwhile has to wait.
Result<void> acquire_and_restore(Thread& thread, ReentrantLock& self, const Tuple& saved) {
    if (saved.length() != 2 || !is_int(saved[0]) || !is_int(saved[1]))
        return thread.raise(Exc::TypeError, "_acquire_restore() takes what _release_save() gave");
    Ref<Exception> interruption;
    while (self.gate.pass(thread, forever).failed())
        interruption = thread.take_exception();
    self.count = int_low_bits(saved[0]);
    self.owner = int_low_bits(saved[1]);
    return interruption ? thread.restore(std::move(interruption)) : Result<void>{};
}

void reentrant_reset(Thread&, ReentrantLock& self) {
    self.gate.reset();
    self.owner = self.count = 0;
}

Result<Ref<Str>> reentrant_repr(Thread& thread, Value self) {
    const auto& lock = self.as<ReentrantLock>();
    return format_str(thread, "<{} {} object owner={} count={} at {}>", lock.count ? "locked" : "unlocked",
                      TypeName{self}, lock.owner, lock.count, address_of(self));
}

constexpr MethodDef reentrant_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", reentrant_new>("Makes an unlocked lock."),
    method<"acquire(self, /, blocking=True, timeout=-1)", reentrant_acquire>(
        "Takes the lock once more, and tells whether it could."),
    method<"__enter__(self, /, blocking=True, timeout=-1)", reentrant_acquire>("Takes the lock once more."),
    method<"release(self, /)", reentrant_release>("Undoes one acquire()."),
    method<"__exit__(self, /, *exception)", reentrant_exit>("Undoes one acquire()."),
    method<"_is_owned(self, /)", is_owned>("Whether this thread holds the lock."),
    method<"_recursion_count(self, /)", recursion_count>("How many times this thread holds the lock."),
    method<"_release_save(self, /)", release_and_save>("Gives the lock up altogether, for Condition."),
    method<"_acquire_restore(self, state, /)", acquire_and_restore>("Undoes _release_save()."),
    method<"_at_fork_reinit(self, /)", reentrant_reset>("Unlocks it in the child of a fork."),
};
constinit const TypeSpec ReentrantLock::spec{.name = "_thread.RLock",
                                             .doc = "A lock that its holder can take again.",
                                             .layout = &layout_of<ReentrantLock>,
                                             .flags = WeaklyReferenceable | Subclassable,
                                             .methods = reentrant_methods,
                                             .slots = [](Slots& slots) { slots.repr = reentrant_repr; }};

constexpr MethodDef functions[] = {
    method<"allocate_lock()", allocate_lock>("Makes an unlocked lock."),
    method<"allocate()", allocate_lock>("An old name of allocate_lock()."),
};

}  // namespace

Result<double> checked_timeout(Thread& thread, double seconds) {
    if (std::isnan(seconds))
        return thread.raise(Exc::ValueError, "Invalid value NaN (not a number)");
    if (std::abs(seconds) > longest_timeout)
        return thread.raise(Exc::OverflowError, "timestamp out of range for platform time_t");
    return seconds;
}

Result<bool> Gate::wait(Thread& thread, double timeout) {
    if (timeout == 0)
        return false;
    constexpr long second = 1'000'000'000;
    timespec deadline{};
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    long nanoseconds = deadline.tv_nsec + static_cast<long>(std::ceil(std::fmod(timeout, 1) * second));
    deadline = {deadline.tv_sec + static_cast<time_t>(timeout) + nanoseconds / second, nanoseconds % second};
    return 0 == TRY(blocking_call(thread, [&] {
               return timeout < 0 ? sem_wait(&semaphore_) : sem_clockwait(&semaphore_, CLOCK_MONOTONIC, &deadline);
           }));
}

Result<void> add_locks(Thread& thread, Module& module) {
    TRY(module.add_type(thread, thread.type<Lock>()));
    TRY(module.add(thread, "LockType", thread.type<Lock>()));
    TRY(module.add_type(thread, thread.type<ReentrantLock>()));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::threads
