#pragma once

#include "pycore/exception.h"
#include "pycore/str.h"

namespace pycore {

// As report_unraisable(), for a failed callback. Its repr ends the message, and the hook is given no object.
inline void report_unraisable_call(Thread& thread, std::string_view message, Value callback) {
    Ref<Exception> failure = thread.take_exception();
    Result<Ref<Str>> text = format_str(thread, "{} {}", message, Repr{callback});
    static_cast<void>(thread.restore(std::move(failure)));
    report_unraisable(thread, {}, text.ok() ? text.value()->utf8() : std::string{message});
}

}  // namespace pycore
