// The named semaphores on which multiprocessing builds its locks.
#include <fcntl.h>
#include <semaphore.h>

#include <algorithm>
#include <climits>

#include "pycore/api.h"
#include "pycore/clock.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

enum LockKind : uint8_t { RecursiveMutex, Semaphore };

struct SemLock : Object {
    static const TypeSpec spec;

    SemLock(sem_t* opened, int which, int limit, std::optional<std::string> path)
        : semaphore{opened}, lock_kind{which}, max_value{limit}, name{std::move(path)} {}
    ~SemLock() { sem_close(semaphore); }

    sem_t* semaphore;
    int lock_kind;
    int max_value;
    std::optional<std::string> name;
    int count = 0;  // Acquisitions less releases, in this process.
    uint64_t holder = 0;
};

Result<void> unlink_semaphore(Thread& thread, const std::string& name) {
    return check_status(thread, sem_unlink(name.c_str()));
}

Result<Ref<SemLock>> lock_new(Thread& thread, Type& type, int kind, int value, int max_value, const std::string& name,
                              bool unlink) {
    if (kind != RecursiveMutex && kind != Semaphore)
        return thread.raise(Exc::ValueError, "unrecognized kind");
    sem_t* semaphore = sem_open(name.c_str(), O_CREAT | O_EXCL, 0600, value);
    if (semaphore == SEM_FAILED)
        return raise_os_error(thread, errno);
    auto self = make_as<SemLock>(thread, type, semaphore, kind, max_value, unlink ? std::nullopt : std::optional{name});
    if (unlink)
        TRY(unlink_semaphore(thread, name));
    return self;
}

Result<Ref<SemLock>> lock_rebuild(Thread& thread, Type& type, Value, int kind, int max_value,
                                  const std::optional<std::string>& name) {
    // A handle is an address in the process that gave it, so only the name can be trusted.
    if (!name)
        return thread.raise(Exc::ValueError, "cannot rebuild a semaphore that has no name");
    sem_t* semaphore = sem_open(name->c_str(), 0);
    if (semaphore == SEM_FAILED)
        return raise_os_error(thread, errno);
    return make_as<SemLock>(thread, type, semaphore, kind, max_value, name);
}

bool lock_is_mine(Thread& thread, SemLock& self) { return self.count > 0 && self.holder == thread.details->ident; }

Result<bool> lock_acquire(Thread& thread, SemLock& self, bool block, Value timeout) {
    if (self.lock_kind == RecursiveMutex && lock_is_mine(thread, self)) {
        ++self.count;
        return true;
    }
    timespec deadline{};
    bool is_timed = !timeout.is_none();
    if (is_timed) {
        constexpr double longest = 4e9;  // Keeps the deadline within 64 bits of nanoseconds.
        double seconds = TRY(to_double(thread, timeout));
        double wait = seconds > 0 ? std::min(seconds, longest) * nanoseconds_per_second : 0;
        deadline = timespec_of(read_clock(CLOCK_MONOTONIC) + static_cast<int64_t>(wait));
    }
    sem_t* semaphore = self.semaphore;
    int status = sem_trywait(semaphore);
    if (status == -1 && block)
        status = TRY(blocking_call(thread, [&] {
            return is_timed ? sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline) : sem_wait(semaphore);
        }));
    if (status == -1 && (errno == EAGAIN || errno == ETIMEDOUT))
        return false;
    TRY(check_status(thread, status));
    ++self.count;
    self.holder = thread.details->ident;
    return true;
}

Result<int> lock_value(Thread& thread, SemLock& self) {
    int value = 0;
    TRY(check_status(thread, sem_getvalue(self.semaphore, &value)));
    return std::max(value, 0);
}

Result<void> lock_release(Thread& thread, SemLock& self) {
    if (self.lock_kind == RecursiveMutex) {
        if (!lock_is_mine(thread, self))
            return thread.raise(Exc::AssertionError, "attempt to release recursive lock not owned by thread");
        if (self.count > 1) {
            --self.count;
            return {};
        }
    } else if (TRY(lock_value(thread, self)) >= self.max_value) {
        return thread.raise(Exc::ValueError, "semaphore or lock released too many times");
    }
    TRY(check_status(thread, sem_post(self.semaphore)));
    --self.count;
    return {};
}

Result<bool> lock_enter(Thread& thread, SemLock& self) { return lock_acquire(thread, self, true, None); }
Result<void> lock_exit(Thread& thread, SemLock& self, Value, Value, Value) { return lock_release(thread, self); }
Result<bool> lock_is_zero(Thread& thread, SemLock& self) { return TRY(lock_value(thread, self)) == 0; }
int lock_count(Thread&, SemLock& self) { return self.count; }
void lock_after_fork(Thread&, SemLock& self) { self.count = 0; }
uintptr_t lock_handle(Thread&, SemLock& self) { return reinterpret_cast<uintptr_t>(self.semaphore); }

constexpr MethodDef methods[] = {
    method<"__new__(cls, kind, value, maxvalue, name, unlink)", lock_new>("Makes a semaphore."),
    class_method<"_rebuild(cls, handle, kind, maxvalue, name, /)", lock_rebuild>("Opens another process's semaphore."),
    method<"acquire(self, /, block=True, timeout=None)", lock_acquire>("Takes the lock, and says whether it could."),
    method<"release(self, /)", lock_release>("Gives the lock back."),
    method<"__enter__(self, /)", lock_enter>("Takes the lock."),
    method<"__exit__(self, exc_type=None, exc_value=None, exc_tb=None, /)", lock_exit>("Gives the lock back."),
    method<"_count(self, /)", lock_count>("Gives this process's acquisitions less its releases."),
    method<"_is_mine(self, /)", lock_is_mine>("Says whether this thread holds the lock."),
    method<"_get_value(self, /)", lock_value>("Gives the semaphore's value."),
    method<"_is_zero(self, /)", lock_is_zero>("Says whether the semaphore's value is zero."),
    method<"_after_fork(self, /)", lock_after_fork>("Forgets the parent's acquisitions."),
};
constexpr PropertyDef properties[] = {property<lock_handle>("handle"), field<&SemLock::lock_kind>("kind"),
                                      field<&SemLock::max_value>("maxvalue"), field<&SemLock::name>("name")};

constinit const TypeSpec SemLock::spec{.name = "_multiprocessing.SemLock",
                                       .doc = "A semaphore or recursive lock that processes share.",
                                       .layout = &layout_of<SemLock>,
                                       .flags = Subclassable,
                                       .methods = methods,
                                       .properties = properties,
                                       .finish = [](Thread& thread, Type& type) {
                                           return type.define(thread, "SEM_VALUE_MAX", Value::small_int(SEM_VALUE_MAX));
                                       }};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add_type(thread, thread.type<SemLock>()));
    return module.add(thread, "flags", make<Dict>(thread));
}

constexpr MethodDef functions[] = {method<"sem_unlink(name, /)", unlink_semaphore>("Removes the name of a semaphore.")};

constexpr ModuleSpec multiprocessing_module{.name = "_multiprocessing",
                                            .doc = "Semaphores that processes share.",
                                            .functions = functions,
                                            .initialize = initialize};

}  // namespace

PYCORE_MODULE(multiprocessing_module)

}  // namespace pycore
