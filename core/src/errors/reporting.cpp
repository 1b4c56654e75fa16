// What becomes of uncaught and unraisable exceptions: the hooks that are told of them, and the exit status.
#include "pycore/reporting.h"

#include <algorithm>
#include <cstdio>

#include "errors/error_writer.h"
#include "pycore/api.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"
#include "pycore/program_conventions.h"
#include "pycore/streams.h"

namespace pycore {
namespace {

constexpr int unsupported_status = 69;

Owned sys_value(Thread& thread, std::string_view name) { return sys_namespace(thread).get_name(thread, name); }

void ignore(Thread& thread, Result<void>) { thread.exception = nullptr; }

ErrorWriter error_writer(Thread& thread) {
    Owned file = sys_value(thread, "stderr");
    return {thread, file.is_none() ? Owned{} : file};
}

void flush_output(Thread& thread) {
    if (Owned file = sys_value(thread, "stdout"); !file.is_none())
        ignore(thread, ErrorWriter{thread, file}.flush());
}

Result<void> print_with_lib(Thread& thread, Value exception) {
    TRY(call(thread, TRY(import_attr(thread, "traceback", "_print_exception_bltin")), exception));
    return {};
}

Type* unraisable_arguments_type(Thread& thread) {
    struct Holder {
        Ref<Type> type;
    };
    Ref<Type>& type = thread.state<Holder>().type;
    if (!type) {
        static constexpr const char* fields[] = {"exc_type", "exc_value", "exc_traceback", "err_msg", "object"};
        type = make_record_type(thread, "UnraisableHookArgs", "What sys.unraisablehook is given.", fields, 5).value();
    }
    return type.get();
}

Result<void> write_unraisable(Thread& thread, Value type, Value exception, Value traceback, Value message,
                              Value object) {
    Owned file = sys_value(thread, "stderr");
    if (file.is_none())
        return {};
    ErrorWriter writer{thread, file};
    if (!object.is_none()) {
        TRY(message.is_none() ? writer.write("Exception ignored in: ") : writer.write("{}: ", StrOf{message}));
        Result<Ref<Str>> text = repr(thread, object);
        thread.exception = nullptr;
        TRY(text.ok() ? writer.write("{}\n", *text.value()) : writer.write("<object repr() failed>\n"));
    } else if (!message.is_none()) {
        TRY(writer.write("{}:\n", StrOf{message}));
    }
    if (traceback.is<Traceback>())
        ignore(thread, writer.write_traceback(traceback.as<Traceback>()));
    if (!type.is_none())
        TRY(writer.write_summary(type, exception, true));
    return writer.flush();
}

Result<void> write_unraisable(Thread& thread, Exception& exception, Value message, Value object) {
    return write_unraisable(thread, type_of(thread, exception), exception, Ref{exception.traceback}.or_none(), message,
                            object);
}

Result<void> call_unraisable_hook(Thread& thread, Value hook, Exception& exception, Value message, Value object) {
    Type* type = unraisable_arguments_type(thread);
    if (!type)
        return Raised{};
    const Value fields[] = {type_of(thread, exception), exception, exception.traceback.or_none(), message, object};
    Owned arguments = TRY(make_record(thread, *type, fields));
    TRY(audit(thread, "sys.unraisablehook", {hook, arguments}));
    TRY(call(thread, hook, arguments));
    return {};
}

Result<void> remember_last(Thread& thread, Exception& exception) {
    Dict& sys = sys_namespace(thread);
    TRY(sys.set_name(thread, "last_exc", exception));
    TRY(sys.set_name(thread, "last_type", type_of(thread, exception)));
    TRY(sys.set_name(thread, "last_value", exception));
    return sys.set_name(thread, "last_traceback", exception.traceback.or_none());
}

}  // namespace

ProgramConventions& program_conventions(Thread& thread) { return thread.state<ProgramConventions>(); }

void print_exception(Thread& thread, Value exception, Value traceback) {
    if (exception.is<Exception>() && traceback.is<Traceback>() && !exception.as<Exception>().traceback)
        exception.as<Exception>().traceback = traceback.as<Traceback>();
    Owned file = sys_value(thread, "stderr");
    if (file.is_none())
        return;
    ErrorWriter writer{thread, file};
    if (!file || !exception.is<Exception>() || print_with_lib(thread, exception).failed()) {
        thread.exception = nullptr;
        if (writer.write_chain(exception).failed()) {
            thread.exception = nullptr;
            ignore(thread, ErrorWriter{thread, {}}.write_chain(exception));
            std::fputs("lost sys.stderr\n", stderr);
        }
    }
    ignore(thread, writer.flush());
}

int system_exit_status(Thread& thread, Exception& system_exit) {
    Result<Owned> attribute = get_attr(thread, system_exit, "code");
    thread.exception = nullptr;
    Value code = attribute.ok() ? attribute.value().get() : Value{system_exit};
    if (code.is_none())
        return 0;
    if (int64_t status; is_int(code))
        return int_fits(code, status) ? static_cast<int>(status) : -1;
    flush_output(thread);
    ignore(thread, error_writer(thread).write("{}\n", StrOf{code}));
    return 1;
}

int report_uncaught(Thread& thread) {
    bool is_exit = thread.exception_is(Exc::SystemExit) && !thread.interpreter.options().inspect;
    Ref<Exception> exception = thread.take_exception();
    if (is_exit)
        return system_exit_status(thread, *exception);
    flush_output(thread);
    // `pycore conform` knows this line. A traceback would need Lib, which a partial plugin may not cover.
    if (has_type(thread, exception, unsupported_error(thread))) {
        ignore(thread, error_writer(thread).write("pycore: unsupported: {}\n", StrOf{exception}));
        return unsupported_status;
    }
    if (auto report = program_conventions(thread).report_uncaught) {
        static_cast<void>(thread.restore(std::move(exception)));
        return report(thread);
    }
    constexpr int status = 1;
    ignore(thread, remember_last(thread, *exception));

    Owned hook = sys_value(thread, "excepthook");
    if (!hook) {
        ignore(thread, error_writer(thread).write("sys.excepthook is missing\n"));
        print_exception(thread, exception);
        return status;
    }
    Owned type = type_of(thread, exception);
    Owned traceback = exception->traceback.or_none();
    if (audit(thread, "sys.excepthook", {hook, type, exception, traceback}).failed()) {
        if (thread.catch_exception(Exc::RuntimeError))
            return status;
        report_unraisable(thread, None, "Exception ignored in audit hook");
    }
    if (call(thread, hook, type, exception, traceback).ok())
        return status;
    if (thread.exception_is(Exc::SystemExit))
        return system_exit_status(thread, *thread.take_exception());
    Ref<Exception> failure = thread.take_exception();
    ignore(thread, error_writer(thread).write("Error in sys.excepthook:\n"));
    print_exception(thread, failure);
    ignore(thread, error_writer(thread).write("\nOriginal exception was:\n"));
    print_exception(thread, exception);
    return status;
}

Result<void> default_unraisable_hook(Thread& thread, Value arguments) {
    Type* type = unraisable_arguments_type(thread);
    if (!type)
        return Raised{};
    if (&type_of(thread, arguments) != type)
        return thread.raise(Exc::TypeError, "sys.unraisablehook argument type must be UnraisableHookArgs");
    const Tuple& fields = arguments.as<Tuple>();
    return write_unraisable(thread, fields[0], fields[1], fields[2], fields[3], fields[4]);
}

void report_unraisable(Thread& thread, Value object, std::string_view message) {
    if (auto report = program_conventions(thread).report_unraisable; report && thread.exception)
        return report(thread, object, message);
    Ref<Exception> exception = thread.take_exception();
    if (!exception)
        return;
    if (!exception->traceback && thread.frame) {
        exception->traceback = make<Traceback>(thread);
        exception->traceback->frame = FrameObject::of(thread, *thread.frame);
        exception->traceback->offset = thread.frame->offset();
    }
    Owned text = message.empty() ? Owned{None} : Owned{Str::from(thread, message)};
    Value culprit = object ? object : None;
    Owned hook = sys_value(thread, "unraisablehook");
    if (!hook || hook.is_none()) {
        ignore(thread, write_unraisable(thread, *exception, text, culprit));
    } else if (call_unraisable_hook(thread, hook, *exception, text, culprit).failed()) {
        Ref<Exception> failure = thread.take_exception();
        ignore(thread,
               write_unraisable(thread, *failure, thread.name<"Exception ignored in sys.unraisablehook">(), hook));
    }
}

}  // namespace pycore
