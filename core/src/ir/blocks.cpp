// Rearranging a unit's blocks.
#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <iterator>

#include "pycore/ir_edit.h"

namespace pycore::ir {

namespace {

// Most units have few blocks.
template <class T>
using PerBlock = boost::container::small_vector<T, 64>;

// Fills `entries`, which starts as zeros. Gives whether reachable blocks go on past an exit or a plain jump.
bool count_entries(const Unit& unit, std::span<uint32_t> entries) {
    PerBlock<BlockId> pending;
    bool has_dead_ends = false;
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
            if (!falls) {
                has_dead_ends |= &instruction != &block.instructions.back();
                break;
            }
        }
        if (falls)
            enter(id + 1);
    }
    return has_dead_ends;
}

// Gives false if there were none.
bool drop_empty_blocks(Unit& unit) {
    PerBlock<BlockId> kept;
    for (size_t id = 0; id < unit.blocks.size(); ++id) {
        if (!unit.blocks[id].instructions.empty())
            kept.push_back(static_cast<BlockId>(id));
    }
    if (kept.size() == unit.blocks.size())
        return false;
    arrange_blocks(unit, {kept.data(), kept.size()});
    return true;
}

void drop_dead_end(std::vector<Instruction>& instructions) {
    auto last = std::ranges::find_if(instructions, [](const Instruction& each) { return !falls_through(each.op); });
    if (last != instructions.end())
        instructions.erase(last + 1, instructions.end());
}

}  // namespace

std::vector<uint32_t> count_entries(const Unit& unit) {
    std::vector<uint32_t> entries(unit.blocks.size());
    count_entries(unit, entries);
    return entries;
}

void arrange_blocks(Unit& unit, std::span<const BlockId> order) {
    PerBlock<BlockId> moved_to(unit.blocks.size(), no_block);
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

void tidy_blocks(Unit& unit) {
    PerBlock<uint32_t> entries;
    auto recount = [&] {
        entries.assign(unit.blocks.size(), 0);
        return count_entries(unit, {entries.data(), entries.size()});
    };
    bool has_dead_ends = recount();
    for (size_t id = 0; id < unit.blocks.size(); ++id) {
        if (entries[id] == 0)
            unit.blocks[id].instructions.clear();
        else if (has_dead_ends)
            drop_dead_end(unit.blocks[id].instructions);
    }
    if (drop_empty_blocks(unit))
        recount();
    bool has_joined = false;
    for (size_t head = 0, id = 1; id < unit.blocks.size(); ++id) {
        Block& above = unit.blocks[head];
        Block& block = unit.blocks[id];
        if (entries[id] == 1 && falls_through(above) && above.handler == block.handler &&
            above.handler_depth == block.handler_depth) {
            above.instructions.insert(above.instructions.end(), std::move_iterator{block.instructions.begin()},
                                      std::move_iterator{block.instructions.end()});
            block.instructions.clear();
            has_joined = true;
        } else {
            head = id;
        }
    }
    if (has_joined)
        drop_empty_blocks(unit);
}

}  // namespace pycore::ir
