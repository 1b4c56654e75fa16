#include "vm/monitors.h"

#include <algorithm>

#include "pycore/exception.h"
#include "pycore/threading.h"
#include "vm/linked_code.h"
#include "vm/running_instruction.h"
#include "vm/tracing.h"

namespace pycore::monitoring {
namespace {

template <size_t Count>
EventSet events_of(const ToolsByEvent<Count>& tools, int tool) {
    EventSet events = 0;
    for (size_t event = 0; event < Count; ++event)
        events |= EventSet{(tools[event] >> tool & 1) != 0} << event;
    return events;
}

// Gives whether any tool has any event now.
template <size_t Count>
bool assign(ToolsByEvent<Count>& tools, int tool, EventSet events) {
    for (size_t event = 0; event < Count; ++event)
        tools[event] = static_cast<uint8_t>((tools[event] & ~(1U << tool)) | (events >> event & 1) << tool);
    return tools != ToolsByEvent<Count>{};
}

CodeMonitors& monitors_of(LinkedCode& linked) {
    if (!linked.monitors)
        linked.monitors = std::make_shared<CodeMonitors>();
    return *linked.monitors;
}

template <class Change>
void change_events(Thread& thread, Change change) {
    auto& monitors = thread.state<Monitors>();
    bool was_active = monitors.is_active();
    for (Thread* each : threads_of(thread.interpreter))
        start_watching(*each);
    change(monitors);
    if (was_active != monitors.is_active())
        std::exchange(monitors.unfinished, {}).clear();
}

unsigned listeners(Monitors& monitors, const Code& code, size_t index, Event event) {
    event = event >= NativeReturn ? Call : event;
    unsigned tools = monitors.tools[event];
    CodeMonitors* local = code.linked->monitors.get();
    if (!local || event >= local_event_count)
        return tools;
    if (std::exchange(local->restarts, monitors.restarts) != monitors.restarts)
        local->disabled.clear();
    return (tools | local->tools[event]) & ~(local->disabled.empty() ? 0U : local->disabled[index][event]);
}

void disable(Monitors& monitors, LinkedCode& linked, size_t index, Event event, int tool) {
    CodeMonitors& local = monitors_of(linked);
    if (std::exchange(local.restarts, monitors.restarts) != monitors.restarts)
        local.disabled.clear();
    local.disabled.resize(linked.instructions.size());
    local.disabled[index][event] |= 1U << tool;
}

Value offset_of(const Frame& frame, size_t index) {
    return Value::small_int(frame.code->linked->instructions[index].offset);
}

Result<void> fire_at(Thread& thread, Frame& frame, size_t index, Event event, std::initializer_list<Value> details) {
    auto& monitors = thread.state<Monitors>();
    Code& code = *frame.code;
    unsigned tools = listeners(monitors, code, index, event);
    if (tools == 0)
        return {};
    Owned arguments[4] = {code, event == Line ? Value::small_int(code.linked->line_of(code, index))
                                              : offset_of(frame, index)};
    std::ranges::copy(details, arguments + 2);
    for (int tool = tool_count; tool-- > 0;) {
        Owned callback = tools >> tool & 1 ? monitors.callbacks[tool][event] : Owned{};
        if (!callback)
            continue;
        thread.is_in_observer = true;
        Result<Owned> answer = call_with(thread, callback, borrow(arguments, 2 + details.size()));
        thread.is_in_observer = false;
        if (TRY(std::move(answer)) != monitors.disable)
            continue;
        if (event >= local_event_count) {
            monitors.callbacks[tool][event] = Owned{};
            return thread.raise(Exc::ValueError, "Cannot disable {} events. Callback removed.", event_names[event]);
        }
        disable(monitors, *code.linked, index, event, tool);
    }
    return {};
}

// While the tools hear how an instruction ended, the frame is still at it.
Result<void> fire_behind(Thread& thread, Frame& frame, size_t index, Event event,
                         std::initializer_list<Value> details) {
    const LinkedCode& linked = *frame.code->linked;
    std::byte* next = std::exchange(frame.pc, linked.start() + linked.instructions[index].position);
    TRY(fire_at(thread, frame, index, event, details));
    frame.pc = next;
    return {};
}

size_t index_of(const Frame& frame) { return frame.code->linked->index_at(frame.pc); }

// The record of the loop that is waiting for this frame to give it an item, if there is one.
Unfinished* waiting_loop(Thread& thread, const Frame& frame) {
    if (!frame.caller || !RunningInstruction{thread, *frame.caller}.is_loop())
        return nullptr;
    auto& unfinished = thread.state<Monitors>().unfinished;
    auto found = unfinished.find(frame.caller);
    return found == unfinished.end() ? nullptr : &found->second;
}

}  // namespace

Tools& Tools::of(Thread& thread) { return thread.state<Monitors>(); }

EventSet global_events(Thread& thread, int tool) { return events_of(thread.state<Monitors>().tools, tool); }

void set_global_events(Thread& thread, int tool, EventSet events) {
    change_events(thread,
                  [&](Monitors& monitors) { monitors.has_global_events = assign(monitors.tools, tool, events); });
}

EventSet local_events(const Code& code, int tool) {
    return code.linked && code.linked->monitors ? events_of(code.linked->monitors->tools, tool) : 0;
}

Result<void> set_local_events(Thread& thread, Code& code, int tool, EventSet events) {
    TRY(code.link(thread));
    change_events(thread, [&](Monitors& monitors) {
        CodeMonitors& local = monitors_of(*code.linked);
        // An event that is asked for anew comes everywhere again.
        EventSet added = events & ~events_of(local.tools, tool) & ~events_of(monitors.tools, tool);
        for (auto& disabled : local.disabled)
            assign(disabled, tool, events_of(disabled, tool) & ~added);
        local.local_use = assign(local.tools, tool, events) ? monitors.local_use : nullptr;
    });
    return {};
}

void restart_events(Thread& thread) { ++thread.state<Monitors>().restarts; }

bool concerns(Thread& thread, const Frame& frame) {
    const auto& monitors = thread.state<Monitors>();
    const CodeMonitors* local = frame.code->linked->monitors.get();
    return monitors.has_global_events || (local && local->local_use) || monitors.unfinished.contains(&frame);
}

Result<void> fire(Thread& thread, Frame& frame, Event event, std::initializer_list<Value> details) {
    return is_active(thread) ? fire_at(thread, frame, current_index(frame), event, details) : Result<void>{};
}

Result<void> begin_instruction(Thread& thread, Frame& frame, size_t index) {
    RunningInstruction instruction{thread, frame};
    if (instruction.has(OperandKind::Target)) {
        auto& monitors = thread.state<Monitors>();
        Event event = instruction.opcode.traits & EndsFlow ? Jump : Branch;
        if (instruction.is_loop() || listeners(monitors, *frame.code, index, event) != 0)
            monitors.unfinished[&frame] = {.event = event, .index = index};
    } else if (instruction.is_written_call() && !instruction.is_spread_call()) {
        Sources sources = instruction.callee_and_arguments();
        if (sources.count > 0)
            return begin_call(thread, frame, sources[0], sources.count > 1 ? sources[1] : Value{});
    } else if (instruction.opcode.name.view().starts_with("LOAD_SUPER_")) {
        bool is_explicit = instruction.immediate() != 0;
        return begin_call(thread, frame, instruction.source(0), is_explicit ? instruction.source(1) : Value{});
    }
    return {};
}

Result<void> begin_call(Thread& thread, Frame& frame, Value callee, Value first_argument) {
    auto& monitors = thread.state<Monitors>();
    size_t index = index_of(frame);
    if (listeners(monitors, *frame.code, index, Call) == 0)
        return {};
    Unfinished call{.index = index, .callee = callee, .first_argument = first_argument};
    if (!first_argument)
        call.first_argument = monitors.missing.or_none();
    TRY(fire_at(thread, frame, index, Call, {call.callee, call.first_argument}));
    if (const auto* method = call.callee.as_if<BoundMethod>()) {
        call.first_argument = method->self;
        call.callee = method->function;
    }
    if (!call.callee.is<Function>() && monitors.is_active())
        monitors.unfinished[&frame] = std::move(call);
    return {};
}

Result<bool> finish_instruction(Thread& thread, Frame& frame, size_t next) {
    auto& unfinished = thread.state<Monitors>().unfinished;
    auto node = unfinished.extract(&frame);
    if (!node)
        return true;
    Unfinished& last = node.mapped();
    if (Owned result = std::move(last.generator_result)) {
        unfinished.insert(std::move(node));
        TRY(on_exhaustion(thread, frame, result));
        return false;
    }
    if (last.stop)
        TRY(fire_behind(thread, frame, last.index, Raise, {last.stop}));
    if (last.event == Call)
        TRY(fire_behind(thread, frame, last.index, NativeReturn, {last.callee, last.first_argument}));
    else
        TRY(fire_at(thread, frame, last.index, last.event, {offset_of(frame, next)}));
    return true;
}

Result<void> fail_instruction(Thread& thread, Frame& frame) {
    auto node = thread.state<Monitors>().unfinished.extract(&frame);
    if (!node || node.mapped().event != Call)
        return {};
    const Unfinished& call = node.mapped();
    return fire_at(thread, frame, call.index, NativeRaise, {call.callee, call.first_argument});
}

Result<void> on_return(Thread& thread, Frame& frame, Value result) {
    bool is_final = RunningInstruction{thread, frame}.opcode.traits & EndsFlow;
    TRY(fire(thread, frame, is_final ? Return : Yield, {result}));
    if (is_final && frame.on_return == OnReturn::EndIteration) {
        if (Unfinished* loop = waiting_loop(thread, frame))
            loop->generator_result = result;
    }
    return {};
}

Result<void> on_unwind(Thread& thread, Frame& frame, Exception& exception) {
    TRY(fire(thread, frame, Unwind, {exception}));
    if (!frame.in_generator && exception_matches(thread, exception, thread.type(Exc::StopIteration))) {
        if (Unfinished* loop = waiting_loop(thread, frame))
            loop->stop = exception;
    }
    return {};
}

Result<void> on_exhaustion(Thread& thread, Frame& frame, Value result) {
    if (listeners(thread.state<Monitors>(), *frame.code, index_of(frame), StopIteration) == 0)
        return {};
    return fire(thread, frame, StopIteration, {TRY(call(thread, thread.type(Exc::StopIteration), result))});
}

}  // namespace pycore::monitoring
