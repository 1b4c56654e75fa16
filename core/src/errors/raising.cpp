// Making exceptions pending, and taking them back.
#include <cerrno>
#include <cstring>

#include "pycore/call.h"
#include "pycore/exception_layouts.h"
#include "pycore/module.h"
#include "pycore/reporting.h"
#include "pycore/semantics.h"
#include "pycore/sequence.h"
#include "pycore/threading.h"

namespace pycore {
namespace {

// Cuts the chain of contexts that starts at `first` just before `exception`. The chain may already be a loop.
void remove_from_chain(Exception& first, const Exception& exception) {
    Exception* trailing = &first;
    bool trailing_moves = false;
    for (Exception* link = &first; link->context; trailing_moves = !trailing_moves) {
        if (link->context.get() == &exception) {
            link->context = nullptr;
            return;
        }
        link = link->context.get();
        if (link == trailing)
            return;
        if (trailing_moves)
            trailing = trailing->context.get();
    }
}

Raised raise_new(Thread& thread, Type& type, Values arguments) {
    thread.exception = nullptr;
    return thread.raise_exception(TRY(make_exception(thread, type, arguments)));
}

}  // namespace

Result<Ref<Exception>> make_exception(Thread& thread, Type& type, Values arguments) {
    // The built-in classes' short cut needs no stack check, so it can make a RecursionError.
    Owned made = type.slots.construct ? TRY(type.slots.construct(thread, type, arguments)) : Owned{};
    if (!made)
        made = TRY(call_with(thread, type, arguments));
    if (!made.is<Exception>()) [[unlikely]]
        return thread.raise(Exc::TypeError, "calling {} should have returned an instance of BaseException, not {}",
                            Repr{type}, Repr{type_of(thread, made)});
    return std::move(made).cast<Exception>();
}

Raised Thread::raise_message(Type& type, std::string_view format, MessageParts parts) {
    // A part may be borrowed from the exception that this one replaces.
    Ref<Exception> replaced = take_exception();
    Type* chosen = &type;
    auto word_error = state<Semantics>().word_error;
    Ref<Str> message =
        TRY(word_error ? word_error(*this, chosen, format, parts) : format_message(*this, format, parts));
    Value argument = message;
    return raise_new(*this, *chosen, {&argument, 1});
}

Raised Thread::raise(Exc kind) { return raise_new(*this, type(kind), {}); }

Raised Thread::raise_with(Exc kind, Value argument) { return raise_new(*this, type(kind), {&argument, 1}); }

Raised Thread::raise_exception(Ref<Exception> raised) {
    if (Value context = handled_exception();
        context.is<Exception>() && context != raised && state<Semantics>().chains_exceptions) {
        if (raised->refcount > 1)
            remove_from_chain(context.as<Exception>(), *raised);
        raised->context = context.as<Exception>();
    }
    return restore(std::move(raised));
}

Raised Thread::restore(Ref<Exception> pending) {
    exception = std::move(pending);
    return {};
}

Ref<Exception> Thread::take_exception() { return std::move(exception); }

bool Thread::exception_is(Exc kind) const { return exception_is(type(kind)); }

bool Thread::exception_is(const Type& wanted) const {
    return exception && (exception->shape->type == &wanted || exception->shape->type->is_subtype_of(wanted));
}

bool Thread::catch_exception(Exc kind) {
    if (!exception_is(kind))
        return false;
    exception = nullptr;
    return true;
}

Value Thread::handled_exception() const {
    for (const HandledException* link = handled; link; link = link->outer) {
        if (link->exception.is_object())
            return link->exception.get();
    }
    return None;
}

bool is_exception_class(Value value) { return value.is<Type>() && value.as<Type>().instance_kind == Kind::Exception; }

Result<Ref<Exception>> to_exception(Thread& thread, Value value) {
    if (value.is<Exception>())
        return value.as<Exception>();
    if (!is_exception_class(value))
        return thread.raise(Exc::TypeError, "exceptions must derive from BaseException");
    return make_exception(thread, value.as<Type>());
}

bool exception_matches(Thread& thread, Value exception, Value classes) {
    if (classes.is<Type>())
        return has_type(thread, exception, classes.as<Type>());
    if (classes.is<Tuple>()) {
        for (Value cls : classes.as<Tuple>()) {
            if (cls.is<Type>() && has_type(thread, exception, cls.as<Type>()))
                return true;
        }
    }
    return false;
}

Value stop_iteration_value(Exception& stop_iteration) {
    return static_cast<StopIterationObject&>(stop_iteration).value.or_none();
}

Raised raise_stop_iteration(Thread& thread, Value value) {
    return !value || value.is_none() ? thread.raise(Exc::StopIteration) : thread.raise_with(Exc::StopIteration, value);
}

Raised raise_os_error(Thread& thread, int error_number, Value filename, Value second_filename) {
    if (error_number == EINTR)
        TRY(check_signals(thread));
    Ref<Str> description = Str::from(thread, error_number ? std::strerror(error_number) : "Error");
    if (second_filename && !thread.type(Exc::OSError).lookup(thread, thread.name<"filename2">()))
        filename = {};
    const Value arguments[] = {Value::small_int(error_number), description, filename, None, second_filename};
    return raise_new(thread, thread.type(Exc::OSError), {arguments, !filename ? 2u : !second_filename ? 3u : 5u});
}

Raised note_missing_attribute(Thread& thread, Value object, Str& name) {
    if (thread.exception_is(Exc::AttributeError)) {
        auto& error = static_cast<AttributeErrorObject&>(*thread.exception);
        if (!error.name && !error.object) {
            error.name = name;
            error.object = object;
        }
    }
    return {};
}

Raised raise_attribute_error(Thread& thread, Value object, Str& name) {
    if (object.is<Type>())
        (void)thread.raise(Exc::AttributeError, "type object '{}' has no attribute '{}'", object.as<Type>(), name);
    else
        (void)thread.raise(Exc::AttributeError, "'{}' object has no attribute '{}'", TypeName{object}, name);
    return note_missing_attribute(thread, object, name);
}

Raised raise_name_error(Thread& thread, Str& name, std::string_view format) {
    Raised raised = thread.raise(Exc::NameError, format, name);
    if (thread.exception_is(Exc::NameError))
        static_cast<NameErrorObject&>(*thread.exception).name = name;
    return raised;
}

Raised caused_by(Thread& thread, Raised raised, Ref<Exception> cause) {
    thread.exception->context = cause;
    thread.exception->cause = std::move(cause);
    thread.exception->suppress_context = true;
    return raised;
}

Type& unsupported_error(Thread& thread) {
    static constinit const TypeSpec spec{.name = "pycore.UnsupportedError",
                                         .doc = "A plugin does not cover a construct that the program uses.",
                                         .base = base_type<Exc::NotImplementedError>,
                                         .flags = Subclassable | HasDict};
    return thread.type(spec);
}

Raised raise_unsupported(Thread& thread, std::string_view plugin, std::string_view construct) {
    return thread.raise(unsupported_error(thread), "plugin '{}' does not support {}", plugin, construct);
}

Result<void> warn(Thread& thread, Exc category, std::string_view message, int stack_level, Value source) {
    Owned function = TRY(import_attr(thread, "_warnings", "warn"));
    TRY(call(thread, function, Str::from(thread, message), thread.type(category), Value::small_int(stack_level),
             source));
    return {};
}

Result<void> warn_at(Thread& thread, Exc category, std::string_view message, const Str& filename, int line) {
    Owned function = TRY(import_attr(thread, "_warnings", "warn_explicit"));
    TRY(call(thread, function, Str::from(thread, message), thread.type(category), filename, Value::small_int(line)));
    return {};
}

}  // namespace pycore
