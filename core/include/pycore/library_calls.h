// For modules that wrap a C library whose slow calls may call back into Python.
#pragma once

#include <memory>
#include <optional>

#include "pycore/thread.h"

namespace pycore {

// Owns what a library allocated: `Handle<BIO, BIO_free>`.
template <auto Free>
struct FreeWith {
    template <class T>
    void operator()(T* handle) const {
        Free(handle);
    }
};
template <class T, auto Free>
using Handle = std::unique_ptr<T, FreeWith<Free>>;

// As AllowThreads, but a callback can take the lock back with a Reentry.
class LibraryCall {
public:
    explicit LibraryCall(Thread& thread) : released_{std::in_place, thread} { innermost_ = this; }
    ~LibraryCall() { innermost_ = nullptr; }

private:
    friend class Reentry;
    static inline thread_local LibraryCall* innermost_ = nullptr;  // Null while this thread has the lock.

    std::optional<AllowThreads> released_;
};

// Holds the interpreter's lock during a callback, whether or not the library was called with it released.
class Reentry {
public:
    Reentry() : thread{Thread::current()}, call_{std::exchange(LibraryCall::innermost_, nullptr)} {
        if (call_)
            call_->released_.reset();
    }
    Reentry(const Reentry&) = delete;
    Reentry& operator=(const Reentry&) = delete;
    ~Reentry() {
        if (call_)
            call_->released_.emplace(thread);
        LibraryCall::innermost_ = call_;
    }

    Thread& thread;

private:
    LibraryCall* call_;
};

}  // namespace pycore
