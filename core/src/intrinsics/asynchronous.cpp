// Intrinsics for `yield from`, `await`, `async for` and async generators.
#include "intrinsics/functions.h"
#include "pycore/generator.h"

namespace pycore {

constinit const TypeSpec AsyncYield::spec{.name = "async_generator_wrapped_value", .layout = &layout_of<AsyncYield>};

namespace {

Result<Owned> awaitable_iterator(Thread& thread, Value value) {
    Owned iterator = TRY(get_awaitable(thread, value));
    if (iterator.has_kind(Kind::Coroutine) && iterator.as<Generator>().delegate())
        return thread.raise(Exc::RuntimeError, "coroutine is being awaited already");
    return iterator;
}

Result<Owned> awaitable_from_manager(Thread& thread, Value value, const char* method_name) {
    bool is_coroutine = value.has_kind(Kind::Coroutine) ||
                        (value.has_kind(Kind::Generator) && value.as<Generator>().code->has(IsIterableCoroutine));
    if (!is_coroutine && !type_of(thread, value).slots.await)
        return thread.raise(Exc::TypeError,
                            "'async with' received an object from {} that does not implement __await__: {}",
                            method_name, TypeName{value});
    return awaitable_iterator(thread, value);
}

}  // namespace

PYCORE_INTRINSIC(DelegateIterator) {
    Value iterable = operands[0];
    if (iterable.has_kind(Kind::Generator))
        return iterable;
    if (!iterable.has_kind(Kind::Coroutine))
        return get_iterator(thread, iterable);
    if (!frame.code->has(IsCoroutine) && !frame.code->has(IsIterableCoroutine))
        return thread.raise(Exc::TypeError, "cannot 'yield from' a coroutine object in a non-coroutine generator");
    return iterable;
}

PYCORE_INTRINSIC(Awaitable) { return awaitable_iterator(thread, operands[0]); }
PYCORE_INTRINSIC(EnterAwaitable) { return awaitable_from_manager(thread, operands[0], "__aenter__"); }
PYCORE_INTRINSIC(ExitAwaitable) { return awaitable_from_manager(thread, operands[0], "__aexit__"); }

PYCORE_INTRINSIC(AsyncIterator) {
    UnarySlot start = type_of(thread, operands[0]).slots.async_iter;
    if (!start)
        return thread.raise(Exc::TypeError, "'async for' requires an object with __aiter__ method, got {}",
                            TypeName{operands[0]});
    Owned iterator = TRY(start(thread, operands[0]));
    if (!type_of(thread, iterator).slots.async_next)
        return thread.raise(Exc::TypeError,
                            "'async for' received an object from __aiter__ that does not implement __anext__: {}",
                            TypeName{iterator});
    return iterator;
}

PYCORE_INTRINSIC(AsyncNext) {
    UnarySlot step = type_of(thread, operands[0]).slots.async_next;
    if (!step)
        return thread.raise(Exc::TypeError, "'async for' requires an iterator with __anext__ method, got {}",
                            TypeName{operands[0]});
    Owned next = TRY(step(thread, operands[0]));
    if (operands[0].has_kind(Kind::AsyncGenerator))
        return next;
    Result<Owned> iterator = get_awaitable(thread, next);
    if (iterator.ok())
        return iterator;
    Ref<Exception> cause = thread.take_exception();
    return caused_by(
        thread,
        thread.raise(Exc::TypeError, "'async for' received an invalid object from __anext__: {}", TypeName{next}),
        std::move(cause));
}

PYCORE_INTRINSIC(EndsAsyncIteration) {
    return Value::boolean(has_type(thread, operands[0], thread.type(Exc::StopAsyncIteration)));
}

PYCORE_INTRINSIC(WrapAsyncYield) { return make<AsyncYield>(thread, operands[0]); }

}  // namespace pycore
