// The exception classes, and raising and catching classic instances.
#include <cerrno>
#include <cstring>

#include "builtin.h"
#include "pycore/threading.h"

namespace pycore::python2 {
namespace {

struct Inherited {
    Result<Owned> (*construct)(Thread&, Type&, Args);
    Result<Ref<Str>> (*encode_error_str)(Thread&, Value);
    Result<Ref<Str>> (*translate_error_str)(Thread&, Value);
};

constexpr Exc standard_errors[] = {Exc::ArithmeticError, Exc::AssertionError, Exc::AttributeError, Exc::BufferError,
                                   Exc::EOFError,        Exc::ImportError,    Exc::LookupError,    Exc::MemoryError,
                                   Exc::NameError,       Exc::ReferenceError, Exc::RuntimeError,   Exc::SyntaxError,
                                   Exc::SystemError,     Exc::TypeError,      Exc::ValueError};

// The classes that came later, and what is raised in their place. All the subclasses of OSError are among them.
constexpr std::pair<Exc, Exc> later_classes[] = {
    {Exc::BaseExceptionGroup, Exc::BaseException},
    {Exc::ExceptionGroup, Exc::Exception},
    {Exc::ModuleNotFoundError, Exc::ImportError},
    {Exc::PythonFinalizationError, Exc::RuntimeError},
    {Exc::RecursionError, Exc::RuntimeError},
    {Exc::StopAsyncIteration, Exc::StopIteration},
    {Exc::_IncompleteInputError, Exc::SyntaxError},
    {Exc::EncodingWarning, Exc::PendingDeprecationWarning},
    {Exc::ResourceWarning, Exc::PendingDeprecationWarning},
};

Values arguments_of(const Exception& self) { return self.args ? self.args->values() : Values{}; }

// Only __init__ keeps the arguments.
Result<Owned> exception_new(Thread& thread, Type& cls, Args) {
    return thread.state<Inherited>().construct(thread, cls, {});
}
constexpr MethodDef new_method = method<"__new__(cls, /, *args, **kwargs)", exception_new>("Makes an exception.");

// `message` is the one argument that __init__ was given. It has no member: until `args` is assigned it is read from
// there, and after that from a copy of the exception, kept where Python 3 keeps the cause.
enum MessageState : uint8_t { InArguments, InCopy, Deleted };

Result<Owned> get_message(Thread& thread, Exception& self) {
    if (Value assigned = own_attribute(self, thread.name<"message">()))
        return assigned;
    if (self.spare == Deleted)
        return thread.raise(Exc::AttributeError, "message attribute was deleted");
    TRY(warn(thread, Exc::DeprecationWarning, "BaseException.message has been deprecated as of Python 2.6"));
    Values arguments = arguments_of(self.spare == InCopy && self.cause ? *self.cause : self);
    return arguments.size() == 1 ? arguments[0] : *thread.builtins.empty_str;
}

Result<void> set_message(Thread& thread, Exception& self, Value message) {
    Ref<Dict> own = TRY(instance_dict(thread, self));
    if (message)
        return own->set(thread, thread.name<"message">(), message);
    self.spare = Deleted;
    TRY(own->pop(thread, thread.name<"message">()));
    return {};
}

Result<void> set_args(Thread& thread, Exception& self, Value items) {
    if (!items)
        return thread.raise(Exc::TypeError, "args may not be deleted");
    Ref<Tuple> args = TRY(Tuple::from_iterable(thread, items));
    if (self.spare == InArguments) {
        self.cause = make<Exception>(thread);
        self.cause->args = self.args;
        self.spare = InCopy;
    }
    self.args = std::move(args);
    return {};
}

Result<Ref<Str>> exception_unicode(Thread& thread, Exception& self) {
    Ref<Tuple> args = self.args ? self.args : Tuple::empty(thread);
    if (type_of(thread, self).slots.str != thread.type(Exc::BaseException).slots.str || args->length() == 0)
        return coerce_to_unicode(thread, TRY(to_str(thread, self)));
    TRY(thread.check_stack());
    return unicode_of(thread, args->length() == 1 ? (*args)[0] : Value{args});
}

constexpr MethodDef base_methods[] = {
    get_slice_method,
    method<"__unicode__(self, /)", exception_unicode>("Gives the message as unicode."),
};
constexpr PropertyDef base_properties[] = {
    {"args", nullptr, binding::get_field<&Exception::args>, binding::set_property<set_args>},
    property<get_message, set_message>("message", "The only argument, if there was just one."),
};

Ref<Tuple> args_of(Thread& thread, Value self) {
    return self.as<Exception>().args ? self.as<Exception>().args : Tuple::empty(thread);
}

constinit const TypeSpec base_changes{
    .methods = base_methods, .properties = base_properties, .slots = [](Slots& slots) {
        slots.repr = [](Thread& thread, Value self) {
            return format_str(thread, "{}{}", *type_of(thread, self).name, Repr{args_of(thread, self)});
        };
        slots.get_item = [](Thread& thread, Value self, Value key) {
            return get_item(thread, args_of(thread, self), key);
        };
    }};
constinit const TypeSpec new_changes{.methods = {&new_method, 1}};

// The character that could not be converted is shown as a unicode literal.
template <auto Inherited::* Original>
Result<Ref<Str>> unicode_error_str(Thread& thread, Value self) {
    constexpr std::string_view before_literal = " character '\\";
    std::string text = TRY((thread.state<Inherited>().*Original)(thread, self))->utf8();
    if (size_t found = text.find(before_literal); found != text.npos)
        text.insert(found + before_literal.size() - 2, "u");
    return Str::from(thread, text);
}
template <auto Original>
constinit const TypeSpec unicode_error_changes{.slots = [](Slots& slots) { slots.str = unicode_error_str<Original>; }};

struct EnvironmentErrorObject : Exception {
    static const TypeSpec spec;
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(number, description, filename);
    }
    Owned number;
    Owned description;
    Owned filename;
};

Result<void> environment_error_init(Thread& thread, EnvironmentErrorObject& self, Args args) {
    if (args.names)
        return thread.raise(Exc::TypeError, "{} does not take keyword arguments", TypeName{self});
    self.args = TRY(Tuple::from(thread, args.positional().first(args.count == 3 ? 2 : args.count)));
    if (args.count == 2 || args.count == 3) {
        self.number = args[0];
        self.description = args[1];
    }
    if (args.count == 3)
        self.filename = args[2];
    return {};
}

Result<Ref<Str>> environment_error_str(Thread& thread, Value error) {
    auto& self = error.as<EnvironmentErrorObject>();
    if (!self.filename && !(self.number && self.description))
        return thread.type(Exc::BaseException).slots.str(thread, error);
    const Owned parts[] = {self.number.or_none(), self.description.or_none(), self.filename};
    return format_str(thread, self.filename ? "[Errno {}] {}: {}" : "[Errno {}] {}", StrOf{parts[0]}, StrOf{parts[1]},
                      Repr{parts[2]});
}

Result<Ref<Tuple>> environment_error_reduce(Thread& thread, EnvironmentErrorObject& self) {
    Ref<Tuple> args = args_of(thread, self);
    if (args->length() == 2 && self.filename)
        args = pack(thread, (*args)[0], (*args)[1], self.filename);
    Ref<Dict> state = TRY(instance_dict(thread, self));
    Type& cls = type_of(thread, self);
    return state->length() > 0 ? pack(thread, cls, args, state) : pack(thread, cls, args);
}

constexpr MethodDef environment_error_methods[] = {
    new_method,
    method<"__init__(self, /, *args, **kwargs)", environment_error_init>("Takes errno, strerror and perhaps filename."),
    method<"__reduce__(self, /)", environment_error_reduce>("Gives what pickle and copy need to rebuild the object."),
};
constexpr PropertyDef environment_error_properties[] = {
    writable_field<&EnvironmentErrorObject::number>("errno", "The system's number for the error."),
    writable_field<&EnvironmentErrorObject::description>("strerror", "The system's words for it."),
    writable_field<&EnvironmentErrorObject::filename>("filename", "The file that was involved."),
};

constinit const TypeSpec standard_error_spec{.name = "exceptions.StandardError",
                                             .doc = "The base of the built-in exceptions that report errors.",
                                             .base = base_type<Exc::Exception>,
                                             .flags = Subclassable | HasDict};
constinit const TypeSpec EnvironmentErrorObject::spec{.name = "exceptions.EnvironmentError",
                                                      .doc = "The base of errors that the system reports.",
                                                      .layout = &layout_of<EnvironmentErrorObject>,
                                                      .base = standard_error,
                                                      .flags = Subclassable | HasDict,
                                                      .methods = environment_error_methods,
                                                      .properties = environment_error_properties,
                                                      .slots = [](Slots& slots) { slots.str = environment_error_str; }};
constinit const TypeSpec io_error_spec{.name = "exceptions.IOError",
                                       .doc = "Input or output failed.",
                                       .base = environment_error,
                                       .flags = Subclassable | HasDict};
constinit const TypeSpec os_error_spec{.name = "exceptions.OSError",
                                       .doc = "A system call failed.",
                                       .base = environment_error,
                                       .flags = Subclassable | HasDict};

struct Carrier : Exception {
    static const TypeSpec spec;
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(instance);
    }
    Owned instance;
};

constinit const TypeSpec Carrier::spec{.name = "exceptions.ClassicException",
                                       .doc = "Holds a classic instance while it is being raised.",
                                       .layout = &layout_of<Carrier>,
                                       .base = base_type<Exc::BaseException>,
                                       .flags = HasDict};

Result<Ref<Exception>> raisable_instance(Thread& thread, Value instance) {
    if (instance.is<Exception>())
        return instance.as<Exception>();
    if (!is_classic_instance(instance))
        return thread.raise(Exc::TypeError,
                            "exceptions must be old-style classes or derived from BaseException, not {}",
                            TypeName{instance});
    Ref<Carrier> carrier = make<Carrier>(thread);
    carrier->args = Tuple::of(thread, {instance});
    carrier->instance = instance;
    return *carrier;
}

bool is_raisable_class(Value value) { return is_exception_class(value) || is_classic_class(value); }

}  // namespace

Type& standard_error(Thread& thread) { return thread.type(standard_error_spec); }
Type& environment_error(Thread& thread) { return thread.type<EnvironmentErrorObject>(); }
Type& io_error(Thread& thread) { return thread.type(io_error_spec); }

Raised raise_io_error(Thread& thread, int error_number, Value filename) {
    if (error_number == EINTR)
        TRY(check_signals(thread));
    Ref<Str> description = Str::from(thread, error_number ? std::strerror(error_number) : "Error");
    const Value arguments[] = {Value::small_int(error_number), description, filename};
    Owned error = TRY(call_with(thread, io_error(thread), Args{arguments, filename ? 3u : 2u}));
    return thread.raise_exception(error.as<Exception>());
}

Result<Ref<Exception>> to_raisable(Thread& thread, Value type, Value value) {
    while (type.is<Tuple>() && type.as<Tuple>().length() > 0)
        type = type.as<Tuple>()[0];
    if (!is_raisable_class(type)) {
        if (!value.is_none() && (type.is<Exception>() || is_classic_instance(type)))
            return thread.raise(Exc::TypeError, "instance exception may not have a separate value");
        return raisable_instance(thread, type);
    }
    if ((value.is<Exception>() || is_classic_instance(value)) && TRY(is_subclass(thread, type_of(thread, value), type)))
        return raisable_instance(thread, value);
    Values arguments = value.is_none() ? Values{} : value.is<Tuple>() ? value.as<Tuple>().values() : Values{&value, 1};
    Owned made = TRY(call_with(thread, type, arguments));
    if (!made.is<Exception>() && !is_classic_instance(made))
        return thread.raise(Exc::TypeError, "calling {}() should have returned an instance of BaseException, not '{}'",
                            type.as<Type>(), TypeName{made});
    return raisable_instance(thread, made);
}

Value exception_value(Exception& exception) {
    bool may_carry = exception.shape->type->layout == &layout_of<Carrier>;
    Value carried = may_carry ? static_cast<Carrier&>(exception).instance.get() : Value{};
    return carried ? carried : exception;
}

Type& exception_class(Exception& exception) { return *exception_value(exception).object().shape->type; }

Result<bool> matches_handler(Thread& thread, Value exception, Value classes) {
    Type& raised = exception.is<Exception>() ? exception_class(exception.as<Exception>()) : type_of(thread, exception);
    if (classes.is_exact<Type>() || is_classic_class(classes))
        return is_raisable_class(classes) && raised.is_subtype_of(classes.as<Type>());
    if (classes.is<Tuple>()) {
        TRY(thread.check_stack());
        for (Value cls : classes.as<Tuple>()) {
            if (TRY(matches_handler(thread, exception, cls)))
                return true;
        }
    } else if (is_exception_class(classes)) {
        // Its metaclass may have a __subclasscheck__, whose failure must not replace what is being handled.
        if (Result<bool> matches = is_subclass(thread, Owned{raised}, classes); matches.ok())
            return matches;
        report_unraisable(thread, raised);
    } else if (classes.is<Str>()) {
        TRY(warn(thread, Exc::DeprecationWarning, "catching of string exceptions is deprecated"));
    }
    return false;
}

Result<void> install_exceptions(Thread& thread) {
    thread.state<Inherited>() = {thread.type(Exc::BaseException).slots.construct,
                                 thread.type(Exc::UnicodeEncodeError).slots.str,
                                 thread.type(Exc::UnicodeTranslateError).slots.str};
    TRY(amend_type(thread, thread.type(Exc::BaseException), base_changes));
    TRY(remove_names(thread, thread.type(Exc::BaseException),
                     "__cause__ __context__ __suppress_context__ __traceback__ add_note with_traceback"));
    TRY(remove_names(thread, thread.type(Exc::StopIteration), "value"));
    TRY(remove_names(thread, thread.type(Exc::NameError), "name"));
    TRY(remove_names(thread, thread.type(Exc::AttributeError), "name obj __reduce__ __getstate__"));
    TRY(remove_names(thread, thread.type(Exc::ImportError), "msg name name_from path __reduce__ __str__"));
    thread.type(Exc::ImportError).slots.str = thread.type(Exc::BaseException).slots.str;
    TRY(amend_type(thread, thread.type(Exc::UnicodeEncodeError), unicode_error_changes<&Inherited::encode_error_str>));
    TRY(amend_type(thread, thread.type(Exc::UnicodeTranslateError),
                   unicode_error_changes<&Inherited::translate_error_str>));

    auto& classes = thread.builtins.exceptions;
    for (Type* type : classes) {
        rename_type(thread, *type, "exceptions." + type->display_name);
        if (type->dict->get_name(thread.name<"__new__">()))
            TRY(amend_type(thread, *type, new_changes));
    }
    for (Exc kind : standard_errors)
        rebase_type(thread, thread.type(kind), &standard_error(thread));
    for (auto [later, earlier] : later_classes) {
        rebase_type(thread, thread.type(later), nullptr);
        classes[static_cast<size_t>(later)] = &thread.type(earlier);
    }
    Type& later_os_error = thread.type(Exc::OSError);
    rebase_type(thread, later_os_error, nullptr);
    for (Type*& type : classes) {
        if (type->is_subtype_of(later_os_error))
            type = &thread.type(os_error_spec);
    }
    return {};
}

Result<void> add_exception_names(Thread& thread, Module& module) {
    for (Type* type : thread.builtins.exceptions)
        TRY(module.add_type(thread, *type));
    for (Type* type : {&standard_error(thread), &environment_error(thread), &io_error(thread)})
        TRY(module.add_type(thread, *type));
    return {};
}

}  // namespace pycore::python2
