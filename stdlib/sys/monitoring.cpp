// sys.monitoring
#include "pycore/monitoring.h"

#include <bit>

#include "parts.h"
#include "pycore/attributes.h"
#include "pycore/classes.h"

namespace pycore::sys {
namespace {

using namespace monitoring;

Result<void> check_tool(Thread& thread, int tool) {
    if (tool < 0 || tool >= tool_count)
        return thread.raise(Exc::ValueError, "invalid tool {} (must be between 0 and {})", tool, tool_count - 1);
    return {};
}

Result<void> check_in_use(Thread& thread, int tool) {
    if (!Tools::of(thread).names[tool])
        return thread.raise(Exc::ValueError, "tool {} is not in use", tool);
    return {};
}

Result<Code*> checked_code(Thread& thread, Value code) {
    if (!code.is<Code>())
        return thread.raise(Exc::TypeError, "code must be a code object");
    return &code.as<Code>();
}

Result<EventSet> without_native_ends(Thread& thread, EventSet events) {
    constexpr EventSet ends = bit(NativeReturn) | bit(NativeRaise);
    if ((events & ends) != 0 && (~events & (ends | bit(Call))) != 0)
        return thread.raise(Exc::ValueError, "cannot set C_RETURN or C_RAISE events independently");
    return events & ~ends;
}

Raised invalid_set(Thread& thread, const char* what, EventSet events) {
    char digits[16];
    std::snprintf(digits, sizeof digits, "%x", events);
    return thread.raise(Exc::ValueError, "invalid {} set 0x{}", what, digits);
}

Result<void> use_tool(Thread& thread, int tool, Value name) {
    TRY(check_tool(thread, tool));
    if (!name.is<Str>())
        return thread.raise(Exc::ValueError, "tool name must be a str");
    Ref<Str>& place = Tools::of(thread).names[tool];
    if (place)
        return thread.raise(Exc::ValueError, "tool {} is already in use", tool);
    place = name.as<Str>();
    return {};
}

Result<void> free_tool(Thread& thread, int tool) {
    TRY(check_tool(thread, tool));
    Tools::of(thread).names[tool] = nullptr;
    return {};
}

Result<Owned> get_tool(Thread& thread, int tool) {
    TRY(check_tool(thread, tool));
    return Tools::of(thread).names[tool].or_none();
}

Result<Owned> register_callback(Thread& thread, int tool, int event, Value callback) {
    TRY(check_tool(thread, tool));
    auto bits = static_cast<EventSet>(event);
    if (!std::has_single_bit(bits))
        return thread.raise(Exc::ValueError, "The callback can only be set for one event at a time");
    if (bits >> event_count != 0)
        return thread.raise(Exc::ValueError, "invalid event {}", event);
    TRY(audit(thread, "sys.monitoring.register_callback", {callback}));
    Owned& place = Tools::of(thread).callbacks[tool][std::countr_zero(bits)];
    return std::exchange(place, callback.is_none() ? Value{} : callback).or_none();
}

Result<EventSet> get_events(Thread& thread, int tool) {
    TRY(check_tool(thread, tool));
    return global_events(thread, tool);
}

Result<void> set_events(Thread& thread, int tool, int given) {
    TRY(check_tool(thread, tool));
    if (static_cast<EventSet>(given) >> event_count != 0)
        return invalid_set(thread, "event", given);
    EventSet events = TRY(without_native_ends(thread, given));
    TRY(check_in_use(thread, tool));
    set_global_events(thread, tool, events);
    return {};
}

Result<EventSet> get_code_events(Thread& thread, int tool, Value object) {
    const Code& code = *TRY(checked_code(thread, object));
    TRY(check_tool(thread, tool));
    return local_events(code, tool);
}

Result<void> set_code_events(Thread& thread, int tool, Value object, int given) {
    Code& code = *TRY(checked_code(thread, object));
    TRY(check_tool(thread, tool));
    EventSet events = TRY(without_native_ends(thread, given));
    if (events >> local_event_count != 0)
        return invalid_set(thread, "local event", events);
    TRY(check_in_use(thread, tool));
    return set_local_events(thread, code, tool, events);
}

Result<Ref<Dict>> all_events(Thread& thread) {
    Ref<Dict> tools_by_event = make<Dict>(thread);
    for (unsigned event = 0; event < event_count; ++event) {
        unsigned tools = 0;
        for (int tool = 0; tool < tool_count; ++tool)
            tools |= (global_events(thread, tool) >> event & 1) << tool;
        if (tools != 0)
            TRY(tools_by_event->set_name(thread, event_names[event], Value::small_int(tools)));
    }
    return tools_by_event;
}

constexpr MethodDef functions[] = {
    method<"use_tool_id(tool_id, name, /)", use_tool>("Claims a tool's number."),
    method<"free_tool_id(tool_id, /)", free_tool>("Gives up a tool's number."),
    method<"get_tool(tool_id, /)", get_tool>("Gives the name of the tool that has this number, or None."),
    method<"register_callback(tool_id, event, func, /)", register_callback>(
        "Sets a tool's callback for one event, and gives the one before."),
    method<"get_events(tool_id, /)", get_events>("Gives the events that a tool hears of in all code."),
    method<"set_events(tool_id, event_set, /)", set_events>("Sets the events that a tool hears of in all code."),
    method<"get_local_events(tool_id, code, /)", get_code_events>("Gives a tool's events in one code object."),
    method<"set_local_events(tool_id, code, event_set, /)", set_code_events>(
        "Sets a tool's events in one code object."),
    method<"restart_events()", restart_events>("Turns on again all events that callbacks have disabled."),
    method<"_all_events()", all_events>("Maps the name of each event that is on to the bits of its tools."),
};

constexpr Module::IntConstant tool_numbers[] = {
    {"DEBUGGER_ID", 0}, {"COVERAGE_ID", 1}, {"PROFILER_ID", profiler_tool}, {"OPTIMIZER_ID", 5}};

}  // namespace

Result<void> add_monitoring(Thread& thread, Module& sys) {
    Ref<Module> module = TRY(Module::create(thread, *Str::from(thread, "sys.monitoring")));
    TRY(add_functions(thread, *module, functions));
    Tools& tools = Tools::of(thread);
    for (auto [name, marker] : {std::pair{"DISABLE", &tools.disable}, {"MISSING", &tools.missing}}) {
        if (!*marker)
            *marker = TRY(call(thread, thread.type(Kind::Object)));
        TRY(module->add(thread, name, *marker));
    }
    Owned events = make_namespace(thread);
    for (unsigned event = 0; event < event_count; ++event)
        TRY(set_attr(thread, events, event_names[event], Value::small_int(1 << event)));
    TRY(set_attr(thread, events, "NO_EVENTS", Value::small_int(0)));
    TRY(module->add(thread, "events", events));
    TRY(module->add_ints(thread, tool_numbers));
    return sys.add(thread, "monitoring", module);
}

}  // namespace pycore::sys
