// The JIT: compiles the paths that hot code takes, specialised to the values seen on them. docs/jit.md has the design.
#include "pycore/plugin.h"

#include <algorithm>

#include "jit.h"
#include "pycore/profiler.h"

namespace pycore::jit {
namespace {

using enum Setting::Type;

constexpr Setting settings[] = {
    {"inline-calls", Switch, "on", "Follow calls, constructors, properties and operators into their Python code."},
    {"inline-generators", Switch, "on", "Follow `for` into the generator that it resumes."},
    {"inline-builtins", Switch, "on", "Do the work of common built-in functions and iterators in line."},
    {"unboxed-floats", Switch, "on", "Keep floats in machine registers between instructions."},
    {"wide-ints", Switch, "on", "Keep ints of up to 128 bits in pairs of registers."},
    {"virtual-objects", Switch, "on", "Make no tuple, range or instance that does not escape."},
    {"deferred-counts", Switch, "on", "Take a reference count only when something could free the object."},
    {"shared-work", Switch, "on", "Leave out repeated loads, arithmetic and guards."},
    {"constant-globals", Switch, "on", "Treat the functions, classes, modules and numbers in globals as constants."},
    {"loop-versions", Switch, "on", "Carry types and unboxed numbers around loops."},
    {"threshold", Integer, "1000",
     "How often code runs, in quick succession, before it is compiled. 1 compiles at once."},
    {"bail-out", Integer, "0", "For testing: leave native code at every Nth guard or instruction."},
    {"memory", Integer, "64", "The most machine code to keep, in MiB."},
    {"dump", Text, "", "Write each trace to standard error: `ir`, `code` or `ir,code`."},
    {"perf-map", Text, "off", "`on` names traces for perf, in /tmp/perf-PID.map."},
};

uint32_t bounded(const Registry& registry, std::string_view setting, int64_t most) {
    return static_cast<uint32_t>(std::clamp<int64_t>(registry.integer(setting), 0, most));
}

constexpr Profiler profiler{
    .start = [](Thread&, const ProfileOptions&) { return Result<void>{}; },
    .finish = [](Thread& thread) -> Result<std::string> { return thread.state<Jit>().report(); },
};

Result<void> install(Registry& registry) {
    std::string dump = registry.text("dump");
    if (!dump.empty() && dump != "ir" && dump != "code" && dump != "ir,code")
        return registry.thread.raise(Exc::ValueError, "jit.dump must be ir, code or ir,code, not '{}'", dump);
    registry.offer(Tier::profiler_interface, &profiler);
    registry.thread.state<Jit>().start(registry.thread,
                                       {
                                           .threshold = bounded(registry, "threshold", 500000),
                                           .bail_out_period = bounded(registry, "bail-out", INT32_MAX),
                                           .memory_limit = size_t{bounded(registry, "memory", 1024)} << 20,
                                           .inlines_calls = registry.is_on("inline-calls"),
                                           .inlines_generators = registry.is_on("inline-generators"),
                                           .inlines_builtins = registry.is_on("inline-builtins"),
                                           .unboxes_floats = registry.is_on("unboxed-floats"),
                                           .widens_ints = registry.is_on("wide-ints"),
                                           .removes_objects = registry.is_on("virtual-objects"),
                                           .defers_counts = registry.is_on("deferred-counts"),
                                           .shares_work = registry.is_on("shared-work"),
                                           .folds_globals = registry.is_on("constant-globals"),
                                           .versions_loops = registry.is_on("loop-versions"),
                                           .dumps_ir = dump.starts_with("ir"),
                                           .dumps_code = dump.ends_with("code"),
                                           .writes_perf_map = registry.is_on("perf-map"),
                                       });
    return {};
}

}  // namespace

PYCORE_PLUGIN(.name = "jit", .summary = "Compiles hot code to machine code.", .settings = settings, .install = install)

}  // namespace pycore::jit
