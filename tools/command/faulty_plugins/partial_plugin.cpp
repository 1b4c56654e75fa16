// Covers only programs that define no function or class, for the command's tests.
#include "pycore/exception.h"
#include "pycore/pipeline.h"
#include "pycore/plugin.h"

namespace pycore {
namespace {

Result<void> refuse_definitions(Thread& thread, ir::Unit& unit) {
    if (!unit.children.empty())
        return raise_unsupported(thread, "partial", "definitions");
    return {};
}

constexpr Pass pass{.name = "partial", .rewrite_unit = refuse_definitions};

}  // namespace

PYCORE_PLUGIN(.name = "partial", .install = [](Registry& registry) { return registry.add(pass); })

}  // namespace pycore
