// Errors are return values: a Result holds a T, or says that an exception is waiting on the thread.
#pragma once

#include "pycore/ref.h"

namespace pycore {

struct [[nodiscard]] Raised {};

// There is no conversion to bool: with Result<bool> it would be read as the answer.
template <class T>
class [[nodiscard, clang::trivial_abi]] Result {
public:
    PYCORE_INLINE Result(Raised) : value_{}, ok_{false} {}
    template <class From = T>
        requires std::is_convertible_v<From, T>
    PYCORE_INLINE Result(From&& value) : value_(static_cast<From&&>(value)), ok_{true} {}
    template <class From>
        requires(!std::is_same_v<From, T> && std::is_convertible_v<From, T>)
    PYCORE_INLINE Result(Result<From>&& other) : value_(static_cast<From&&>(other.value())), ok_{other.ok()} {}

    PYCORE_INLINE bool ok() const { return ok_; }
    PYCORE_INLINE bool failed() const { return !ok_; }
    PYCORE_INLINE T& value() { return value_; }
    PYCORE_INLINE T take() && { return static_cast<T&&>(value_); }

private:
    T value_;
    bool ok_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    PYCORE_INLINE Result(Raised) : ok_{false} {}

    PYCORE_INLINE bool ok() const { return ok_; }
    PYCORE_INLINE bool failed() const { return !ok_; }
    PYCORE_INLINE void take() && {}

private:
    bool ok_ = true;
};

}  // namespace pycore

// Gives the result's value, or returns Raised from the enclosing function.
#define TRY(...)                                                  \
    ({                                                            \
        auto try_outcome = (__VA_ARGS__);                         \
        if (try_outcome.failed()) [[unlikely]]                    \
            return ::pycore::Raised{};                            \
        static_cast<decltype(try_outcome)&&>(try_outcome).take(); \
    })
