// Replaces tail-call dispatch by a loop: `--plugin loop --set loop.method=switch|calls`.
#include "pycore/plugin.h"

#include "loops.h"

namespace pycore::dispatchers {
namespace {

constexpr Setting settings[] = {
    {"method", Setting::Type::Text, "switch",
     "`switch`: one function with a case for each opcode. `calls`: a call for each."},
    {"predict", Setting::Type::Switch, "on",
     "Under `switch`, go straight from a comparison to the jump that follows it."},
};

Result<void> install(Registry& registry) {
    std::string method = registry.text("method");
    if (method == "switch")
        use_switch_loop(registry.thread, registry.is_on("predict"));
    else if (method == "calls")
        use_call_loop(registry.thread);
    else
        return registry.thread.raise(Exc::ValueError, "loop.method must be switch or calls, not '{}'", method);
    return {};
}

}  // namespace

PYCORE_PLUGIN(.name = "loop", .summary = "Dispatches by a switch or by calls, in place of tail calls.",
              .settings = settings, .install = install)

}  // namespace pycore::dispatchers
