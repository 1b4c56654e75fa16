// Shortens chains of jumps. A jump that is skipped must not be the only instruction of its line.
#include <algorithm>

#include "pycore/control_style.h"
#include "pycore/ir_edit.h"
#include "pycore/pipeline.h"
#include "pycore/plugin.h"

namespace pycore {
namespace {

using ir::Block;
using ir::BlockId;
using ir::Instruction;
using ir::Op;

constexpr int max_hops = 16;  // Also ends the walk round a loop of jumps.
constexpr size_t max_copied_exit = 4;

bool adds_no_line(const Instruction& skipped, const Instruction& before) {
    return skipped.span.line < 0 || skipped.span.line == before.span.line;
}

// The jump that a block comes to with no effect on the way, or null.
const Instruction* leading_jump(const Block& block, const Instruction& before) {
    for (const Instruction& instruction : block.instructions) {
        if (!adds_no_line(instruction, before))
            break;
        if (instruction.op != Op::Nop)
            return instruction.op == Op::Jump ? &instruction : nullptr;
    }
    return nullptr;
}

void thread_jump(const ir::Unit& unit, BlockId from, Instruction& jump, bool is_textbook) {
    for (int hop = 0; hop < max_hops && jump.target > from; ++hop) {
        const Block& target = unit.blocks[jump.target];
        const Instruction* next = leading_jump(target, jump);
        if (!next)
            return;
        // A loop is closed by a plain jump, which emitters look for, and which may raise to its own block's handler.
        bool may_close_loop = jump.op == Op::Jump || (is_textbook && jump.op != Op::ForIter);
        if (next->target <= jump.target && (!may_close_loop || target.handler != unit.blocks[from].handler))
            return;
        jump.target = next->target;
    }
}

Op opposite(Op op) {
    switch (op) {
    case Op::JumpIfFalse:
        return Op::JumpIfTrue;
    case Op::JumpIfTrue:
        return Op::JumpIfFalse;
    case Op::JumpIfNone:
        return Op::JumpIfNotNone;
    case Op::JumpIfNotNone:
        return Op::JumpIfNone;
    default:
        return Op::Nop;
    }
}

bool is_short_exit(const Block& block, size_t limit) {
    return block.instructions.size() <= limit && block.instructions.back().op == Op::Return &&
           std::ranges::none_of(block.instructions, ir::is_jump, &Instruction::op);
}

void shorten_final_jump(ir::Unit& unit, BlockId id, size_t exit_limit) {
    std::vector<Instruction>& instructions = unit.blocks[id].instructions;
    Instruction& jump = instructions.back();
    if (jump.op != Op::Jump || jump.target <= id)
        return;
    const Block& target = unit.blocks[jump.target];
    Instruction* branch = instructions.size() > 1 ? &instructions[instructions.size() - 2] : nullptr;
    if (jump.target == id + 1) {
        jump = {.span = jump.span};
    } else if (branch && opposite(branch->op) != Op::Nop && branch->target == id + 1 && adds_no_line(jump, *branch)) {
        branch->op = opposite(branch->op);
        branch->target = jump.target;
        instructions.pop_back();
    } else if (target.handler == unit.blocks[id].handler && is_short_exit(target, exit_limit)) {
        jump = {.span = jump.span};
        instructions.insert(instructions.end(), target.instructions.begin(), target.instructions.end());
    }
}

std::vector<bool> reachable_without_exceptions(const ir::Unit& unit) {
    std::vector<bool> reached(unit.blocks.size());
    for (std::vector<BlockId> pending{0}; !pending.empty();) {
        BlockId id = pending.back();
        pending.pop_back();
        if (reached[id])
            continue;
        reached[id] = true;
        for (const Instruction& instruction : unit.blocks[id].instructions) {
            if (ir::is_jump(instruction.op))
                pending.push_back(instruction.target);
        }
        if (ir::falls_through(unit.blocks[id]))
            pending.push_back(id + 1);
    }
    return reached;
}

// Handlers go to the end, so that the usual path need not jump over them. Only plain jumps may come back from there.
void move_handlers_last(ir::Unit& unit) {
    if (std::ranges::all_of(unit.blocks, [](const Block& block) { return block.handler == ir::no_block; }))
        return;
    std::vector<bool> is_usual = reachable_without_exceptions(unit);
    std::vector<BlockId> order;
    std::vector<BlockId> moved;
    auto count = static_cast<BlockId>(unit.blocks.size());
    for (BlockId start = 0, end = 0; start < count; start = end) {
        bool can_move = !is_usual[start];
        for (; end < count && is_usual[end] == is_usual[start]; ++end) {
            can_move = can_move && std::ranges::none_of(unit.blocks[end].instructions, [&](const Instruction& each) {
                           return ir::is_jump(each.op) && each.op != Op::Jump && is_usual[each.target];
                       });
        }
        can_move = can_move && !ir::falls_through(unit.blocks[end - 1]);
        for (BlockId id = start; id < end; ++id)
            (can_move ? moved : order).push_back(id);
    }
    order.insert(order.end(), moved.begin(), moved.end());
    if (!moved.empty())
        ir::arrange_blocks(unit, order);
}

Result<void> thread_jumps(Thread& thread, ir::Unit& unit) {
    bool is_textbook = wants_textbook_control_flow(thread);
    ir::tidy_blocks(unit);
    for (auto id = static_cast<BlockId>(unit.blocks.size()); id-- > 0;) {
        for (Instruction& instruction : unit.blocks[id].instructions) {
            if (ir::is_jump(instruction.op))
                thread_jump(unit, id, instruction, is_textbook);
        }
    }
    ir::tidy_blocks(unit);
    if (!is_textbook)
        move_handlers_last(unit);
    for (auto id = static_cast<BlockId>(unit.blocks.size()); id-- > 0;)
        shorten_final_jump(unit, id, is_textbook ? 1 : max_copied_exit);
    return {};
}

constexpr Pass pass{.name = "jump-threading", .rewrite_unit = thread_jumps};

}  // namespace
}  // namespace pycore

PYCORE_PLUGIN(
        .name = "jump-threading", .summary = "Sends jumps straight to where they end up.",
        .install = [](pycore::Registry& registry) { return registry.add(pycore::pass); })
