// Generators and coroutines.
#include "execution.h"
#include "pycore/exception_layouts.h"
#include "pycore/interpreter.h"
#include "pycore/iterating.h"

namespace pycore::builtins {
namespace {

Result<Owned> send(Thread& thread, Generator& self, Value value) {
    return yielded_value(thread, self, generator_send(thread, self, value));
}

Result<Owned> throw_into(Thread& thread, Generator& self, Value type, Value value, Value traceback) {
    Thrown thrown{type, value, traceback};
    TRY(thrown.warn_if_deprecated(thread, "throw"));
    return yielded_value(thread, self, generator_throw(thread, self, TRY(thrown.to_exception(thread))));
}

constexpr MethodDef methods[] = {
    method<"send(self, value, /)", send>(send_doc),
    method<"throw(self, type, value=<unset>, traceback=<unset>, /)", throw_into>(throw_doc),
    method<"close(self, /)", generator_close>(close_doc),
    generic_class_getitem,
};

constexpr MethodDef coroutine_methods[] = {
    method<"send(self, value, /)", send>("Passes a value into coroutine code that is paused, and resumes it."),
    method<"throw(self, type, value=<unset>, traceback=<unset>, /)", throw_into>(
        "Raises an exception in coroutine code that is paused, and resumes it."),
    method<"close(self, /)", generator_close>("Raises GeneratorExit inside coroutine code that is paused."),
    generic_class_getitem,
};

constexpr PropertyDef generator_properties[] = {
    name_property("The name of the generator."),
    qualified_name_property("The qualified name of the generator."),
    field<&Generator::code>("gi_code"),
    property<generator_frame>("gi_frame"),
    property<is_running>("gi_running"),
    property<is_suspended>("gi_suspended"),
    property<generator_delegate>("gi_yieldfrom", "What it is in `yield from` on, or None."),
};

constexpr PropertyDef coroutine_properties[] = {
    name_property("The name of the coroutine."),
    qualified_name_property("The qualified name of the coroutine."),
    field<&Generator::code>("cr_code"),
    property<generator_frame>("cr_frame"),
    property<is_running>("cr_running"),
    property<is_suspended>("cr_suspended"),
    property<generator_delegate>("cr_await", "What it is awaiting, or None."),
    field<&Generator::origin_or_finalizer>("cr_origin"),
};

// What a coroutine's __await__ gives: the coroutine as an iterator.
struct CoroutineWrapper : Object {
    static const TypeSpec spec;
    explicit CoroutineWrapper(Generator& wrapped) : coroutine{wrapped} {}
    void trace(Tracer& tracer) { tracer(coroutine); }
    Ref<Generator> coroutine;
};

Result<Owned> wrapper_next(Thread& thread, Value self) {
    return generator_next(thread, self.as<CoroutineWrapper>().coroutine);
}
Result<Owned> wrapper_send(Thread& thread, CoroutineWrapper& self, Value value) {
    return send(thread, *self.coroutine, value);
}
Result<Owned> wrapper_throw(Thread& thread, CoroutineWrapper& self, Value type, Value value, Value traceback) {
    return throw_into(thread, *self.coroutine, type, value, traceback);
}
Result<Owned> wrapper_close(Thread& thread, CoroutineWrapper& self) { return generator_close(thread, *self.coroutine); }

constexpr MethodDef wrapper_methods[] = {
    method<"send(self, value, /)", wrapper_send>(send_doc),
    method<"throw(self, type, value=<unset>, traceback=<unset>, /)", wrapper_throw>(throw_doc),
    method<"close(self, /)", wrapper_close>(close_doc),
};

constinit const TypeSpec CoroutineWrapper::spec{.name = "coroutine_wrapper",
                                                .doc = "An iterator that drives a coroutine.",
                                                .layout = &layout_of<CoroutineWrapper>,
                                                .methods = wrapper_methods,
                                                .slots = iterator_slots<wrapper_next>};

Result<Owned> await_coroutine(Thread& thread, Value self) {
    return make<CoroutineWrapper>(thread, self.as<Generator>());
}

// Lib's version adds where the coroutine was made. The plain warning stands in for it if it is absent or broken.
Result<void> warn_never_awaited(Thread& thread, Generator& coroutine) {
    Result<Owned> warnings = thread.interpreter.is_finalizing ? loaded_modules(thread).get_name(thread, "warnings")
                                                              : import_module(thread, "warnings");
    if (warnings.ok() && warnings.value()) {
        if (Owned lib_version = TRY(find_attr(thread, warnings.value(), "_warn_unawaited_coroutine"))) {
            if (call(thread, lib_version, coroutine).ok())
                return {};
            if (thread.exception_is(Exc::RuntimeWarning))
                return Raised{};
        }
    }
    if (!thread.catch_exception(Exc::ImportError))
        report_unraisable(thread, coroutine);
    return warn(thread, Exc::RuntimeWarning, "coroutine '" + coroutine.qualified_name->utf8() + "' was never awaited",
                1, coroutine);
}

Result<void> assign_name(Thread& thread, Ref<Str>& place, const char* attribute, Value name) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "{} must be set to a string object", attribute);
    place = name.as<Str>();
    return {};
}

// A class that cannot be called with the value gives way to the exception that calling it raised.
Ref<Exception> instantiate(Thread& thread, Type& type, Value value) {
    if (value && value.is<Exception>() && has_type(thread, value, type))
        return value.as<Exception>();
    Values arguments = !value || value.is_none() ? Values{}
                       : value.is<Tuple>()       ? value.as<Tuple>().values()
                                                 : Values{&value, 1};
    Result<Ref<Exception>> made = make_exception(thread, type, arguments);
    return made.ok() ? std::move(made).take() : thread.take_exception();
}

}  // namespace

Result<void> Thrown::warn_if_deprecated(Thread& thread, std::string_view method) const {
    if (!value)
        return {};
    return warn(thread, Exc::DeprecationWarning,
                "the (type, exc, tb) signature of " + std::string{method} +
                    "() is deprecated, use the single-arg signature instead.");
}

Result<Ref<Exception>> Thrown::to_exception(Thread& thread) const {
    if (traceback && !traceback.is_none() && !traceback.is<Traceback>())
        return thread.raise(Exc::TypeError, "throw() third argument must be a traceback object");
    if (!is_exception_class(type) && !type.is<Exception>())
        return thread.raise(Exc::TypeError,
                            "exceptions must be classes or instances deriving from BaseException, not {}",
                            TypeName{type});
    if (type.is<Exception>() && value && !value.is_none())
        return thread.raise(Exc::TypeError, "instance exception may not have a separate value");
    Ref<Exception> exception =
        type.is<Exception>() ? Ref{type.as<Exception>()} : instantiate(thread, type.as<Type>(), value);
    if (traceback.is<Traceback>())
        exception->traceback = traceback.as<Traceback>();
    return exception;
}

Result<Owned> yielded_value(Thread& thread, const Generator& generator, Result<Resumed> outcome) {
    Resumed resumed = TRY(std::move(outcome));
    if (!resumed.finished)
        return std::move(resumed.value);
    if (generator.kind == Kind::AsyncGenerator)
        return thread.raise(Exc::StopAsyncIteration);
    return raise_stop_iteration(thread, resumed.value);
}

Result<Ref<Str>> generator_repr(Thread& thread, Value generator) {
    return format_str(thread, "<{} object {} at {}>", TypeName{generator}, *generator.as<Generator>().qualified_name,
                      address_of(generator));
}

Result<void> finalize_generator(Thread& thread, Value generator) {
    auto& self = generator.as<Generator>();
    if (self.state == GeneratorState::Finished)
        return {};
    if (self.kind == Kind::Coroutine && self.state == GeneratorState::Created)
        return warn_never_awaited(thread, self);
    if (self.kind == Kind::AsyncGenerator && self.origin_or_finalizer && !self.async_closed)
        TRY(call(thread, self.origin_or_finalizer, self));
    else
        TRY(generator_close(thread, self));
    return {};
}

Result<void> set_generator_name(Thread& thread, Generator& self, Value name) {
    return assign_name(thread, self.name, "__name__", name);
}

Result<void> set_generator_qualified_name(Thread& thread, Generator& self, Value name) {
    return assign_name(thread, self.qualified_name, "__qualname__", name);
}

Owned generator_frame(Thread& thread, Generator& self) {
    return self.state == GeneratorState::Finished ? None : Value{FrameObject::of(thread, self.frame())};
}

constinit const TypeSpec generator_spec{.name = "generator",
                                        .flags = WeaklyReferenceable,
                                        .methods = methods,
                                        .properties = generator_properties,
                                        .slots = [](Slots& slots) {
                                            iterator_slots<generator_next>(slots);
                                            slots.repr = generator_repr;
                                            slots.finalize = finalize_generator;
                                        }};

constinit const TypeSpec coroutine_spec{.name = "coroutine",
                                        .flags = WeaklyReferenceable,
                                        .methods = coroutine_methods,
                                        .properties = coroutine_properties,
                                        .slots = [](Slots& slots) {
                                            slots.await = await_coroutine;
                                            slots.repr = generator_repr;
                                            slots.finalize = finalize_generator;
                                        }};

}  // namespace pycore::builtins
