#include "pycore/overlay.h"

#include <algorithm>

#include "vm/opcode_table.h"

namespace pycore {
namespace {

struct Replacement {
    ir::Op op;
    std::optional<uint32_t> which;
    const Opcode* opcode;
};
struct Replacements : std::vector<Replacement> {};

uint32_t source_count(const Opcode& opcode) { return std::ranges::count(opcode.layout.kinds, OperandKind::Source); }

}  // namespace

ir::Instruction overlay_instruction(Thread& thread, const Opcode& opcode, Span span) {
    auto number = static_cast<uint32_t>(opcode_number(thread, opcode.name.view()));
    return {.op = ir::Op::Overlay, .a = number, .b = source_count(opcode), .span = span};
}

Result<void> replace_operation(Thread& thread, ir::Op op, std::optional<uint32_t> which, const Opcode& opcode) {
    ir::StackEffect effect = ir::stack_effect({.op = op, .a = which.value_or(0)}, false);
    if (effect.pushes != 1 || effect.pops != source_count(opcode) || opcode.layout.kinds[0] != OperandKind::Result)
        return thread.raise(Exc::SystemError, "{} cannot stand for {}: it must take {} sources and give a result",
                            opcode.name.view(), ir::name_of(op), effect.pops);
    thread.state<Replacements>().push_back({op, which, &opcode});
    return add_opcode(thread, opcode);
}

Result<void> apply_replacements(Thread& thread, ir::Unit& unit) {
    const Replacements& replacements = thread.state<Replacements>();
    if (replacements.empty())
        return {};
    TRY(thread.check_stack(" during compilation"));
    for (const auto& child : unit.children)
        TRY(apply_replacements(thread, *child));
    for (ir::Block& block : unit.blocks) {
        for (ir::Instruction& instruction : block.instructions) {
            auto latest = std::find_if(replacements.rbegin(), replacements.rend(), [&](const Replacement& each) {
                return each.op == instruction.op && each.which.value_or(instruction.a) == instruction.a;
            });
            if (latest != replacements.rend())
                instruction = overlay_instruction(thread, *latest->opcode, instruction.span);
        }
    }
    return {};
}

bool has_replaced_opcodes(Thread& thread) { return OpcodeTable::of(thread).has_replacements; }

}  // namespace pycore
