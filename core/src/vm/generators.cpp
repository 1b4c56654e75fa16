// Starting, resuming and finishing generators, and delegation between them.
#include <cstring>

#include "pycore/attributes.h"
#include "pycore/exception.h"
#include "pycore/language_rules.h"
#include "pycore/operations.h"
#include "pycore/sink.h"
#include "pycore/threading.h"
#include "vm/eval_loop.h"
#include "vm/linked_code.h"
#include "vm/tracing.h"

namespace pycore {
namespace {

const char* noun(const Generator& generator) {
    if (generator.kind == Kind::Coroutine)
        return "coroutine";
    return generator.kind == Kind::AsyncGenerator ? "async generator" : "generator";
}

Kind kind_of_generator(const Code& code) {
    if (code.has(IsCoroutine))
        return Kind::Coroutine;
    return code.has(IsAsyncGenerator) ? Kind::AsyncGenerator : Kind::Generator;
}

Result<Owned> coroutine_origin(Thread& thread, Frame* frame) {
    Ref<List> origin = make<List>(thread);
    for (; frame && origin->length() < thread.details->coroutine_origin_depth; frame = frame->caller)
        TRY(origin->append(
            thread, Tuple::of(thread, {frame->code->filename, Value::small_int(frame->line()), frame->code->name})));
    return Tuple::from(thread, origin->values());
}

Result<void> check_resumable(Thread& thread, Generator& generator) {
    if (generator.state == GeneratorState::Running)
        return thread.raise(Exc::ValueError, "{} already executing", noun(generator));
    if (generator.state == GeneratorState::Finished && generator.kind == Kind::Coroutine)
        return thread.raise(Exc::RuntimeError, "cannot reuse already awaited coroutine");
    if (thread.calls_left <= 0)
        return thread.raise(Exc::RecursionError, "maximum recursion depth exceeded");
    return thread.check_stack();
}

Result<Resumed> outcome_of(Generator& generator, Result<Owned> value) {
    return Resumed{TRY(std::move(value)), generator.state == GeneratorState::Finished};
}

Result<Resumed> raise_inside(Thread& thread, Generator& generator, Ref<Exception> exception) {
    TRY(check_resumable(thread, generator));
    if (generator.state == GeneratorState::Finished)
        return thread.restore(std::move(exception));
    std::byte* suspended_at = generator.frame().pc;
    Frame& frame = resume(thread, generator, None, OnReturn::LeaveLoop);
    frame.pc = suspended_at;
    frame.sink = nullptr;
    frame.caller = thread.frame;
    // Only what the generator itself is handling becomes the context.
    if (generator.handled.exception.is_object())
        static_cast<void>(thread.raise_exception(std::move(exception)));
    else
        static_cast<void>(thread.restore(std::move(exception)));
    if (is_observed(thread)) {
        Ref<Exception> thrown = thread.take_exception();
        Frame* outer = std::exchange(thread.frame, &frame);
        Result<void> told = observe_call(thread, frame, monitoring::Throw, thrown);
        thread.frame = outer;
        if (told.ok())
            static_cast<void>(thread.restore(std::move(thrown)));
    }
    return outcome_of(generator, evaluate(thread, frame, true));
}

// Runs an action on the delegate, with the delegating generator counted as running and visible in tracebacks.
template <class Action>
auto on_behalf_of(Thread& thread, Generator& generator, Action action) {
    Frame& frame = generator.frame();
    generator.state = GeneratorState::Running;
    frame.caller = std::exchange(thread.frame, &frame);
    auto outcome = action();
    thread.frame = frame.caller;
    generator.state = GeneratorState::Delegating;
    return outcome;
}

bool is_delegable(Value value) { return value.is_exact<Generator>() || value.has_kind(Kind::Coroutine); }

Result<void> close_delegate(Thread& thread, Value delegate) {
    if (is_delegable(delegate)) {
        TRY(generator_close(thread, delegate.as<Generator>()));
        return {};
    }
    Result<Owned> close = find_attr(thread, delegate, thread.name<"close">());
    if (close.failed())
        report_unraisable(thread, delegate);
    else if (close.value())
        TRY(call(thread, close.value()));
    return {};
}

// An iterator says that it has returned by raising StopIteration, or through its slot by giving nothing.
Result<Resumed> to_resumed(Thread& thread, Result<Owned> outcome) {
    if (outcome.ok())
        return outcome.value() ? Resumed{std::move(outcome).take(), false} : Resumed{None, true};
    if (!thread.exception_is(Exc::StopIteration))
        return Raised{};
    return Resumed{stop_iteration_value(*thread.take_exception()), true};
}

// Stands in for a delegate that returned while an exception was thrown into it. The waiting instruction runs again,
// and takes what is sent as its result.
Result<Resumed> resume_after_delegate(Thread& thread, Generator& generator, Value result) {
    generator.frame().registers()[generator.delegate_register] = Owned{};
    return generator_send(thread, generator, result);
}

bool is_iterable_coroutine(Value value) {
    return value.is_exact<Generator>() && value.as<Generator>().code->has(IsIterableCoroutine);
}

}  // namespace

Generator::~Generator() {
    if (state != GeneratorState::Finished) {
        state = GeneratorState::Finished;
        clear_frame(Thread::current(), frame());
    }
}

void Generator::trace(Tracer& tracer) {
    tracer(handled.exception, origin_or_finalizer);
    if (state == GeneratorState::Finished)
        return;
    trace_frame(frame(), tracer);
    tracer(reinterpret_cast<Ref<FrameObject>&>(frame().object));
}

Value Generator::delegate() {
    return state == GeneratorState::Delegating ? frame().registers()[delegate_register].get() : Value{};
}

Result<Ref<Generator>> make_generator(Thread& thread, Function& function, Code& code, Resumption resumption) {
    Shape& shape = *thread.builtins.shapes[static_cast<size_t>(kind_of_generator(code))];
    Ref<Generator> generator =
        construct_in<Generator>(*TRY(allocate_variable(thread, shape, sizeof(Generator) + code.frame_size)));
    generator->frame_size = code.frame_size;
    generator->resume_pc = resumption.pc;
    generator->resume_register = resumption.receiver;
    generator->code = code;
    generator->name = function.name;
    generator->qualified_name = function.qualified_name;
    return generator;
}

Effect return_generator(Thread& thread, Frame& frame, Resumption resumption) {
    Code& code = *frame.code;
    Owned origin;
    if (code.has(IsCoroutine) && thread.details->coroutine_origin_depth > 0)
        origin = TRY(coroutine_origin(thread, frame.caller));
    Ref<Generator> generator = TRY(make_generator(thread, *frame.function, code, resumption));
    generator->origin_or_finalizer = std::move(origin);

    Frame& moved = generator->frame();
    std::memcpy(&moved, &frame, code.frame_size);
    moved.in_generator = true;
    moved.caller = nullptr;
    if (FrameObject* object = std::exchange(frame.object, nullptr))
        object->frame = &moved;
    retain(*frame.function);
    for (size_t number = 0; number < code.local_count; ++number)
        new (frame.registers() + number) Owned;
    return return_from(thread, frame, std::move(generator));
}

void finish_generator(Thread& thread, Generator& generator) {
    thread.handled = generator.handled.outer;
    generator.state = GeneratorState::Finished;
    generator.flags |= ObjectHeader::finalized;  // There is nothing left to close.
    clear_frame(thread, generator.frame());
    generator.handled.exception = Owned{};
}

void disguise_stop(Thread& thread, Generator& generator) {
    if (language_rules(thread).stop_ends_generators)
        return;
    bool is_async_stop = generator.kind == Kind::AsyncGenerator && thread.exception_is(Exc::StopAsyncIteration);
    if (!is_async_stop && !thread.exception_is(Exc::StopIteration))
        return;
    Ref<Exception> stop = thread.take_exception();
    const char* name = is_async_stop ? "StopAsyncIteration" : "StopIteration";
    static_cast<void>(caused_by(thread, thread.raise(Exc::RuntimeError, "{} raised {}", noun(generator), name), stop));
}

Result<Resumed> generator_send(Thread& thread, Generator& generator, Value sent) {
    if (generator.state == GeneratorState::Created && !sent.is_none())
        return thread.raise(Exc::TypeError, "can't send non-None value to a just-started {}", noun(generator));
    TRY(check_resumable(thread, generator));
    if (generator.state == GeneratorState::Finished)
        return Resumed{None, true};
    generator.frame().sink = nullptr;
    return outcome_of(generator, evaluate(thread, resume(thread, generator, sent, OnReturn::LeaveLoop)));
}

Result<Owned> generator_next_refused(Thread& thread, Value self, Sink& sink) {
    auto& generator = self.as<Generator>();
    TRY(check_resumable(thread, generator));
    if (generator.state == GeneratorState::Finished)
        return Owned{};
    generator.frame().sink = &sink;
    Result<Owned> item = evaluate(thread, resume(thread, generator, None, OnReturn::LeaveLoop));
    if (item.failed() ? thread.catch_exception(Exc::StopIteration) : generator.state == GeneratorState::Finished)
        return Owned{};
    return item;
}

Result<Owned> generator_next(Thread& thread, Value self) {
    auto& generator = self.as<Generator>();
    Resumed resumed = TRY(generator_send(thread, generator, None));
    if (!resumed.finished) [[likely]]
        return std::move(resumed.value);
    if (resumed.value.is_none())
        return Owned{};
    return raise_stop_iteration(thread, resumed.value);
}

Result<Resumed> generator_throw(Thread& thread, Generator& generator, Ref<Exception> exception, bool forward_exit) {
    Owned delegate = generator.delegate();
    if (!delegate)
        return raise_inside(thread, generator, std::move(exception));
    TRY(thread.check_stack());
    if (!forward_exit && exception_matches(thread, exception, thread.type(Exc::GeneratorExit))) {
        if (on_behalf_of(thread, generator, [&] { return close_delegate(thread, delegate); }).failed())
            exception = thread.take_exception();
        delegate = Owned{};
        return raise_inside(thread, generator, std::move(exception));
    }

    Owned throw_method;
    if (!is_delegable(delegate)) {
        throw_method = TRY(find_attr(thread, delegate, thread.name<"throw">()));
        if (!throw_method)
            return raise_inside(thread, generator, std::move(exception));
    }
    Result<Resumed> inner = on_behalf_of(thread, generator, [&] {
        return throw_method ? to_resumed(thread, call(thread, throw_method, exception))
                            : generator_throw(thread, delegate.as<Generator>(), exception, forward_exit);
    });
    exception = nullptr;
    if (inner.failed())
        return raise_inside(thread, generator, thread.take_exception());
    if (!inner.value().finished)
        return inner;
    return resume_after_delegate(thread, generator, inner.value().value);
}

Result<Owned> generator_close(Thread& thread, Generator& generator) {
    if (generator.state == GeneratorState::Finished)
        return None;
    // With no handler to run, nothing could tell a thrown GeneratorExit from this.
    bool has_nothing_to_run = generator.state == GeneratorState::Suspended &&
                              OpcodeTable::of(thread).observers.empty() &&
                              !generator.code->linked->handler_at(generator.frame().pc);
    if (generator.state == GeneratorState::Created || has_nothing_to_run) {
        generator.handled.outer = thread.handled;
        finish_generator(thread, generator);
        return None;
    }
    Ref<Exception> exit = TRY(to_exception(thread, thread.type(Exc::GeneratorExit)));
    Result<Resumed> outcome = generator_throw(thread, generator, std::move(exit));
    if (outcome.failed())
        return thread.catch_exception(Exc::GeneratorExit) ? Result<Owned>{None} : Raised{};
    if (!outcome.value().finished)
        return thread.raise(Exc::RuntimeError, "{} ignored GeneratorExit", noun(generator));
    return std::move(outcome.value().value);
}

Result<Resumed> send_to(Thread& thread, Value iterator, Value sent) {
    if (is_delegable(iterator))
        return generator_send(thread, iterator.as<Generator>(), sent);
    if (UnarySlot next = type_of(thread, iterator).slots.next; next && sent.is_none())
        return to_resumed(thread, next(thread, iterator));
    return to_resumed(thread, call_method(thread, iterator, thread.name<"send">(), sent));
}

Step delegate_step(Thread& thread, Frame& frame, uint16_t iterator_register, uint16_t sent_register) {
    Generator& outer = Generator::of(frame);
    bool was_waiting = std::exchange(outer.resume_pc, nullptr) == frame.pc;
    outer.delegate_register = iterator_register;
    outer.resume_register = sent_register;
    Value iterator = frame.registers()[iterator_register];
    Owned sent = std::move(frame.registers()[sent_register]);
    if (is_observed(thread)) {
        if (was_waiting)
            TRY(observe_call(thread, frame, monitoring::Resume));
    } else if (is_delegable(iterator)) {
        auto& inner = iterator.as<Generator>();
        if (can_resume(thread, inner) && (inner.state != GeneratorState::Created || sent.is_none()))
            return Step::enter(resume(thread, inner, std::move(sent), OnReturn::EndDelegation));
    }
    if (!iterator)
        return sent;

    Resumed resumed = TRY(send_to(thread, iterator, sent));
    sent = Owned{};
    if (resumed.finished) {
        if (is_observed(thread))
            TRY(observe_exhaustion(thread, frame, iterator, resumed.value));
        frame.registers()[iterator_register] = Owned{};
        return std::move(resumed.value);
    }
    if (is_observed(thread))
        TRY(observe_return(thread, frame, resumed.value));
    Effect yielded = yield_from_frame(thread, frame, std::move(resumed.value), GeneratorState::Delegating,
                                      {frame.pc, sent_register});
    return Step{yielded};
}

Result<Owned> get_awaitable(Thread& thread, Value value) {
    if (value.has_kind(Kind::Coroutine) || is_iterable_coroutine(value))
        return value;
    UnarySlot await = type_of(thread, value).slots.await;
    if (!await)
        return thread.raise(Exc::TypeError, "object {} can't be used in 'await' expression", TypeName{value});
    Owned iterator = TRY(await(thread, value));
    if (iterator.has_kind(Kind::Coroutine) || is_iterable_coroutine(iterator))
        return thread.raise(Exc::TypeError, "__await__() returned a coroutine");
    if (!type_of(thread, iterator).slots.next)
        return thread.raise(Exc::TypeError, "__await__() returned non-iterator of type '{}'", TypeName{iterator});
    return iterator;
}

}  // namespace pycore
