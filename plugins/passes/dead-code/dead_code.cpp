// Removes what cannot run or has no effect, but for one instruction of each line that a tracer would see.
#include <algorithm>

#include "pycore/ir_edit.h"
#include "pycore/pipeline.h"
#include "pycore/plugin.h"

namespace pycore {
namespace {

using ir::Block;
using ir::Instruction;
using ir::Op;

void blank_discarded_values(Block& block) {
    for (size_t at = 1; at < block.instructions.size(); ++at) {
        Instruction& push = block.instructions[at - 1];
        Instruction& pop = block.instructions[at];
        if (pop.op == Op::Pop && (push.op == Op::LoadConst || push.op == Op::Copy)) {
            push = {.span = push.span};
            pop = {.span = pop.span};
        }
    }
}

void drop_nops(Block& block, const Block* below) {
    std::vector<Instruction>& instructions = block.instructions;
    size_t kept = std::ranges::find(instructions, Op::Nop, &Instruction::op) - instructions.begin();
    for (size_t at = kept; at < instructions.size(); ++at) {
        int32_t line = instructions[at].span.line;
        bool is_last = at + 1 == instructions.size();
        const Instruction* next = !is_last ? &instructions[at + 1] : below ? &below->instructions.front() : nullptr;
        const Instruction* previous = kept > 0 ? &instructions[kept - 1] : nullptr;
        bool line_is_shown = (next && next->span.line == line) ||
                             (previous && previous->span.line == line && previous->op != Op::Resume);
        if (instructions[at].op != Op::Nop || (line >= 0 && !line_is_shown))
            std::swap(instructions[kept++], instructions[at]);
    }
    instructions.resize(kept);
}

void drop_unused_children(ir::Unit& unit) {
    if (unit.children.empty())
        return;
    constexpr uint32_t unused = ~uint32_t{0};
    std::vector<uint32_t> numbers(unit.children.size(), unused);
    std::vector<std::unique_ptr<ir::Unit>> used;
    for (Block& block : unit.blocks) {
        for (Instruction& instruction : block.instructions) {
            if (instruction.op != Op::MakeFunction)
                continue;
            if (numbers[instruction.b] == unused) {
                numbers[instruction.b] = static_cast<uint32_t>(used.size());
                used.push_back(std::move(unit.children[instruction.b]));
            }
            instruction.b = numbers[instruction.b];
        }
    }
    unit.children = std::move(used);
}

Result<void> remove_dead_code(Thread&, ir::Unit& unit) {
    ir::tidy_blocks(unit);
    for (size_t id = 0; id < unit.blocks.size(); ++id) {
        blank_discarded_values(unit.blocks[id]);
        drop_nops(unit.blocks[id], id + 1 < unit.blocks.size() ? &unit.blocks[id + 1] : nullptr);
    }
    ir::tidy_blocks(unit);
    drop_unused_children(unit);
    return {};
}

constexpr Pass pass{.name = "dead-code", .rewrite_unit = remove_dead_code};

}  // namespace
}  // namespace pycore

PYCORE_PLUGIN(
        .name = "dead-code", .summary = "Removes instructions that cannot run or have no effect.",
        .install = [](pycore::Registry& registry) { return registry.add(pycore::pass); })
