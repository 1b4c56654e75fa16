// Exception objects, tracebacks and warnings. Raising and catching are in thread.h.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

struct FrameObject;

struct Traceback : Object {
    static constexpr Kind builtin = Kind::Traceback;
    void trace(Tracer& tracer) { tracer(next, frame); }
    int line() const;

    Ref<Traceback> next;  // The frame that this one called.
    Ref<FrameObject> frame;
    int offset = 0;       // tb_lasti
    int given_line = -1;  // Otherwise the line is worked out from the offset.
};

struct Exception : Object {
    static constexpr Kind builtin = Kind::Exception;
    void trace(Tracer& tracer) { tracer(args, traceback, context, cause); }

    Ref<Tuple> args;
    Ref<Traceback> traceback;
    Ref<Exception> context;
    Ref<Exception> cause;
    bool suppress_context = false;
};

bool is_exception_class(Value value);
// What `raise value` raises: an instance as it is, or a class called with no arguments.
Result<Ref<Exception>> to_exception(Thread& thread, Value value);
// `classes` is a class or a tuple of them, not checked.
bool exception_matches(Thread& thread, Value exception, Value classes);
Value stop_iteration_value(Exception& stop_iteration);
Raised raise_stop_iteration(Thread& thread, Value value);

// The OSError subclass for an errno. File names are empty if there are none.
Raised raise_os_error(Thread& thread, int error_number, Value filename = {}, Value second_filename = {});
// Each also sets the attributes that "Did you mean" reads.
Raised raise_attribute_error(Thread& thread, Value object, Str& name);
Raised raise_name_error(Thread& thread, Str& name, std::string_view format = "name '{}' is not defined");
// Gives the exception just raised this __cause__ and __context__.
Raised caused_by(Thread& thread, Raised raised, Ref<Exception> cause);
// For a construct that a partial plugin does not cover. Uncaught, it ends the command with status 69.
Raised raise_unsupported(Thread& thread, std::string_view plugin, std::string_view construct);

// Takes the pending exception to sys.unraisablehook. With no message: "Exception ignored in: <repr of object>".
void report_unraisable(Thread& thread, Value object, std::string_view message = {});

Result<void> warn(Thread& thread, Exc category, std::string_view message, int stack_level = 1, Value source = None);
Result<void> warn_at(Thread& thread, Exc category, std::string_view message, const Str& filename, int line);

}  // namespace pycore
