#include "vm/tracing.h"

#include "pycore/exception.h"
#include "pycore/threading.h"
#include "vm/linked_code.h"

namespace pycore {
namespace {

Result<Owned> notify(Thread& thread, Owned observer, FrameObject& frame, Str& event, Value argument) {
    thread.is_in_observer = true;
    Result<Owned> outcome = call(thread, observer, frame, event, argument);
    thread.is_in_observer = false;
    return outcome;
}

template <class Event, class... Details>
Result<void> tell(Thread& thread, Event event, Frame& frame, Details&&... details) {
    const std::vector<Observer*>& observers = OpcodeTable::of(thread).observers;
    Result<void> outcome;
    thread.is_in_observer = true;
    // By position, since an observer may remove itself.
    for (size_t position = observers.size(); position-- > 0 && outcome.ok();)
        outcome = (observers[position]->*event)(thread, frame, details...);
    thread.is_in_observer = false;
    return outcome;
}

Result<void> tell_instruction(Thread& thread, Frame& frame, const LinkedInstruction& instruction) {
    const OpcodeTable& table = OpcodeTable::of(thread);
    const Opcode* form =
        instruction.form >= OpcodeTable::first_form ? table.entries[instruction.form].declaration : nullptr;
    return tell(thread, &Observer::on_instruction, frame, table.opcode_of(instruction.form), form);
}

// A trace function that raises is removed. One that returns something other than None has chosen the frame's.
Result<void> trace(Thread& thread, FrameObject& frame, Value function, Str& event, Value argument) {
    if (!thread.trace_function || !function || function.is_none())
        return {};
    Result<Owned> next = notify(thread, function, frame, event, argument);
    if (next.failed()) {
        thread.trace_function = Owned{};
        frame.trace_function = Owned{};
        return Raised{};
    }
    if (!next.value().is_none())
        frame.trace_function = std::move(next).take();
    return {};
}

Result<void> profile(Thread& thread, FrameObject& frame, Str& event, Value argument) {
    if (thread.profile_function && notify(thread, thread.profile_function, frame, event, argument).failed()) {
        thread.profile_function = Owned{};
        return Raised{};
    }
    return {};
}

Value returned_value(Thread& thread, Frame& frame) {
    Machine machine{thread, &frame, frame.pc};
    const InstructionLayout& layout = OpcodeTable::of(thread).opcode_of(machine.header().opcode).layout;
    for (size_t which = 0; which < layout.count; ++which) {
        if (layout.kinds[which] == OperandKind::Source)
            return machine.register_at(layout.offsets[which]);
        if (layout.kinds[which] == OperandKind::Constant)
            return machine.operand<Value>(layout.offsets[which]);
    }
    return None;
}

template <class Observe>
void observe_with_exception(Thread& thread, Observe observe) {
    Ref<Exception> exception = thread.take_exception();
    if (observe(*exception).ok())
        static_cast<void>(thread.restore(std::move(exception)));
}

void set_observer(Thread& thread, Owned& observer, Value function) {
    observer = function.is_none() ? Value{} : function;
    divert_dispatch(thread);
}

}  // namespace

Result<void> observe_instruction(Thread& thread, Frame& frame) {
    LinkedCode& linked = *frame.code->linked;
    size_t last = linked.index_at(frame.pc);
    if (last < linked.body_start)
        return tell_instruction(thread, frame, linked.instructions[last]);
    size_t first = last;
    while (first > linked.body_start && linked.instructions[first - 1].position == linked.instructions[last].position)
        --first;

    FrameObject& object = FrameObject::of(thread, frame);
    for (size_t index = first; index <= last; ++index) {
        // A frame that was not being traced is taken to have come from the instruction before.
        size_t previous = object.traced_index >= 0 ? object.traced_index : std::max<size_t>(index, 1) - 1;
        object.traced_index = static_cast<int>(index);
        bool is_stored = index == 0 || linked.instructions[index - 1].offset != linked.instructions[index].offset;
        if (linked.instructions[index].traits & StartsBody) {
            TRY(observe_call(thread, frame));
            if (is_stored)
                TRY(tell_instruction(thread, frame, linked.instructions[index]));
            continue;
        }
        int line = linked.line_of(*frame.code, index);
        bool starts_line =
            previous == linked.body_start || index < previous || line != linked.line_of(*frame.code, previous);
        if (line >= 0 && starts_line)
            TRY(tell(thread, &Observer::on_line, frame));
        if (line >= 0 && starts_line && object.traces_lines)
            TRY(trace(thread, object, object.trace_function, thread.name<"line">(), None));
        if (is_stored)
            TRY(tell_instruction(thread, frame, linked.instructions[index]));
        if (is_stored && object.traces_opcodes)
            TRY(trace(thread, object, object.trace_function, thread.name<"opcode">(), None));
    }
    if (linked.instructions[last].traits & Returns)
        return observe_return(thread, frame, returned_value(thread, frame));
    return {};
}

Result<void> observe_call(Thread& thread, Frame& frame) {
    FrameObject& object = FrameObject::of(thread, frame);
    TRY(tell(thread, &Observer::on_call, frame));
    TRY(trace(thread, object, thread.trace_function, thread.name<"call">(), None));
    return profile(thread, object, thread.name<"call">(), None);
}

Result<void> observe_return(Thread& thread, Frame& frame, Value result) {
    FrameObject& object = FrameObject::of(thread, frame);
    Owned kept = result;
    TRY(tell(thread, &Observer::on_return, frame, kept));
    TRY(trace(thread, object, object.trace_function, thread.name<"return">(), kept));
    return profile(thread, object, thread.name<"return">(), kept);
}

void observe_exception(Thread& thread, Frame& frame) {
    observe_with_exception(thread, [&](Exception& exception) -> Result<void> {
        TRY(tell(thread, &Observer::on_exception, frame, exception));
        FrameObject& object = FrameObject::of(thread, frame);
        Ref<Tuple> details = Tuple::of(thread, {type_of(thread, exception), exception, exception.traceback.or_none()});
        return trace(thread, object, object.trace_function, thread.name<"exception">(), details);
    });
}

void observe_unwinding(Thread& thread, Frame& frame) {
    observe_with_exception(thread, [&](Exception&) { return observe_return(thread, frame, None); });
}

void add_observer(Thread& thread, Observer& observer) {
    OpcodeTable::of(thread).observers.push_back(&observer);
    for (Thread* each : threads_of(thread.interpreter))
        divert_dispatch(*each);
}

void remove_observer(Thread& thread, Observer& observer) { std::erase(OpcodeTable::of(thread).observers, &observer); }

void set_trace_function(Thread& thread, Value function) { set_observer(thread, thread.trace_function, function); }
void set_profile_function(Thread& thread, Value function) { set_observer(thread, thread.profile_function, function); }

}  // namespace pycore
