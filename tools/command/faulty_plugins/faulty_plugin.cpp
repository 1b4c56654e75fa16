// Built several times over, each with one fault, for the command's tests.
#include "pycore/plugin.h"

#if defined(NOT_A_PLUGIN)
extern "C" void dependency_function() {}
#elif defined(OTHER_ABI)
extern "C" const pycore::PluginInfo* pycore_plugin() {
    static const pycore::PluginInfo info{.abi = 9999};
    return &info;
}
#else
extern "C" void dependency_function();
PYCORE_PLUGIN(
        .name = "dependent", .install = [](pycore::Registry&) { return dependency_function(), pycore::Result<void>{}; })
#endif
