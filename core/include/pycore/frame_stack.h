// Entering and leaving frames without the C stack: what the handlers of calls, returns and yields are made of.
#pragma once

#include "pycore/generator.h"
#include "pycore/step.h"

namespace pycore {

// Lies just below a frame whose on_return is Continue, and turns its result into the instruction's.
struct Continuation {
    Result<Owned> (*resume)(Thread&, Continuation&, Owned result);
    Owned first;
    Owned second;
    uint64_t detail;

    static Continuation& of(Frame& frame) { return reinterpret_cast<Continuation*>(&frame)[-1]; }
};

// The resume functions of __init__ (first is the instance) and of operators (first and second are the operands).
Result<Owned> resume_construction(Thread& thread, Continuation& continuation, Owned result);
Result<Owned> resume_binary(Thread& thread, Continuation& continuation, Owned result);
Result<Owned> resume_compare(Thread& thread, Continuation& continuation, Owned result);

// Whether push_frame() may be called. The limit leaves room for a continuation.
PYCORE_INLINE bool can_push_frame(const Thread& thread, const Code& code) {
    return thread.calls_left > 0 && thread.stack_top + code.frame_size <= thread.stack_limit;
}

// The caller then constructs the first `filled` registers, and gives the frame a count on the function.
PYCORE_INLINE Frame& push_frame(Thread& thread, Function& function, Code& code, size_t filled) {
    auto& frame = *reinterpret_cast<Frame*>(thread.stack_top);
    std::byte* end = thread.stack_top + code.frame_size;
    thread.stack_top = end;
    --thread.calls_left;
    frame.function = &function;
    frame.code = &code;
    frame.pc = code.entry;
    frame.object = nullptr;
    frame.on_return = OnReturn::Store;
    frame.in_generator = false;
    // Four at a time, running over into the unused stack.
    Owned* next = frame.registers() + filled;
#pragma clang loop unroll(disable) vectorize(disable)
    do {
        for (int lane = 0; lane < 4; ++lane)
            new (next++) Owned;
    } while (reinterpret_cast<std::byte*>(next) < end);
    return frame;
}

// Call it just before pushing the frame that it belongs to, whose on_return must then be set.
PYCORE_INLINE void push_continuation(Thread& thread, decltype(Continuation::resume) resume, Owned first,
                                     Owned second = {}, uint64_t detail = 0) {
    new (thread.stack_top) Continuation{resume, std::move(first), std::move(second), detail};
    thread.stack_top += sizeof(Continuation);
}

// Whether a call with that many positional arguments needs no binding, and has room.
PYCORE_INLINE bool is_plain_call(const Thread& thread, const Function& function, size_t count) {
    return function.code->plain_argument_count == count && can_push_frame(thread, *function.code);
}

// For a call that is_plain_call() allows.
template <class... Arguments>
PYCORE_INLINE Frame& push_plain_call(Thread& thread, Function& function, Arguments&&... arguments) {
    retain(function);
    Frame& frame = push_frame(thread, function, *function.code, sizeof...(Arguments));
    Owned* next = frame.registers();
    (new (next++) Owned(static_cast<Arguments&&>(arguments)), ...);
    return frame;
}

// Pushes a frame for any call, binding `self`, if it is not empty, and the arguments.
Result<Frame*> push_call(Thread& thread, Function& function, Value self, Args args);

Effect return_slowly(Thread& thread, Frame& frame, Owned result);

PYCORE_INLINE void pop_plain_frame(Thread& thread, Frame& frame) {
    thread.frame = frame.caller;
    ++thread.calls_left;
    Owned* locals = frame.registers();
#pragma clang loop unroll(disable)
    for (Owned* end = locals + frame.code->local_count; locals != end; ++locals)
        release(locals->get());
    release(*frame.function);
    thread.stack_top = reinterpret_cast<std::byte*>(&frame);
}

// No temporary may be live.
PYCORE_INLINE Effect return_from(Thread& thread, Frame& frame, Owned result) {
    if (frame.object || frame.on_return != OnReturn::Store) [[unlikely]]
        return return_slowly(thread, frame, std::move(result));
    Frame& caller = *frame.caller;
    pop_plain_frame(thread, frame);
    std::byte* return_pc = frame.return_pc;
    caller.registers()[frame.return_register] = std::move(result);
    caller.pc = return_pc;
    return Effect::transfer(caller);
}

// Where a suspended frame goes on, and the register that receives what it is sent.
struct Resumption {
    std::byte* pc;
    uint16_t receiver;
};

// Its frame is still to be filled in.
Result<Ref<Generator>> make_generator(Thread& thread, Function& function, Code& code, Resumption resumption);
// Moves a running frame into a new generator, and returns that from it.
Effect return_generator(Thread& thread, Frame& frame, Resumption resumption);

PYCORE_INLINE bool can_resume(const Thread& thread, const Generator& generator) {
    return generator.state <= GeneratorState::Delegating && thread.calls_left > 0;
}

// Readies a generator's frame to be entered. One that has not started must be sent None.
PYCORE_INLINE Frame& resume(Thread& thread, Generator& generator, Owned sent, OnReturn on_return) {
    Frame& frame = generator.frame();
    generator.state = GeneratorState::Running;
    generator.handled.outer = thread.handled;
    thread.handled = &generator.handled;
    --thread.calls_left;
    frame.on_return = on_return;
    frame.pc = generator.resume_pc;
    frame.registers()[generator.resume_register] = std::move(sent);
    return frame;
}

PYCORE_INLINE void suspend(Thread& thread, Frame& frame, GeneratorState state, Resumption resumption) {
    Generator& generator = Generator::of(frame);
    generator.state = state;
    generator.resume_pc = resumption.pc;
    generator.resume_register = resumption.receiver;
    thread.handled = generator.handled.outer;
    thread.frame = frame.caller;
    ++thread.calls_left;
}

// Suspends the frame, and with it each caller that is delegating to it.
PYCORE_INLINE Effect yield_from_frame(Thread& thread, Frame& frame, Owned value, GeneratorState state,
                                      Resumption resumption) {
    Frame* yielding = &frame;
    suspend(thread, *yielding, state, resumption);
    while (yielding->on_return == OnReturn::EndDelegation) {
        yielding = yielding->caller;
        suspend(thread, *yielding, GeneratorState::Delegating,
                {yielding->pc, Generator::of(*yielding).resume_register});
    }
    if (yielding->on_return == OnReturn::LeaveLoop)
        return Effect::leave(std::move(value));
    Frame& caller = *yielding->caller;
    std::byte* return_pc = yielding->return_pc;
    caller.registers()[yielding->return_register] = std::move(value);
    caller.pc = return_pc;
    return Effect::transfer(caller);
}

// One step of `yield from`, with any iterator. The instruction runs again each time the frame is resumed.
Step delegate_step(Thread& thread, Frame& frame, uint16_t iterator_register, uint16_t sent_register);

}  // namespace pycore
