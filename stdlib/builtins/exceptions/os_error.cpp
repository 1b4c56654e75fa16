// OSError, whose constructor picks the subclass that stands for an errno.
#include <cerrno>

#include "exceptions.h"
#include "pycore/arithmetic.h"
#include "pycore/iterating.h"

namespace pycore::builtins {
namespace {

struct OSErrorObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(number, description, filename, second_filename);
    }
    Owned number;
    Owned description;
    Owned filename;
    Owned second_filename;
    Owned characters_written;  // An int, or empty.
};

Exc class_for_errno(int64_t number) {
    switch (number) {
    case EAGAIN:
    case EALREADY:
    case EINPROGRESS:
        return Exc::BlockingIOError;
    case EPIPE:
    case ESHUTDOWN:
        return Exc::BrokenPipeError;
    case ECHILD:
        return Exc::ChildProcessError;
    case ECONNABORTED:
        return Exc::ConnectionAbortedError;
    case ECONNREFUSED:
        return Exc::ConnectionRefusedError;
    case ECONNRESET:
        return Exc::ConnectionResetError;
    case EEXIST:
        return Exc::FileExistsError;
    case ENOENT:
        return Exc::FileNotFoundError;
    case EISDIR:
        return Exc::IsADirectoryError;
    case ENOTDIR:
        return Exc::NotADirectoryError;
    case EINTR:
        return Exc::InterruptedError;
    case EACCES:
    case EPERM:
        return Exc::PermissionError;
    case ESRCH:
        return Exc::ProcessLookupError;
    case ETIMEDOUT:
        return Exc::TimeoutError;
    default:
        return Exc::OSError;
    }
}

// The arguments are errno, strerror, filename, winerror and filename2, unless there are too few or too many.
bool has_details(Args args) { return args.count >= 2 && args.count <= 5; }

Result<void> set_characters_written(Thread& thread, OSErrorObject& self, Value count) {
    if (!count && !self.characters_written)
        return thread.raise(Exc::AttributeError, "characters_written");
    Index number = count ? TRY(to_index(thread, count, Exc::ValueError)) : -1;
    self.characters_written = number == -1 ? Owned{} : make_int(thread, number);
    return {};
}

Result<Owned> get_characters_written(Thread& thread, OSErrorObject& self) {
    if (!self.characters_written)
        return thread.raise(Exc::AttributeError, "characters_written");
    return self.characters_written;
}

Result<void> read_arguments(Thread& thread, OSErrorObject& self, Args args) {
    TRY(exception_init(thread, self, args));
    self.number = has_details(args) ? args[0] : Value{};
    self.description = has_details(args) ? args[1] : Value{};
    if (!has_details(args) || args.count == 2 || args[2].is_none())
        return {};
    if (&type_of(thread, self) == &thread.type(Exc::BlockingIOError) && is_number(thread, args[2]))
        return set_characters_written(thread, self, args[2]);
    self.filename = args[2];
    if (args.count == 5 && !args[4].is_none())
        self.second_filename = args[4];
    self.args = pack(thread, args[0], args[1]);
    return {};
}

// A class that overrides __init__ but not __new__ may take other arguments, so only its __init__ reads them.
bool reads_arguments_in_init(Thread& thread, const Type& cls) {
    if (!cls.has(IsClass))
        return false;
    const Type& base = thread.type(Exc::OSError);
    Str& init = thread.name<"__init__">();
    Str& create = thread.name<"__new__">();
    auto* own_init = cls.lookup(thread, init).as_if<NativeFunction>();
    bool overrides_init = !own_init || own_init->def != base.lookup(thread, init).as<NativeFunction>().def;
    return overrides_init && cls.lookup(thread, create) == base.lookup(thread, create);
}

Result<Ref<Exception>> os_error_new(Thread& thread, Type& cls, Args args) {
    if (reads_arguments_in_init(thread, cls))
        return exception_new(thread, cls, {});
    Type* chosen = &cls;
    if (int64_t number;
        chosen == &thread.type(Exc::OSError) && has_details(args) && is_int(args[0]) && int_fits(args[0], number))
        chosen = &thread.type(class_for_errno(number));
    Ref<Exception> error = TRY(exception_new(thread, *chosen, {}));
    TRY(read_arguments(thread, static_cast<OSErrorObject&>(*error), args));
    return error;
}

Result<void> os_error_init(Thread& thread, OSErrorObject& self, Args args) {
    return reads_arguments_in_init(thread, type_of(thread, self)) ? read_arguments(thread, self, args) : Result<void>{};
}

Result<Ref<Str>> os_error_str(Thread& thread, Value error) {
    auto& self = error.as<OSErrorObject>();
    if (!self.filename && !(self.number && self.description))
        return exception_str(thread, error);
    const Owned parts[] = {self.number.or_none(), self.description.or_none(), self.filename, self.second_filename};
    return format_str(thread,
                      !self.filename          ? "[Errno {}] {}"
                      : !self.second_filename ? "[Errno {}] {}: {}"
                                              : "[Errno {}] {}: {} -> {}",
                      StrOf{parts[0]}, StrOf{parts[1]}, Repr{parts[2]}, Repr{parts[3]});
}

Result<Ref<Tuple>> os_error_reduce(Thread& thread, OSErrorObject& self) {
    Ref<Tuple> args = self.args;
    if (args && args->length() == 2 && self.filename)
        args = self.second_filename ? pack(thread, (*args)[0], (*args)[1], self.filename, None, self.second_filename)
                                    : pack(thread, (*args)[0], (*args)[1], self.filename);
    return reduce_exception(thread, self, args);
}

constexpr MethodDef methods[] = {
    method<"__init__(self, /, *args, **kwargs)", os_error_init>(init_doc),
    method<"__new__(cls, /, *args, **kwargs)", os_error_new>("Makes an error of the class that suits its errno."),
    method<"__reduce__(self, /)", os_error_reduce>(reduce_doc),
};

constexpr PropertyDef properties[] = {
    writable_field<&OSErrorObject::number>("errno", "The system's number for the error."),
    writable_field<&OSErrorObject::description>("strerror", "The system's words for it."),
    writable_field<&OSErrorObject::filename>("filename", "The file that was involved."),
    writable_field<&OSErrorObject::second_filename>("filename2", "The second file, for operations that take two."),
    property<get_characters_written, set_characters_written>("characters_written"),
};

constexpr ExceptionDetails subclass = initialized_like(methods);

constinit const ExceptionClass classes[] = {
    exception_class<Exc::OSError>("The system reported an error.", {&layout_of<OSErrorObject>, methods, properties,
                                                                    [](Slots& slots) { slots.str = os_error_str; }}),
    exception_class<Exc::BlockingIOError>("An operation would have to wait.", subclass),
    exception_class<Exc::ChildProcessError>("An operation on a child process failed.", subclass),
    exception_class<Exc::ConnectionError>("The base of errors in connections.", subclass),
    exception_class<Exc::BrokenPipeError>("The other end no longer reads.", subclass),
    exception_class<Exc::ConnectionAbortedError>("A connection was aborted.", subclass),
    exception_class<Exc::ConnectionRefusedError>("The peer refused a connection.", subclass),
    exception_class<Exc::ConnectionResetError>("The peer reset a connection.", subclass),
    exception_class<Exc::FileExistsError>("A file exists already.", subclass),
    exception_class<Exc::FileNotFoundError>("A file does not exist.", subclass),
    exception_class<Exc::InterruptedError>("A signal interrupted a system call.", subclass),
    exception_class<Exc::IsADirectoryError>("An operation on files was given a directory.", subclass),
    exception_class<Exc::NotADirectoryError>("An operation on directories was given something else.", subclass),
    exception_class<Exc::PermissionError>("An operation is not permitted.", subclass),
    exception_class<Exc::ProcessLookupError>("A process does not exist.", subclass),
    exception_class<Exc::TimeoutError>("An operation took too long.", subclass),
};

}  // namespace

std::span<const ExceptionClass> os_error_classes() { return classes; }

}  // namespace pycore::builtins
