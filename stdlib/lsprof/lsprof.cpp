// The profiler behind cProfile: counts and times calls, as a tool of sys.monitoring.
#include <map>
#include <unordered_map>

#include "pycore/api.h"
#include "pycore/attributes.h"
#include "pycore/clock.h"
#include "pycore/exception.h"
#include "pycore/monitoring.h"
#include "pycore/records.h"

namespace pycore {
namespace {

constexpr const char* entry_fields[] = {"code", "callcount", "reccallcount", "totaltime", "inlinetime", "calls"};
constexpr RecordSpec entry_record{"_lsprof.profiler_entry", "The calls of one function.", entry_fields};
constexpr RecordSpec subentry_record{"_lsprof.profiler_subentry", "The calls of one function by another.",
                                     std::span{entry_fields}.first(5)};

struct Tally {
    void finish_call(double elapsed, double own) {
        if (--depth == 0)
            total_time += elapsed;
        else
            ++recursive_calls;
        own_time += own;
        ++calls;
    }

    // In the timer's ticks.
    double total_time = 0;
    double own_time = 0;
    int64_t calls = 0;
    int64_t recursive_calls = 0;
    int64_t depth = 0;
};

struct Entry {
    Owned label;  // A code object, or the description of a native function.
    Tally tally;
    std::map<size_t, Tally> callees;  // By position among the entries.
};

struct ActiveCall {
    size_t entry;
    int64_t start;
    bool is_subcall;
    double time_in_callees = 0;
};

struct Profiler : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(timer); }

    Owned timer;  // Empty for the system's clock.
    double time_unit = 0;
    bool counts_subcalls = false;
    bool counts_natives = false;
    bool is_enabled = false;
    bool is_in_timer = false;
    std::vector<Entry> entries;
    std::unordered_map<const void*, size_t> positions;  // By code object or native definition.
    std::vector<ActiveCall> stack;
};

Result<int64_t> call_timer(Thread& thread, Value timer, bool gives_ticks) {
    Owned time = TRY(call(thread, timer));
    if (gives_ticks)
        return convert<int64_t>(thread, time, {});
    return timeout_nanoseconds(thread, time);
}

// A program's timer may do anything to the profiler, so this comes before any look at its tables.
int64_t read_timer(Thread& thread, Profiler& self) {
    Owned timer = self.timer;
    if (!timer)
        return read_clock(CLOCK_MONOTONIC);
    self.is_in_timer = true;
    Result<int64_t> time = call_timer(thread, timer, self.time_unit > 0);
    self.is_in_timer = false;
    if (time.ok())
        return time.value();
    report_unraisable(thread, timer);
    return 0;
}

Result<Ref<Str>> describe_native(Thread& thread, NativeFunction& function) {
    std::string_view name = function.def->name();
    if (function.self) {
        Ref<Str> key = TRY(get_attr(thread, function, "__name__")).as<Str>();
        for (Value base : *type_of(thread, function.self).mro) {
            if (Owned method = TRY(find_item(thread, *base.as<Type>().dict, key)))
                return repr(thread, method);
        }
    }
    if (function.module_name && function.module_name.is<Str>())
        return format_str(thread, "<built-in method {}.{}>", StrOf{function.module_name}, name);
    return format_str(thread, "<built-in method {}>", name);
}

Result<void> enter_call(Thread& thread, Profiler& self, const void* key, Value callee) {
    int64_t now = read_timer(thread, self);
    if (!self.positions.contains(key)) {
        Owned label =
            callee.is<Code>() ? Owned{callee} : Owned{TRY(describe_native(thread, callee.as<NativeFunction>()))};
        if (self.positions.emplace(key, self.entries.size()).second)
            self.entries.push_back({.label = std::move(label)});
    }
    size_t position = self.positions[key];
    ++self.entries[position].tally.depth;
    bool is_subcall = self.counts_subcalls && !self.stack.empty();
    if (is_subcall)
        ++self.entries[self.stack.back().entry].callees[position].depth;
    self.stack.push_back({position, now, is_subcall});
    return {};
}

void leave_call(Thread& thread, Profiler& self) {
    if (self.stack.empty())
        return;
    int64_t now = read_timer(thread, self);
    if (self.stack.empty())
        return;
    ActiveCall ended = self.stack.back();
    self.stack.pop_back();
    auto elapsed = static_cast<double>(static_cast<__int128>(now) - ended.start);
    double own = elapsed - ended.time_in_callees;
    self.entries[ended.entry].tally.finish_call(elapsed, own);
    if (!self.stack.empty())
        self.stack.back().time_in_callees += elapsed;
    if (ended.is_subcall)
        self.entries[self.stack.back().entry].callees[ended.entry].finish_call(elapsed, own);
}

// The function that a call runs, as profiles name it: a method is bound. Null if it is not native.
Ref<NativeFunction> native_callee(Thread& thread, const Profiler& self, Values details) {
    auto* function = self.counts_natives && details.size() == 4 ? details[2].as_if<NativeFunction>() : nullptr;
    if (function && function->kind == Kind::NativeFunction)
        return *function;
    bool has_self = function && function->kind == Kind::NativeMethod &&
                    has_type(thread, details[3], *function->owner) &&
                    details[3] != monitoring::Tools::of(thread).missing;
    return has_self ? function->bound_to(thread, details[3]) : nullptr;
}

Result<void> on_start(Thread& thread, Profiler& self, Code& code, Args) {
    return enter_call(thread, self, &code, code);
}
void on_end(Thread& thread, Profiler& self, Args) { leave_call(thread, self); }

Result<void> on_native_start(Thread& thread, Profiler& self, Args details) {
    Ref<NativeFunction> callee = native_callee(thread, self, details.positional());
    return callee ? enter_call(thread, self, callee->def, callee) : Result<void>{};
}

void on_native_end(Thread& thread, Profiler& self, Args details) {
    if (native_callee(thread, self, details.positional()))
        leave_call(thread, self);
}

constexpr MethodDef start_callback = method<"on_start(self, code, /, *details)", on_start>("Records a call.");
constexpr MethodDef end_callback = method<"on_end(self, /, *details)", on_end>("Records a return.");
constexpr MethodDef native_start_callback =
    method<"on_native_start(self, /, *details)", on_native_start>("Records a native call.");
constexpr MethodDef native_end_callback =
    method<"on_native_end(self, /, *details)", on_native_end>("Records a native return.");

constexpr std::pair<monitoring::Event, const MethodDef*> callbacks[] = {
    {monitoring::Start, &start_callback},
    {monitoring::Resume, &start_callback},
    {monitoring::Throw, &start_callback},
    {monitoring::Return, &end_callback},
    {monitoring::Yield, &end_callback},
    {monitoring::Unwind, &end_callback},
    {monitoring::Call, &native_start_callback},
    {monitoring::NativeReturn, &native_end_callback},
    {monitoring::NativeRaise, &native_end_callback},
};

void set_enabled(Thread& thread, Profiler& self, bool is_enabled) {
    monitoring::Tools& tools = monitoring::Tools::of(thread);
    monitoring::EventSet events = 0;
    self.is_enabled = is_enabled;
    tools.names[monitoring::profiler_tool] = is_enabled ? Str::from(thread, "cProfile") : nullptr;
    for (auto [event, callback] : callbacks) {
        tools.callbacks[monitoring::profiler_tool][event] =
            is_enabled ? NativeFunction::create(thread, *callback, self) : nullptr;
        events |= is_enabled && event < monitoring::NativeReturn ? bit(event) : 0;
    }
    monitoring::set_global_events(thread, monitoring::profiler_tool, events);
}

Ref<Profiler> profiler_new(Thread& thread, Type& type, Args) { return make_as<Profiler>(thread, type); }

void profiler_init(Thread&, Profiler& self, Value timer, double time_unit, bool subcalls, bool natives) {
    self.time_unit = time_unit;
    self.counts_subcalls = subcalls;
    self.counts_natives = natives;
    self.timer = timer;
}

Result<void> profiler_enable(Thread& thread, Profiler& self, std::optional<bool> subcalls,
                             std::optional<bool> natives) {
    self.counts_subcalls = subcalls.value_or(self.counts_subcalls);
    self.counts_natives = natives.value_or(self.counts_natives);
    if (monitoring::Tools::of(thread).names[monitoring::profiler_tool])
        return thread.raise(Exc::ValueError, "Another profiling tool is already active");
    set_enabled(thread, self, true);
    return {};
}

Result<void> profiler_disable(Thread& thread, Profiler& self) {
    if (self.is_in_timer)
        return thread.raise(Exc::RuntimeError, "cannot disable profiler in external timer");
    if (self.is_enabled)
        set_enabled(thread, self, false);
    for (size_t left = self.stack.size(); left > 0; --left)
        leave_call(thread, self);
    return {};
}

Result<void> profiler_clear(Thread& thread, Profiler& self) {
    if (self.is_in_timer)
        return thread.raise(Exc::RuntimeError, "cannot clear profiler in external timer");
    self.stack.clear();
    self.positions.clear();
    std::vector<Entry> released = std::exchange(self.entries, {});
    return {};
}

Result<Ref<List>> profiler_stats(Thread& thread, Profiler& self) {
    double unit = self.timer && self.time_unit != 0 ? self.time_unit : to_seconds(1);
    Ref<List> stats = make<List>(thread);
    for (const Entry& entry : self.entries) {
        if (entry.tally.calls == 0)
            continue;
        Ref<List> callees = entry.callees.empty() ? Ref<List>{} : make<List>(thread);
        for (const auto& [position, tally] : entry.callees)
            TRY(callees->append(thread, TRY(record<subentry_record>(thread, self.entries[position].label, tally.calls,
                                                                    tally.recursive_calls, tally.total_time * unit,
                                                                    tally.own_time * unit))));
        const Tally& tally = entry.tally;
        TRY(stats->append(thread, TRY(record<entry_record>(thread, entry.label, tally.calls, tally.recursive_calls,
                                                           tally.total_time * unit, tally.own_time * unit, callees))));
    }
    return stats;
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", profiler_new>("Makes a profiler."),
    method<"__init__(self, /, timer=<unset>, timeunit=0.0, subcalls=True, builtins=True)", profiler_init>(
        "Sets the timer, and what is counted."),
    method<"enable(self, /, subcalls=<unset>, builtins=<unset>)", profiler_enable>("Starts recording calls."),
    method<"disable(self, /)", profiler_disable>("Stops recording calls."),
    method<"clear(self, /)", profiler_clear>("Forgets what was recorded."),
    method<"getstats(self, /)", profiler_stats>("Gives a profiler_entry for each function that was called."),
};

constinit const TypeSpec Profiler::spec{.name = "_lsprof.Profiler",
                                        .doc = "Counts and times calls.",
                                        .layout = &layout_of<Profiler>,
                                        .flags = Subclassable,
                                        .methods = methods};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add_type(thread, thread.type<Profiler>()));
    TRY(module.add_type(thread, *TRY(record_type<entry_record>(thread))));
    return module.add_type(thread, *TRY(record_type<subentry_record>(thread)));
}

constexpr ModuleSpec lsprof_module{.name = "_lsprof", .doc = "The profiler behind cProfile.", .initialize = initialize};

}  // namespace

PYCORE_MODULE(lsprof_module)

}  // namespace pycore
