// What passes and emitters need beyond ir.h.
#pragma once

#include "pycore/ir.h"

namespace pycore::ir {

// It has a target.
inline bool is_jump(Op op) { return (op >= Op::Jump && op <= Op::JumpIfTrueOrPop) || op == Op::ForIter; }
// Its `a` is a position in Unit::locals.
inline bool names_local(Op op) {
    return (op >= Op::LoadLocal && op <= Op::DeleteCell && op != Op::CopyFreeVars) || op == Op::LoadFromDictOrCell;
}
inline bool falls_through(const Block& block) {
    return block.instructions.empty() || falls_through(block.instructions.back().op);
}
inline size_t count_instructions(const Unit& unit) {
    size_t count = 0;
    for (const Block& block : unit.blocks)
        count += block.instructions.size();
    return count;
}

// Whether no program could tell the two apart: 1 differs from 1.0 and True, and 0.0 from -0.0.
bool same_constant(Value left, Value right);

// How many jumps, handlers and falls from the block above lead to each block, counting only reachable code.
// The first block has one more, so 0 means unreachable.
std::vector<uint32_t> count_entries(const Unit& unit);
// Keeps the listed blocks, in that order, and renumbers targets and handlers. A reference to a block that is left
// out moves to the next one that was kept.
void arrange_blocks(Unit& unit, std::span<const BlockId> order);
// Drops unreachable instructions and empty blocks, and joins blocks that nothing but a fall separates.
void tidy_blocks(Unit& unit);

}  // namespace pycore::ir
