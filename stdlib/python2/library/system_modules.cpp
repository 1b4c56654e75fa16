// 2.7's modules for time, threads, signals and sockets, and its other thin layers over the system.
#include <unistd.h>

#include "file.h"
#include "pycore/classes.h"
#include "pycore/system_calls.h"

namespace pycore::python2 {
namespace {

// An exception class that 2.7 has of its own where 3.13 uses a built-in one.
template <FixedString Name>
struct OwnError {
    static Type& type(Thread& thread) { return *thread.state<OwnError>().made; }
    static Result<void> add(Thread& thread, Module& module, Type& base) {
        thread.state<OwnError>().made = TRY(make_class(thread, Name.view(), base));
        return module.add_type(thread, type(thread));
    }
    static Result<Owned> for_os_error(const WrappedCall& call) {
        return recast_os_error(call.thread, call.proceed(), type(call.thread));
    }

    Ref<Type> made;
};

Raised raise_again_as(Thread& thread, Type& type) {
    Ref<Exception> error = thread.take_exception();
    return thread.raise_exception(TRY(to_exception(thread, TRY(call_with(thread, type, error->args->values())))));
}

// A year of two digits is one from 1969 to 2068.
template <size_t Position>
Result<Owned> taking_short_years(const WrappedCall& call) {
    const Tuple* time = call[Position].template as_if<Tuple>();
    Value year = time && time->length() > 0 ? (*time)[0] : Value{};
    if (!year.is_small_int() || year.as_small_int() >= 1900)
        return call.proceed();
    if (year.as_small_int() < 0 || year.as_small_int() > 99)
        return call.thread.raise(Exc::ValueError, "year out of range");
    Ref<Tuple> whole = TRY(Tuple::from(call.thread, time->values()));
    whole->items()[0] = Value::small_int(year.as_small_int() + (year.as_small_int() < 69 ? 2000 : 1900));
    return call.proceed_with(Position, whole);
}

Result<void> initialize_time(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "time",
              "altzone asctime clock=process_time ctime daylight gmtime localtime mktime sleep strftime strptime "
              "struct_time time timezone tzname tzset"));
    TRY(wrap(thread, module, "strftime", taking_unicode<0>));
    TRY(wrap(thread, module, "strftime", taking_short_years<1>));
    TRY(wrap(thread, module, "asctime mktime", taking_short_years<0>));
    return module.add(thread, "accept2dyear", Value::small_int(1));
}

using ThreadError = OwnError<"thread.error">;

Result<Owned> raising_thread_error(const WrappedCall& call) {
    Result<Owned> outcome = call.proceed();
    if (outcome.failed() && call.thread.exception_is(Exc::RuntimeError))
        return raise_again_as(call.thread, ThreadError::type(call.thread));
    return outcome;
}

Result<void> run_thread(Thread& thread, Value function, Args args) {
    if (call_with(thread, function, args).ok() || thread.catch_exception(Exc::SystemExit))
        return {};
    Ref<Exception> failure = thread.take_exception();
    Owned file = TRY(import_attr(thread, "sys", "stderr"));
    TRY(write_object(thread, file,
                     TRY(format_str(thread, "Unhandled exception in thread started by {}\n", Repr{function}))));
    static_cast<void>(thread.restore(std::move(failure)));
    print_uncaught(thread, false);
    return {};
}
constexpr MethodDef run_thread_def =
    method<"run_thread(self, /, *args, **kwargs)", run_thread>("Runs a thread's function, and prints what it raises.");

Result<Owned> start_reporting_thread(const WrappedCall& call) {
    if (!is_callable(call.thread, call[0]))
        return call.proceed();
    return call.proceed_with(0, NativeFunction::create(call.thread, run_thread_def, call[0]));
}

Result<void> initialize_thread(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_thread",
              "LockType _count _local allocate allocate_lock exit exit_thread get_ident interrupt_main stack_size "
              "start_new start_new_thread"));
    TRY(ThreadError::add(thread, module, thread.type(Exc::Exception)));
    Type& lock = *TRY(type_in(thread, module, "LockType"));
    rename_type(thread, lock, "thread.lock");
    rename_type(thread, *TRY(type_in(thread, module, "_local")), "thread._local");
    TRY(wrap(thread, lock, "release release_lock __exit__", raising_thread_error));
    TRY(wrap(thread, module, "start_new start_new_thread", start_reporting_thread));
    return wrap(thread, module, "start_new start_new_thread", raising_thread_error);
}

Result<void> initialize_select(Thread& thread, Module& module) {
    using Error = OwnError<"select.error">;
    TRY(adapt(thread, module, "select", "EPOLL* PIPE_BUF POLL* epoll poll select"));
    TRY(Error::add(thread, module, thread.type(Exc::Exception)));
    TRY(wrap(thread, *TRY(type_in(thread, module, "epoll")), "*", raising_io_error));
    TRY(wrap(thread, type_of(thread, TRY(call_method(thread, module, "poll"))), "poll", Error::for_os_error));
    return wrap(thread, module, "select", Error::for_os_error);
}

Result<void> initialize_fcntl(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "fcntl", "*"));
    return wrap(thread, module, "*", raising_io_error);
}

Result<void> initialize_resource(Thread& thread, Module& module) {
    using Error = OwnError<"resource.error">;
    TRY(adapt(thread, module, "resource", "R* getpagesize getrlimit getrusage setrlimit struct_rusage"));
    TRY(Error::add(thread, module, thread.type(Exc::Exception)));
    return wrap(thread, module, "*", Error::for_os_error);
}

using SocketError = OwnError<"socket.error">;
using SocketTimeout = OwnError<"socket.timeout">;
using HostError = OwnError<"socket.herror">;
using AddressError = OwnError<"socket.gaierror">;

Result<Owned> raising_socket_error(const WrappedCall& call) {
    Thread& thread = call.thread;
    Result<Owned> outcome = call.proceed();
    if (outcome.ok())
        return outcome;
    const Type& raised = type_of(thread, thread.exception);
    if (Values args = thread.exception->args->values();
        args.size() == 1 && args[0].is<Str>() && args[0].as<Str>().equals("timed out"))
        return raise_again_as(thread, SocketTimeout::type(thread));
    if (raised.name->equals("herror") || raised.name->equals("gaierror"))
        return raise_again_as(thread,
                              raised.name->equals("herror") ? HostError::type(thread) : AddressError::type(thread));
    return recast_os_error(thread, std::move(outcome), SocketError::type(thread));
}

// Takes over the descriptor.
Result<Owned> socket_over(Thread& thread, Value descriptor, Value family, Value type, Value protocol) {
    return call(thread, TRY(import_attr(thread, "_socket", "socket")), family, type, protocol, descriptor);
}

Result<Owned> socket_like(Thread& thread, Value model, Value descriptor) {
    return socket_over(thread, descriptor, TRY(get_attr(thread, model, "family")), TRY(get_attr(thread, model, "type")),
                       TRY(get_attr(thread, model, "proto")));
}

Result<Value> duplicate(Thread& thread, Descriptor descriptor) {
    return Value::small_int(TRY(check_errno(thread, dup(descriptor))));
}

Result<Owned> socket_accept(Thread& thread, Value self) {
    Ref<Tuple> accepted = TRY(call_method(thread, self, "_accept")).cast<Tuple>();
    return pack(thread, TRY(socket_like(thread, self, (*accepted)[0])), (*accepted)[1]);
}

Result<Owned> socket_dup(Thread& thread, Value self) {
    return socket_like(thread, self, TRY(duplicate(thread, TRY(Descriptor::of(thread, self)))));
}

Result<Owned> socket_makefile(Thread& thread, Descriptor self, Value mode, Value buffering) {
    return call(thread, TRY(import_attr(thread, "posix", "fdopen")), TRY(duplicate(thread, self)), mode, buffering);
}

Result<Owned> socket_from_descriptor(Thread& thread, Descriptor descriptor, Value family, Value type, Value protocol) {
    return socket_over(thread, TRY(duplicate(thread, descriptor)), family, type, protocol);
}

constexpr MethodDef socket_methods[] = {
    method<"accept(self, /)", socket_accept>("Waits for a connection, and gives its socket and address."),
    method<"dup(self, /)", socket_dup>("Gives another socket for the same connection."),
    method<"makefile(self, mode='r', bufsize=-1, /)", socket_makefile>("Gives a file over the same connection."),
};
constexpr MethodDef socket_functions[] = {
    method<"fromfd(fd, family, type, proto=0, /)", socket_from_descriptor>(
        "Gives a socket over a copy of a descriptor."),
};

Result<void> initialize_socket(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_socket",
              "AF_* AI_* EAI_* INADDR_* IP* MSG_* NI_* SHUT_* SO* TCP_* SocketType get* has_ipv6 htonl htons inet_* "
              "ntohl ntohs setdefaulttimeout socket socketpair"));
    TRY(SocketError::add(thread, module, io_error(thread)));
    for (auto add : {SocketTimeout::add, HostError::add, AddressError::add})
        TRY(add(thread, module, SocketError::type(thread)));
    Type& socket = *TRY(type_in(thread, module, "socket"));
    TRY(add_methods(thread, socket, socket_methods));
    TRY(wrap(thread, socket, "send sendall", taking_unicode<1>));
    TRY(wrap(thread, socket, "*", raising_socket_error));
    return wrap(thread, module, "*", raising_socket_error);
}

Result<void> initialize_gc(Thread& thread, Module& module) {
    constexpr Module::IntConstant constants[] = {{"DEBUG_INSTANCES", 8}, {"DEBUG_OBJECTS", 16}, {"DEBUG_LEAK", 62}};
    TRY(adapt(thread, module, "gc",
              "DEBUG_* collect disable enable garbage get_count get_debug get_objects get_referents get_referrers "
              "get_threshold is_tracked isenabled set_debug set_threshold"));
    return module.add_ints(thread, constants);
}

// Lib's `warnings` does the work, since this module lacks the filters that it looks for. Without Lib, a warning is
// shown unless the default filters would ignore it.
Result<void> pass_warning(Thread& thread, const char* function, Values arguments) {
    Value category = arguments[1];
    // 2.7 says nothing of files that were left open.
    if (category == thread.type(Exc::ResourceWarning))
        return {};
    if (Result<Owned> warnings = import_module(thread, "warnings"); warnings.ok()) {
        TRY(call_method_with(thread, warnings.value(), function, arguments));
        return {};
    }
    if (!thread.catch_exception(Exc::Exception))
        return Raised{};
    for (Exc ignored : {Exc::DeprecationWarning, Exc::PendingDeprecationWarning, Exc::ImportWarning}) {
        if (category == thread.type(ignored))
            return {};
    }
    Owned name = TRY(get_attr(thread, category, "__name__"));
    return write_object(thread, TRY(import_attr(thread, "sys", "stderr")),
                        TRY(format_str(thread, "{}: {}\n", StrOf{name}, StrOf{arguments[0]})));
}

Result<void> warn_of_caller(Thread& thread, Value message, Value category, Value level, Value) {
    const Value arguments[] = {message, category, level};
    return pass_warning(thread, "warn", arguments);
}

Result<void> warn_of_line(Thread& thread, Value message, Value category, Value filename, Value line) {
    const Value arguments[] = {message, category, filename, line};
    return pass_warning(thread, "warn_explicit", arguments);
}

constexpr MethodDef warning_functions[] = {
    method<"warn(message, category, stacklevel=1, source=None)", warn_of_caller>("Issues native code's warning."),
    method<"warn_explicit(message, category, filename, lineno)", warn_of_line>("Issues a warning about a given line."),
};

constexpr ModuleSpec modules[] = {
    {.name = "time", .initialize = initialize_time},
    {.name = "thread", .initialize = initialize_thread},
    {.name = "select", .initialize = initialize_select},
    {.name = "fcntl", .initialize = initialize_fcntl},
    {.name = "resource", .initialize = initialize_resource},
    {.name = "_socket", .functions = socket_functions, .initialize = initialize_socket},
    {.name = "gc", .initialize = initialize_gc},
    {.name = "_warnings", .doc = "Passes native code's warnings to Lib.", .functions = warning_functions},
    {.name = "errno", .initialize = adapt_plainly<"errno", "*">},
    {.name = "signal",
     .initialize = adapt_plainly<"_signal", "ITIMER_* ItimerError NSIG SIG* alarm default_int_handler getitimer "
                                            "getsignal pause set_wakeup_fd setitimer siginterrupt signal">},
    {.name = "pwd", .initialize = adapt_plainly<"pwd", "get* struct_passwd struct_pwent=struct_passwd">},
    {.name = "grp", .initialize = adapt_plainly<"grp", "*">},
    {.name = "termios", .initialize = adapt_plainly<"termios", "*">},
    {.name = "_locale", .initialize = adapt_plainly<"_locale", "*">},
    {.name = "_lsprof", .initialize = adapt_plainly<"_lsprof", "*">},
    {.name = "readline", .initialize = adapt_plainly<"readline", "*">},
};

}  // namespace

std::span<const ModuleSpec> system_modules() { return modules; }

}  // namespace pycore::python2
