// `raise`, `except` and `with`.
//
// The thread's handled exception is the tuple that sys.exc_info() gives. A frame that catches anything puts the earlier
// one back when it ends. An exception has a traceback only while it is on its way: once caught it would otherwise keep
// the frame that holds it alive, in a cycle, and files would close late.
#include "../objects.h"
#include "parts.h"

namespace pycore::python2 {
namespace {

Ref<Tuple> no_exception(Thread& thread) { return Tuple::of(thread, {None, None, None}); }

Result<Exception*> exception_operand(Thread& thread, Value operand) {
    if (!operand.is<Exception>())
        return thread.raise(Exc::SystemError, "a handler was given {}, which is no exception", TypeName{operand});
    return &operand.as<Exception>();
}

Result<Owned> enter_handler(Thread& thread, Frame& frame, const Value* operands) {
    Exception& exception = *TRY(exception_operand(thread, operands[0]));
    Ref<Tuple> info =
        Tuple::of(thread, {exception_class(exception), exception_value(exception), exception.traceback.or_none()});
    Owned previous = std::exchange(thread.handled->exception, info);
    // A generator has a link of its own in the thread's chain, so it has nothing to put back.
    if (FrameObject& object = FrameObject::of(thread, frame); !frame.in_generator && !object.handled_on_entry)
        object.handled_on_entry = previous.or_none();
    return info;
}

Result<Owned> accept(Thread& thread, Frame&, const Value* operands) {
    Exception& exception = *TRY(exception_operand(thread, operands[0]));
    exception.traceback = nullptr;
    return exception_value(exception);
}

Result<Owned> caught_value(Thread& thread, Frame&, const Value*) { return (*exception_info(thread))[1]; }

template <size_t Count>
Result<Owned> to_raise(Thread& thread, Frame&, const Value* operands) {
    Ref<Exception> exception = TRY(to_raisable(thread, operands[0], Count > 1 ? operands[1] : None));
    exception->traceback = nullptr;
    return exception;
}

// With a traceback, the exception goes on from where that was caught. With none, it starts here.
Result<Owned> to_raise_again(Thread& thread, Frame& frame, const Value* operands) {
    if (!operands[2].is_none() && !operands[2].is<Traceback>())
        return thread.raise(Exc::TypeError, "raise: arg 3 must be a traceback or None");
    Owned exception = TRY(to_raise<2>(thread, frame, operands));
    if (operands[2].is_none())
        return thread.restore(std::move(exception).cast<Exception>());
    exception.as<Exception>().traceback = operands[2].as<Traceback>();
    return exception;
}

Result<Owned> latest_to_raise(Thread& thread, Frame& frame, const Value*) {
    return to_raise_again(thread, frame, exception_info(thread)->begin());
}

Result<Owned> manager_method(Thread& thread, Value manager, Str& name) {
    if (is_classic_instance(manager))
        return get_attr(thread, manager, name);
    if (Owned method = TRY(find_special(thread, manager, name)))
        return method;
    return thread.raise_with(Exc::AttributeError, name);
}

// What has neither method is said to lack __exit__.
Result<Owned> enter_method(Thread& thread, Frame&, const Value* operands) {
    Result<Owned> method = manager_method(thread, operands[0], thread.name<"__enter__">());
    if (method.ok() || !thread.exception_is(Exc::AttributeError))
        return method;
    Ref<Exception> absence = thread.take_exception();
    TRY(manager_method(thread, operands[0], thread.name<"__exit__">()));
    return thread.restore(std::move(absence));
}

Result<Owned> exit_method(Thread& thread, Frame&, const Value* operands) {
    return manager_method(thread, operands[0], thread.name<"__exit__">());
}

constexpr Intrinsic table[] = {
    {"EnterHandler", 1, enter_handler}, {"AcceptException", 1, accept},   {"CaughtValue", 0, caught_value},
    {"Raise0", 0, latest_to_raise},     {"Raise1", 1, to_raise<1>},       {"Raise2", 2, to_raise<2>},
    {"Raise3", 3, to_raise_again},      {"EnterMethod", 1, enter_method}, {"ExitMethod", 1, exit_method},
};

}  // namespace

Ref<Tuple> exception_info(Thread& thread) {
    Value info = thread.handled_exception();
    return info.is<Tuple>() ? Ref{info.as<Tuple>()} : no_exception(thread);
}

void clear_exception_info(Thread& thread) { thread.handled->exception = no_exception(thread); }

std::span<const Intrinsic> exception_intrinsics() { return table; }

}  // namespace pycore::python2
