// The loop around the handlers: it starts a chain of them, unwinds when one raises, and serves interrupts.
#include "vm/eval_loop.h"

#include <sys/mman.h>

#include <algorithm>

#include "pycore/continuations.h"
#include "pycore/exception.h"
#include "pycore/exception_layouts.h"
#include "vm/linked_code.h"
#include "vm/tracing.h"

namespace pycore {
namespace {

// Address space only: pages are backed as they are touched.
constexpr size_t frame_stack_size = size_t{1} << 30;
// Room past the limit, for a continuation and for the frames that a tier has inlined.
constexpr size_t frame_stack_slack = 65536;

void add_traceback_entry(Thread& thread, Frame& frame) {
    Ref<Traceback> entry = make<Traceback>(thread);
    entry->frame = FrameObject::of(thread, frame);
    entry->offset = frame.offset();
    entry->next = std::move(thread.exception->traceback);
    thread.exception->traceback = std::move(entry);
}

// Clean-up code has no line, so a frame that ends there shows the line that raised.
void move_to_where_raised(Frame& frame, const Exception& exception) {
    if (!exception.traceback || exception.traceback->frame.get() != frame.object)
        return;
    const LinkedCode& linked = *frame.code->linked;
    auto offset = static_cast<uint32_t>(exception.traceback->offset);
    auto found = std::ranges::lower_bound(linked.instructions, offset, {}, &LinkedInstruction::offset);
    if (found != linked.instructions.end())
        frame.pc = linked.start() + found->position;
}

void drop_temporaries(Frame& frame, size_t depth) {
    for (size_t number = frame.code->register_count; number-- > frame.code->local_count + depth;)
        frame.registers()[number] = Owned{};
}

// Takes the frame off the stack, or finishes its generator. Its continuation, if any, is left.
void pop_frame(Thread& thread, Frame& frame) {
    thread.frame = frame.caller;
    ++thread.calls_left;
    if (frame.in_generator) {
        finish_generator(thread, Generator::of(frame));
        return;
    }
    clear_frame(thread, frame);
    thread.stack_top = reinterpret_cast<std::byte*>(&frame);
}

// Releases what it holds from left to right, as an operator releases its operands.
struct PoppedContinuation : Continuation {
    PoppedContinuation(Thread& thread, Frame& frame) : Continuation{std::move(Continuation::of(frame))} {
        thread.stack_top -= sizeof(Continuation);
    }
    ~PoppedContinuation() { first = Owned{}; }
};

// The frame is at a `for` whose iterator has run out.
void end_loop(Thread& thread, Frame& frame) {
    Machine loop{thread, &frame, frame.pc};
    const InstructionLayout& layout = OpcodeTable::of(thread).opcode_of(loop.header().opcode).layout;
    auto offset = [&](OperandKind kind) {
        return layout.offsets[std::ranges::find(layout.kinds, kind) - layout.kinds];
    };
    loop.register_at(offset(OperandKind::Slot)) = Owned{};
    frame.pc = loop.pc + loop.operand<int32_t>(offset(OperandKind::Target));
}

// Finds a handler for the pending exception and readies its frame. Gives false if it leaves the loop's first frame.
bool unwind(Thread& thread, bool is_new_to_frame) {
    assert(thread.exception);
    for (;; is_new_to_frame = true) {
        Frame& frame = *thread.frame;
        if (is_new_to_frame) {
            add_traceback_entry(thread, frame);
            if (is_observed(thread))
                observe_exception(thread, frame);
        } else if (is_observed(thread)) {
            observe_reraising(thread, frame);
        }
        const LinkedCode& linked = *frame.code->linked;
        if (const LinkedHandler* handler = linked.handler_at(frame.pc)) {
            drop_temporaries(frame, handler->depth);
            frame.pc = linked.start() + handler->target;
            if (is_observed(thread))
                observe_catching(thread, frame);
            frame.registers()[frame.code->local_count + handler->depth] = thread.take_exception();
            return true;
        }
        drop_temporaries(frame, 0);
        if (!is_new_to_frame && frame.line() < 0)
            move_to_where_raised(frame, *thread.exception);
        if (is_observed(thread))
            observe_unwinding(thread, frame);
        OnReturn on_return = frame.on_return;
        bool in_generator = frame.in_generator;
        pop_frame(thread, frame);
        if (in_generator)
            disguise_stop(thread, Generator::of(frame));
        // Where that leaves it as it is, the loop's instruction runs again and finds its generator finished.
        if (on_return == OnReturn::EndIteration && thread.catch_exception(Exc::StopIteration))
            return true;
        if (on_return == OnReturn::NextItem && thread.catch_exception(Exc::StopIteration)) {
            end_loop(thread, *thread.frame);
            return true;
        }
        if (on_return == OnReturn::Continue || on_return == OnReturn::Branch)
            PoppedContinuation abandoned{thread, frame};
        if (on_return == OnReturn::LeaveLoop)
            return false;
    }
}

// Interrupts are served only where CPython serves them, since programs rely on the rest being atomic.
Result<void> serve_at_safe_point(Thread& thread, Frame& frame, std::byte* pc) {
    const LinkedCode& linked = *frame.code->linked;
    size_t index = linked.index_at(pc);
    if (linked.instructions[index].is_safe_point) {
        frame.pc = pc;
        return thread.serve_interrupts();
    }
    size_t last = linked.index_at(frame.pc);
    bool follows_call = (linked.instructions[last].traits & IsCall) && frame.pc < pc &&
                        linked.start() + linked.instructions[last + 1].position == pc;
    if (follows_call && linked.handler_at(frame.pc) == linked.handler_at(pc))
        return thread.serve_interrupts();
    return {};
}

}  // namespace

Result<uint16_t> attend(Thread& thread, Frame& frame, std::byte* pc) {
    if (thread.is_interrupted())
        TRY(serve_at_safe_point(thread, frame, pc));
    frame.pc = pc;
    if (is_observed(thread))
        TRY(observe_instruction(thread, frame));
    restore_dispatch(thread);
    // Never a fusion, which would carry on past the next instruction.
    uint16_t number = reinterpret_cast<InstructionHeader*>(frame.pc)->opcode;
    const LinkedCode& linked = *frame.code->linked;
    if (OpcodeTable::is_gate(number))
        return static_cast<uint16_t>(number - OpcodeTable::first_gate);
    return number < OpcodeTable::first_form ? number : linked.instructions[linked.index_at(frame.pc)].form;
}

PYCORE_HANDLER ChainEnd handle_diverted(Thread& thread, Frame* frame, std::byte* pc) {
    Result<uint16_t> number = attend(thread, *frame, pc);
    if (number.failed())
        return ChainEnd::Raised;
    [[clang::musttail]] return OpcodeTable::of(thread).handlers[number.value()](thread, frame, frame->pc);
}

Result<Owned> evaluate(Thread& thread, Frame& frame, bool is_throwing) {
    assert(!thread.postpones_finalizers && "a destructor must leave Python code to the finalize slot");
    frame.caller = thread.frame;
    frame.on_return = OnReturn::LeaveLoop;
    thread.frame = &frame;
    if (is_throwing && !unwind(thread, true))
        return Raised{};
    for (;;) {
        Frame* running = thread.frame;
        DispatchLoop loop = OpcodeTable::of(thread).loop;
        ChainEnd end = loop ? loop(thread) : handler_at(thread, running->pc)(thread, running, running->pc);
        if (end != ChainEnd::Raised && end != ChainEnd::Reraised) [[likely]]
            return Owned::adopt(Value::from_bits(static_cast<uint64_t>(end)));
        if (!unwind(thread, end == ChainEnd::Raised))
            return Raised{};
    }
}

Effect return_slowly(Thread& thread, Frame& frame, Owned result) {
    Frame* caller = frame.caller;
    std::byte* return_pc = frame.return_pc;
    uint16_t receiver = frame.return_register;
    OnReturn on_return = frame.on_return;
    if (frame.object || frame.in_generator)
        pop_frame(thread, frame);
    else
        pop_plain_frame(thread, frame);

    switch (on_return) {
    case OnReturn::LeaveLoop:
        return Effect::leave(std::move(result));
    case OnReturn::EndIteration:
        if (!result.is_none() && is_observed(thread)) [[unlikely]]
            TRY(observe_exhaustion(thread, *caller, None, result));
        // The loop's instruction runs again, and finds its generator finished.
        return Effect::transfer(*caller);
    case OnReturn::EndDelegation:
        caller->registers()[Generator::of(*caller).delegate_register] = Owned{};
        caller->registers()[receiver] = std::move(result);
        break;
    case OnReturn::EndSend:
        return result.is_none() ? thread.raise(Exc::StopIteration) : raise_stop_iteration(thread, result);
    case OnReturn::Branch: {
        PoppedContinuation continuation{thread, frame};
        if (TRY(continuation.resume(thread, continuation, std::move(result))) == True)
            return_pc = reinterpret_cast<std::byte*>(continuation.detail & ~BranchBits);
        break;
    }
    case OnReturn::Continue:
        if (Continuation::of(frame).resume == resume_construction && result.is_none()) {
            thread.stack_top -= sizeof(Continuation);
            result = Owned::adopt(Continuation::of(frame).first);
        } else {
            PoppedContinuation continuation{thread, frame};
            result = TRY(continuation.resume(thread, continuation, std::move(result)));
        }
        [[fallthrough]];
    case OnReturn::Store:
    case OnReturn::NextItem:
        caller->registers()[receiver] = std::move(result);
        break;
    case OnReturn::Discard:
        result = Owned{};
        break;
    }
    caller->pc = return_pc;
    return Effect::transfer(*caller);
}

void prepare_to_run(Thread& thread) {
    divert_dispatch(thread);
    // Under a limit on address space a smaller stack will do. With none at all, every call raises RecursionError.
    for (size_t size = frame_stack_size; size > frame_stack_slack; size /= 16) {
        void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory != MAP_FAILED) {
            thread.stack_base = thread.stack_top = static_cast<std::byte*>(memory);
            thread.stack_limit = thread.stack_base + size - frame_stack_slack;
            return;
        }
    }
}

void finish_running(Thread& thread) {
    if (thread.stack_base)
        munmap(thread.stack_base, thread.stack_limit + frame_stack_slack - thread.stack_base);
    thread.stack_base = thread.stack_top = thread.stack_limit = nullptr;
}

}  // namespace pycore
