// The native layout of tracebacks. It needs no import, so it also serves while the interpreter is starting, stopping or
// short of a plugin.
#pragma once

#include <cstdio>

#include "pycore/api.h"
#include "pycore/frame.h"
#include "pycore/streams.h"

namespace pycore {

// Writes to a Python file or, if that is empty, to the process's own error stream.
class ErrorWriter {
public:
    ErrorWriter(Thread& thread, Owned file) : thread_{thread}, file_{std::move(file)} {}

    template <class... Parts>
    Result<void> write(std::string_view format, const Parts&... parts) {
        Ref<Str> text = TRY(format_str(thread_, format, parts...));
        if (file_)
            return write_text(thread_, file_, *text);
        std::fputs(text->utf8().c_str(), stderr);
        return {};
    }

    Result<void> flush() {
        if (file_)
            TRY(call_method(thread_, file_, "flush"));
        return {};
    }

    Result<void> write_traceback(Ref<Traceback> entry);
    Result<void> write_summary(Value type, Value exception, bool always_colon);
    Result<void> write_chain(Value exception);

private:
    Result<void> write_repeats(int count);
    Result<void> write_syntax_error_place(Value exception);
    Result<void> write_one(Exception& exception);
    Ref<Str> text_or(Result<Ref<Str>> text, std::string_view fallback);
    Owned attribute_or_none(Value object, std::string_view name);

    Thread& thread_;
    Owned file_;
};

}  // namespace pycore
