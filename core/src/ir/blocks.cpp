// Rearranging a unit's blocks.
#include <algorithm>
#include <iterator>

#include "pycore/ir_edit.h"

namespace pycore::ir {

std::vector<uint32_t> count_entries(const Unit& unit) {
    std::vector<uint32_t> entries(unit.blocks.size());
    std::vector<BlockId> pending;
    pending.reserve(entries.size());
    auto enter = [&](BlockId block) {
        if (static_cast<size_t>(block) < entries.size() && entries[block]++ == 0)
            pending.push_back(block);
    };
    enter(0);
    while (!pending.empty()) {
        BlockId id = pending.back();
        pending.pop_back();
        const Block& block = unit.blocks[id];
        if (!block.instructions.empty())
            enter(block.handler);
        bool falls = true;
        for (const Instruction& instruction : block.instructions) {
            if (is_jump(instruction.op))
                enter(instruction.target);
            falls = falls_through(instruction.op);
            if (!falls)
                break;
        }
        if (falls)
            enter(id + 1);
    }
    return entries;
}

void arrange_blocks(Unit& unit, std::span<const BlockId> order) {
    std::vector<BlockId> moved_to(unit.blocks.size(), no_block);
    std::vector<Block> arranged;
    arranged.reserve(order.size());
    for (BlockId id : order) {
        moved_to[id] = static_cast<BlockId>(arranged.size());
        arranged.push_back(std::move(unit.blocks[id]));
    }
    for (size_t id = moved_to.size(); id-- > 1;) {
        if (moved_to[id - 1] == no_block)
            moved_to[id - 1] = moved_to[id];
    }
    for (Block& block : arranged) {
        if (block.handler != no_block)
            block.handler = moved_to[block.handler];
        for (Instruction& instruction : block.instructions) {
            if (is_jump(instruction.op))
                instruction.target = moved_to[instruction.target];
        }
    }
    unit.blocks = std::move(arranged);
}

namespace {

// Gives false if there were none.
bool drop_empty_blocks(Unit& unit) {
    if (std::ranges::none_of(unit.blocks, [](const Block& block) { return block.instructions.empty(); }))
        return false;
    std::vector<BlockId> kept;
    kept.reserve(unit.blocks.size());
    for (size_t id = 0; id < unit.blocks.size(); ++id) {
        if (!unit.blocks[id].instructions.empty())
            kept.push_back(static_cast<BlockId>(id));
    }
    arrange_blocks(unit, kept);
    return true;
}

}  // namespace

void tidy_blocks(Unit& unit) {
    std::vector<uint32_t> entries = count_entries(unit);
    for (size_t id = 0; id < unit.blocks.size(); ++id) {
        std::vector<Instruction>& instructions = unit.blocks[id].instructions;
        auto last = std::ranges::find_if(instructions, [](const Instruction& each) { return !falls_through(each.op); });
        if (entries[id] == 0)
            instructions.clear();
        else if (last != instructions.end())
            instructions.erase(last + 1, instructions.end());
    }
    if (drop_empty_blocks(unit))
        entries = count_entries(unit);
    for (size_t head = 0, id = 1; id < unit.blocks.size(); ++id) {
        Block& above = unit.blocks[head];
        Block& block = unit.blocks[id];
        if (entries[id] == 1 && falls_through(above) && above.handler == block.handler &&
            above.handler_depth == block.handler_depth) {
            above.instructions.insert(above.instructions.end(), std::move_iterator{block.instructions.begin()},
                                      std::move_iterator{block.instructions.end()});
            block.instructions.clear();
        } else {
            head = id;
        }
    }
    drop_empty_blocks(unit);
}

}  // namespace pycore::ir
