#include "vm/tracing.h"

#include <algorithm>

#include "pycore/exception.h"
#include "pycore/language_rules.h"
#include "pycore/native.h"
#include "pycore/threading.h"
#include "vm/running_instruction.h"

namespace pycore {
namespace {

thread_local constinit TraceEvent event_in_progress;

// The native function that each profiled frame is calling.
struct NativeCalls : std::unordered_map<const Frame*, Owned> {};

Result<Owned> notify(Thread& thread, Owned observer, FrameObject& frame, Str& event, Value argument) {
    thread.is_in_observer = true;
    TraceEvent outer = std::exchange(event_in_progress, {&event, frame.frame});
    Result<Owned> outcome = call(thread, observer, frame, event, argument);
    event_in_progress = outer;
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
    if (frame.offset() < 0)
        return {};  // It is part of a prologue that is not stored.
    const OpcodeTable& table = OpcodeTable::of(thread);
    const Opcode* form =
        instruction.form >= OpcodeTable::first_form ? table.entries[instruction.form].declaration : nullptr;
    return tell(thread, &Observer::on_instruction, frame, table.opcode_of(instruction.form), form);
}

// A trace function that raises is removed. One that returns something other than None has chosen the frame's.
Result<void> trace(Thread& thread, FrameObject& frame, Value function, Str& event, Value argument) {
    if (!thread.trace_function || !function || function.is_none())
        return {};
    const OpenScopes* open = language_rules(thread).open_scopes;
    if (open && frame.extra_locals)
        TRY(open->export_variables(thread, *frame.frame));
    Result<Owned> next = notify(thread, function, frame, event, argument);
    if (next.failed()) {
        thread.trace_function = Owned{};
        frame.trace_function = Owned{};
        return Raised{};
    }
    if (!next.value().is_none())
        frame.trace_function = std::move(next).take();
    return open ? open->import_variables(thread, *frame.frame) : Result<void>{};
}

Result<void> profile(Thread& thread, FrameObject& frame, Str& event, Value argument) {
    if (thread.profile_function && notify(thread, thread.profile_function, frame, event, argument).failed()) {
        thread.profile_function = Owned{};
        return Raised{};
    }
    return {};
}

// As profilers see it: a method is bound.
Owned native_callee(Thread& thread, Frame& frame) {
    RunningInstruction instruction{thread, frame};
    if (!instruction.is_written_call())
        return {};
    Sources sources = instruction.callee_and_arguments();
    if (const auto* method = sources.count > 0 ? sources[0].as_if<BoundMethod>() : nullptr)
        return method->function.has_kind(Kind::NativeFunction) ? method->function : Owned{};
    if (sources.count == 0 || !sources[0].is<NativeFunction>())
        return {};
    auto& function = sources[0].as<NativeFunction>();
    if (function.kind == Kind::NativeFunction)
        return function;
    bool has_self =
        function.kind == Kind::NativeMethod && sources.count > 1 && has_type(thread, sources[1], *function.owner);
    return has_self ? Owned{function.bound_to(thread, sources[1])} : Owned{};
}

Result<void> start_native_call(Thread& thread, FrameObject& object) {
    Owned callee = native_callee(thread, *object.frame);
    if (!callee)
        return {};
    TRY(profile(thread, object, thread.name<"c_call">(), callee));
    thread.state<NativeCalls>()[object.frame] = std::move(callee);
    return {};
}

Result<void> end_native_call(Thread& thread, FrameObject& object, Str& event) {
    auto call = thread.state<NativeCalls>().extract(object.frame);
    return call ? profile(thread, object, event, call.mapped()) : Result<void>{};
}

Result<void> trace_return(Thread& thread, Frame& frame, Value result) {
    FrameObject& object = FrameObject::of(thread, frame);
    TRY(tell(thread, &Observer::on_return, frame, result));
    TRY(trace(thread, object, object.trace_function, thread.name<"return">(), result));
    return profile(thread, object, thread.name<"return">(), result);
}

template <class Observe>
void observe_with_exception(Thread& thread, Observe observe) {
    Ref<Exception> exception = thread.take_exception();
    if (observe(*exception).ok())
        static_cast<void>(thread.restore(std::move(exception)));
}

// One stored instruction may run as several, and the first shares its offset with any prologue that is not stored.
bool starts_stored_instruction(const LinkedCode& linked, size_t index) {
    return index == 0 || index == linked.body_start + 1 ||
           linked.instructions[index - 1].offset != linked.instructions[index].offset;
}

// Gives false if the trace function made the frame jump.
Result<bool> observe_stored(Thread& thread, FrameObject& object, size_t index) {
    Frame& frame = *object.frame;
    LinkedCode& linked = *frame.code->linked;
    const LinkedInstruction& instruction = linked.instructions[index];
    // A frame that was not being traced is taken to have come from the instruction before.
    size_t previous = object.traced_index >= 0 ? object.traced_index : std::max<size_t>(index, 1) - 1;
    object.traced_index = static_cast<int>(index);
    int line = linked.line_of(*frame.code, index);
    bool starts_line = line >= 0 && (previous == linked.body_start || line != linked.line_of(*frame.code, previous));
    if (instruction.traits & StartsBody) {
        TRY(observe_call(thread, frame, index == linked.body_start ? monitoring::Start : monitoring::Resume));
    } else if (starts_line || (line >= 0 && index < previous)) {
        TRY(tell(thread, &Observer::on_line, frame));
        if (object.traces_lines)
            TRY(trace(thread, object, object.trace_function, thread.name<"line">(), None));
        if (starts_line && object.traced_index == static_cast<int>(index))
            TRY(monitoring::fire(thread, frame, monitoring::Line));
    }
    if (object.traced_index != static_cast<int>(index))
        return false;
    if (!starts_stored_instruction(linked, index))
        return true;
    TRY(tell_instruction(thread, frame, instruction));
    if (instruction.traits & StartsBody)
        return true;
    if (object.traces_opcodes)
        TRY(trace(thread, object, object.trace_function, thread.name<"opcode">(), None));
    TRY(monitoring::fire(thread, frame, monitoring::Instruction));
    return true;
}

void forget_position(Frame& frame) {
    if (frame.object)
        frame.object->traced_index = -1;
}

void set_observer(Thread& thread, Owned& observer, Value function) {
    start_watching(thread);
    observer = function.is_none() ? Value{} : function;
}

}  // namespace

void start_watching(Thread& thread) {
    // Frames have moved on since they were last watched.
    if (!is_watched(thread) && !thread.is_in_observer) {
        for (Frame* frame = thread.frame; frame; frame = frame->caller)
            forget_position(*frame);
    }
    divert_dispatch(thread);
}

Result<void> observe_instruction(Thread& thread, Frame& frame) {
    if (!is_traced(thread) && !monitoring::concerns(thread, frame)) {
        forget_position(frame);
        return {};
    }
    LinkedCode& linked = *frame.code->linked;
    size_t last = linked.index_at(frame.pc);
    if (last < linked.body_start)
        return starts_stored_instruction(linked, last) ? tell_instruction(thread, frame, linked.instructions[last])
                                                       : Result<void>{};
    size_t first = last;
    while (first > linked.body_start && linked.instructions[first - 1].position == linked.instructions[last].position)
        --first;

    FrameObject& object = FrameObject::of(thread, frame);
    if (thread.profile_function)
        TRY(end_native_call(thread, object, thread.name<"c_return">()));
    if (monitoring::is_active(thread) && !TRY(monitoring::finish_instruction(thread, frame, first)))
        return {};
    for (size_t index = first; index <= last;) {
        index = TRY(observe_stored(thread, object, index)) ? index + 1 : object.traced_index;
        last = linked.index_at(frame.pc);
    }
    if (linked.instructions[last].traits & Returns)
        return observe_return(thread, frame, RunningInstruction{thread, frame}.returned_value());
    if (thread.profile_function && (linked.instructions[last].traits & IsCall))
        TRY(start_native_call(thread, object));
    return monitoring::is_active(thread) ? monitoring::begin_instruction(thread, frame, last) : Result<void>{};
}

Result<void> observe_call(Thread& thread, Frame& frame, monitoring::Event event, Value thrown) {
    FrameObject& object = FrameObject::of(thread, frame);
    TRY(tell(thread, &Observer::on_call, frame));
    TRY(trace(thread, object, thread.trace_function, thread.name<"call">(), None));
    TRY(profile(thread, object, thread.name<"call">(), None));
    return thrown ? monitoring::fire(thread, frame, event, {thrown}) : monitoring::fire(thread, frame, event);
}

Result<void> observe_return(Thread& thread, Frame& frame, Value result) {
    Owned kept = result;
    TRY(trace_return(thread, frame, kept));
    return monitoring::is_active(thread) ? monitoring::on_return(thread, frame, kept) : Result<void>{};
}

Result<void> observe_exhaustion(Thread& thread, Frame& frame, Value iterator, Value result) {
    if (FrameObject& object = FrameObject::of(thread, frame); object.trace_function) {
        Type& stop = thread.type(Exc::StopIteration);
        Owned exception = TRY(result.is_none() ? call(thread, stop) : call(thread, stop, result));
        Ref<Tuple> details = Tuple::of(thread, {stop, exception, None});
        TRY(trace(thread, object, object.trace_function, thread.name<"exception">(), details));
    }
    return iterator.is<Generator>() ? monitoring::on_exhaustion(thread, frame, result) : Result<void>{};
}

void observe_exception(Thread& thread, Frame& frame) {
    observe_with_exception(thread, [&](Exception& exception) -> Result<void> {
        TRY(monitoring::fail_instruction(thread, frame));
        TRY(tell(thread, &Observer::on_exception, frame, exception));
        FrameObject& object = FrameObject::of(thread, frame);
        if (thread.profile_function)
            TRY(end_native_call(thread, object, thread.name<"c_exception">()));
        Ref<Tuple> details = Tuple::of(thread, {type_of(thread, exception), exception, exception.traceback.or_none()});
        TRY(trace(thread, object, object.trace_function, thread.name<"exception">(), details));
        return monitoring::fire(thread, frame, monitoring::Raise, {exception});
    });
}

void observe_reraising(Thread& thread, Frame& frame) {
    observe_with_exception(thread, [&](Exception& exception) {
        return monitoring::fire(thread, frame, monitoring::Reraise, {exception});
    });
}

void observe_catching(Thread& thread, Frame& frame) {
    observe_with_exception(thread, [&](Exception& exception) {
        return monitoring::fire(thread, frame, monitoring::Handled, {exception});
    });
}

void observe_unwinding(Thread& thread, Frame& frame) {
    observe_with_exception(thread, [&](Exception& exception) -> Result<void> {
        TRY(trace_return(thread, frame, None));
        return monitoring::on_unwind(thread, frame, exception);
    });
}

void add_observer(Thread& thread, Observer& observer) {
    for (Thread* each : threads_of(thread.interpreter))
        start_watching(*each);
    OpcodeTable::of(thread).observers.push_back(&observer);
}

void remove_observer(Thread& thread, Observer& observer) { std::erase(OpcodeTable::of(thread).observers, &observer); }

void set_trace_function(Thread& thread, Value function) { set_observer(thread, thread.trace_function, function); }
void set_profile_function(Thread& thread, Value function) {
    for (const Frame* frame = thread.frame; frame; frame = frame->caller)
        thread.state<NativeCalls>().extract(frame);
    set_observer(thread, thread.profile_function, function);
}

TraceEvent current_trace_event() { return event_in_progress; }

}  // namespace pycore
