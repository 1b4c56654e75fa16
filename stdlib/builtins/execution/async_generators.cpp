// Async generators, and the awaitables that step them. The generator's own `yield` ends a step, with StopIteration;
// what an `await` inside it yields passes through to the event loop.
#include "awaitables.h"
#include "execution.h"
#include "pycore/core_intrinsics.h"
#include "pycore/iterating.h"
#include "pycore/threading.h"

namespace pycore::builtins {
namespace {

enum class Purpose : uint8_t { Send, Throw, Close };
enum class Progress : uint8_t { Fresh, Started, Done };

// What __anext__, asend, athrow and aclose give.
struct AsyncStep : Object {
    static const TypeSpec spec;
    static const TypeSpec throwing_spec;
    static bool matches(const Object& object) {
        return has_native_base(object, spec) || has_native_base(object, throwing_spec);
    }

    AsyncStep(Generator& stepped, Purpose why, Owned given)
        : generator{stepped}, argument{std::move(given)}, purpose{why} {}
    void trace(Tracer& tracer) { tracer(generator, argument); }

    const char* method_name() const {
        return purpose == Purpose::Send ? "asend" : purpose == Purpose::Throw ? "athrow" : "aclose";
    }

    Ref<Generator> generator;
    Owned argument;  // The value to send, or athrow's arguments as a tuple.
    Purpose purpose;
    Progress progress = Progress::Fresh;
};

// Turns what the generator did into what the step does.
Result<Owned> conclude(Thread& thread, AsyncStep& step, Result<Resumed> outcome) {
    Generator& generator = *step.generator;
    Result<Owned> yielded = yielded_value(thread, generator, std::move(outcome));
    if (yielded.ok() && !yielded.value().is<AsyncYield>())
        return yielded;
    generator.async_running = false;
    step.progress = Progress::Done;
    if (yielded.ok()) {
        if (step.purpose == Purpose::Close)
            return thread.raise(Exc::RuntimeError, "async generator ignored GeneratorExit");
        return raise_stop_iteration(thread, yielded.value().as<AsyncYield>().value);
    }
    if (!thread.exception_is(Exc::StopAsyncIteration) && !thread.exception_is(Exc::GeneratorExit))
        return Raised{};
    generator.async_closed = true;
    return step.purpose == Purpose::Close ? thread.raise(Exc::StopIteration) : Raised{};
}

Result<void> check_unused(Thread& thread, const AsyncStep& step) {
    if (step.progress != Progress::Done)
        return {};
    return thread.raise(Exc::RuntimeError, "cannot reuse already awaited {}",
                        step.purpose == Purpose::Send ? "__anext__()/asend()" : "aclose()/athrow()");
}

Result<void> check_only_step(Thread& thread, AsyncStep& step) {
    if (step.progress != Progress::Fresh || !step.generator->async_running)
        return {};
    step.progress = Progress::Done;

    return thread.raise(Exc::RuntimeError, "{}(): asynchronous generator is already running",
                        step.purpose == Purpose::Send ? "anext" : step.method_name());
}

void begin(AsyncStep& step) {
    step.progress = Progress::Started;
    step.generator->async_running = true;
}

Result<Resumed> throw_into(Thread& thread, Generator& generator, Thrown thrown, bool forward_exit) {
    return generator_throw(thread, generator, TRY(thrown.to_exception(thread)), forward_exit);
}

Result<Owned> start_throwing(Thread& thread, AsyncStep& step, Value sent) {
    Generator& generator = *step.generator;
    if (generator.async_closed) {
        step.progress = Progress::Done;
        return thread.raise(Exc::StopAsyncIteration);
    }
    if (!sent.is_none())
        return thread.raise(Exc::RuntimeError, "can't send non-None value to a just-started coroutine");
    begin(step);
    Thrown thrown{thread.type(Exc::GeneratorExit)};
    if (step.purpose == Purpose::Close) {
        generator.async_closed = true;
    } else {
        const Tuple& arguments = step.argument.as<Tuple>();
        thrown = {arguments[0], arguments[1], arguments[2]};
    }
    return conclude(thread, step, throw_into(thread, generator, thrown, true));
}

Result<Owned> step_send(Thread& thread, AsyncStep& self, Value sent) {
    TRY(check_unused(thread, self));
    if (self.purpose != Purpose::Send && self.generator->state == GeneratorState::Finished) {
        self.progress = Progress::Done;
        return thread.raise(Exc::StopIteration);
    }
    TRY(check_only_step(thread, self));
    if (self.progress == Progress::Fresh && self.purpose != Purpose::Send)
        return start_throwing(thread, self, sent);
    if (self.progress == Progress::Fresh && sent.is_none())
        sent = self.argument;
    begin(self);
    return conclude(thread, self, generator_send(thread, *self.generator, sent));
}

Result<Owned> step_next(Thread& thread, Value self) { return step_send(thread, self.as<AsyncStep>(), None); }

Result<Owned> step_throw(Thread& thread, AsyncStep& self, Value type, Value value, Value traceback) {
    Thrown thrown{type, value, traceback};
    TRY(check_unused(thread, self));
    TRY(check_only_step(thread, self));
    TRY(thrown.warn_if_deprecated(thread, "throw"));
    begin(self);
    return conclude(thread, self, throw_into(thread, *self.generator, thrown, false));
}

Result<void> step_close(Thread& thread, AsyncStep& self) {
    if (self.progress == Progress::Done)
        return {};
    if (step_throw(thread, self, thread.type(Exc::GeneratorExit), {}, {}).ok())
        return thread.raise(Exc::RuntimeError, "coroutine ignored GeneratorExit");
    for (Exc ending : {Exc::StopIteration, Exc::StopAsyncIteration, Exc::GeneratorExit}) {
        if (thread.catch_exception(ending))
            return {};
    }
    return Raised{};
}

Result<void> warn_if_unused(Thread& thread, Value step) {
    auto& self = step.as<AsyncStep>();
    if (self.progress != Progress::Fresh)
        return {};
    Ref<Str> message = TRY(format_str(thread, "coroutine method '{}' of {} was never awaited", self.method_name(),
                                      Repr{self.generator->qualified_name}));
    return warn(thread, Exc::RuntimeWarning, message->utf8(), 1, self.generator);
}

constexpr MethodDef step_methods[] = {
    method<"send(self, value, /)", step_send>(send_doc),
    method<"throw(self, type, value=<unset>, traceback=<unset>, /)", step_throw>(throw_doc),
    method<"close(self, /)", step_close>(close_doc),
};

void step_slots(Slots& slots) {
    iterator_slots<step_next>(slots);
    slots.await = iterate_self;
    slots.finalize = warn_if_unused;
}

constinit const TypeSpec AsyncStep::spec{
    .name = "async_generator_asend", .layout = &layout_of<AsyncStep>, .methods = step_methods, .slots = step_slots};
constinit const TypeSpec AsyncStep::throwing_spec{
    .name = "async_generator_athrow", .layout = &layout_of<AsyncStep>, .methods = step_methods, .slots = step_slots};

Result<Owned> make_step(Thread& thread, Generator& generator, Purpose purpose, Owned argument) {
    if (!std::exchange(generator.async_hooks_ran, true)) {
        generator.origin_or_finalizer = thread.details->async_generator_finalizer;
        if (Owned hook = thread.details->async_generator_first_iteration)
            TRY(call(thread, hook, generator));
    }
    Type& type = thread.type(purpose == Purpose::Send ? AsyncStep::spec : AsyncStep::throwing_spec);
    return make_as<AsyncStep>(thread, type, generator, purpose, std::move(argument));
}

Result<Owned> asend(Thread& thread, Generator& self, Value value) {
    return make_step(thread, self, Purpose::Send, value);
}

Result<Owned> anext(Thread& thread, Value self) { return asend(thread, self.as<Generator>(), None); }

Result<Owned> athrow(Thread& thread, Generator& self, Value type, Value value, Value traceback) {
    TRY(Thrown{type, value, traceback}.warn_if_deprecated(thread, "athrow"));
    return make_step(thread, self, Purpose::Throw, pack(thread, type, value, traceback));
}

Result<Owned> aclose(Thread& thread, Generator& self) { return make_step(thread, self, Purpose::Close, {}); }

constexpr MethodDef methods[] = {
    method<"asend(self, value, /)", asend>("Gives an awaitable that resumes it with a value."),
    method<"athrow(self, type, value=<unset>, traceback=<unset>, /)", athrow>(
        "Gives an awaitable that raises an exception where it is paused."),
    method<"aclose(self, /)", aclose>("Gives an awaitable that raises GeneratorExit where it is paused."),
    generic_class_getitem,
};

constexpr PropertyDef properties[] = {
    name_property("The name of the generator."),
    qualified_name_property("The qualified name of the generator."),
    field<&Generator::code>("ag_code"),
    property<generator_frame>("ag_frame"),
    field<&Generator::async_running>("ag_running"),
    property<is_suspended>("ag_suspended"),
    property<generator_delegate>("ag_await", "What it is awaiting, or None."),
};

struct DefaultingAwaitable : Object {
    static const TypeSpec spec;
    DefaultingAwaitable(Value awaitable, Value at_end) : wrapped{awaitable}, fallback{at_end} {}
    void trace(Tracer& tracer) { tracer(wrapped, fallback); }

    // The wrapped awaitable is asked for its iterator at every step, as in CPython.
    Result<Owned> iterator(Thread& thread) const {
        Owned awaited = TRY(get_awaitable(thread, wrapped));
        const Slots& slots = type_of(thread, awaited).slots;
        return slots.next ? std::move(awaited) : slots.await(thread, awaited);
    }

    Result<Owned> with_default(Thread& thread, Result<Owned> outcome) const {
        if (outcome.failed() && thread.catch_exception(Exc::StopAsyncIteration))
            return raise_stop_iteration(thread, fallback);
        return outcome;
    }

    Owned wrapped;
    Owned fallback;
};

Result<Owned> defaulting_next(Thread& thread, Value awaitable) {
    auto& self = awaitable.as<DefaultingAwaitable>();
    TRY(thread.check_stack());
    Owned iterator = TRY(self.iterator(thread));
    return self.with_default(thread, type_of(thread, iterator).slots.next(thread, iterator));
}

template <FixedString Name>
Result<Owned> forward(Thread& thread, DefaultingAwaitable& self, Args args) {
    return self.with_default(thread, call_method_with(thread, TRY(self.iterator(thread)), thread.name<Name>(), args));
}

constexpr MethodDef defaulting_methods[] = {
    method<"send(self, /, *args)", forward<"send">>(send_doc),
    method<"throw(self, /, *args)", forward<"throw">>(throw_doc),
    method<"close(self, /, *args)", forward<"close">>(close_doc),
};

constinit const TypeSpec DefaultingAwaitable::spec{.name = "anext_awaitable",
                                                   .layout = &layout_of<DefaultingAwaitable>,
                                                   .methods = defaulting_methods,
                                                   .slots = [](Slots& slots) {
                                                       iterator_slots<defaulting_next>(slots);
                                                       slots.await = iterate_self;
                                                   }};

}  // namespace

Owned awaitable_with_default(Thread& thread, Value awaitable, Value fallback) {
    return make<DefaultingAwaitable>(thread, awaitable, fallback);
}

constinit const TypeSpec async_generator_spec{.name = "async_generator",
                                              .flags = WeaklyReferenceable,
                                              .methods = methods,
                                              .properties = properties,
                                              .slots = [](Slots& slots) {
                                                  slots.async_iter = iterate_self;
                                                  slots.async_next = anext;
                                                  slots.repr = generator_repr;
                                                  slots.finalize = finalize_generator;
                                              }};

}  // namespace pycore::builtins
