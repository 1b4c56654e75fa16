// A pass that removes statements such as `debug("step", n)`, arguments and all.
#include <pycore/ir_edit.h>
#include <pycore/pipeline.h>
#include <pycore/plugin.h>

using namespace pycore;
using ir::Op;

// Where the statement ends whose callee is pushed at `start`, or 0 if it is anything but a straight call.
static size_t end_of_call(const std::vector<ir::Instruction>& code, size_t start) {
    uint32_t above = 0;  // How many values lie above the callee.
    for (size_t at = start + 1; at + 1 < code.size() && !ir::is_jump(code[at].op); ++at) {
        ir::StackEffect effect = ir::stack_effect(code[at], false);
        if (effect.pops > above)
            return code[at].op == Op::Call && code[at].a == above && code[at + 1].op == Op::Pop ? at + 2 : 0;
        above += effect.pushes - effect.pops;
    }
    return 0;
}

static Result<void> remove_calls(Thread&, ir::Unit& unit) {
    for (ir::Block& block : unit.blocks) {
        std::vector<ir::Instruction>& code = block.instructions;
        for (size_t start = 0; start < code.size(); ++start) {
            if (code[start].op != Op::LoadGlobal || !code[start].value.as<Str>().equals("debug"))
                continue;
            // A Nop keeps the line's event. The dead-code pass removes those that are not needed.
            for (size_t at = start, end = end_of_call(code, start); at < end; ++at)
                code[at] = {.op = Op::Nop, .span = code[at].span};
        }
    }
    return {};
}

constexpr Pass pass{.name = "no-debug", .rewrite_unit = remove_calls};
PYCORE_PLUGIN(
        .name = "no-debug", .summary = "Removes calls of debug().",
        .install = [](Registry& registry) { return registry.add(pass); })
