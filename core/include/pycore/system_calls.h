// For modules that call the operating system: waiting without the lock, errno, and the usual argument types.
#pragma once

#include <sys/uio.h>

#include <cerrno>

#include "pycore/convert.h"
#include "pycore/exception.h"
#include "pycore/threading.h"

// An entry for Module::add_ints() that has a system header's name and value.
#define SYSTEM_CONSTANT(name) {#name, static_cast<int64_t>(name)}

namespace pycore {

// Lets other threads run during the call, and repeats it after a signal unless a handler raises.
// Any other failure is left to the caller, as -1 and errno.
template <class Call>
auto blocking_call(Thread& thread, Call call) -> Result<decltype(call())> {
    for (;;) {
        auto outcome = (AllowThreads{thread}, call());
        if (outcome != -1 || errno != EINTR)
            return outcome;
        TRY(check_signals(thread));
    }
}

// Raises OSError if a system call gave -1.
template <class Outcome>
Result<Outcome> check_errno(Thread& thread, Outcome outcome, Value filename = {}, Value second_filename = {}) {
    if (outcome == -1)
        return raise_os_error(thread, errno, filename, second_filename);
    return outcome;
}
// The same, for a call that gives nothing else.
inline Result<void> check_status(Thread& thread, long status, Value filename = {}, Value second_filename = {}) {
    TRY(check_errno(thread, status, filename, second_filename));
    return {};
}

template <class Call>
auto checked_call(Thread& thread, Call call, Value filename = {}, Value second_filename = {})
    -> Result<decltype(call())> {
    return check_errno(thread, TRY(blocking_call(thread, call)), filename, second_filename);
}
template <class Call>
Result<void> checked_action(Thread& thread, Call call, Value filename = {}, Value second_filename = {}) {
    return check_status(thread, TRY(blocking_call(thread, call)), filename, second_filename);
}

// A parameter that takes a file descriptor, or an object with fileno().
struct Descriptor {
    static Result<Descriptor> of(Thread& thread, Value file);
    static Result<Descriptor> from_argument(Thread& thread, Value file, Parameter) { return of(thread, file); }
    operator int() const { return number; }

    int number = -1;
};
Result<void> warn_if_bool_descriptor(Thread& thread, Value descriptor);
Result<void> set_inheritable(Thread& thread, int descriptor, bool inheritable);
Result<void> set_blocking(Thread& thread, int descriptor, bool blocking);

// From `first` up to but not including `stop`, ignoring errors. Safe between fork and exec.
void close_descriptors(int first, int stop);
// Raises `type(number, message)`.
Raised raise_numbered(Thread& thread, Type& type, int number, std::string_view message);

// A parameter that takes a contiguous bytes-like object that can be written to.
struct WritableBytes : Buffer {
    static Result<WritableBytes> from_argument(Thread& thread, Value exporter, Parameter parameter);
};

// Several bytes-like objects, for a call that scatters or gathers.
struct BufferList {
    Result<void> add_all(Thread& thread, Value iterable, int flags);

    std::vector<Buffer> views;
    std::vector<iovec> parts;
};

// The encoding of the current locale, where the C locale counts as UTF-8.
std::string_view locale_encoding();

}  // namespace pycore
