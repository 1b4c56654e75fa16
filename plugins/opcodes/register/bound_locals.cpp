#include "bound_locals.h"

#include <queue>

namespace pycore::register_set {

bool LocalSet::meet(const LocalSet& other) {
    if (words_.empty()) {
        words_ = other.words_;
        return true;
    }
    uint64_t lost = 0;
    for (size_t position = 0; position < words_.size(); ++position) {
        lost |= words_[position] & ~other.words_[position];
        words_[position] &= other.words_[position];
    }
    return lost != 0;
}

void LocalSet::step(const ir::Instruction& instruction) {
    if (instruction.op == ir::Op::StoreLocal || instruction.op == ir::Op::LoadLocal)
        add(instruction.a);
    else if (instruction.op == ir::Op::DeleteLocal || instruction.op == ir::Op::ClearLocal)
        remove(instruction.a);
}

std::vector<LocalSet> find_bound_locals(const ir::Unit& unit) {
    std::vector<LocalSet> entries(unit.blocks.size());
    std::priority_queue<ir::BlockId, boost::container::small_vector<ir::BlockId, 32>, std::greater<>> pending;
    boost::container::small_vector<uint8_t, 64> is_pending(unit.blocks.size());
    auto reach = [&](ir::BlockId block, const LocalSet& bound) {
        if (block != ir::no_block && entries[block].meet(bound) && !std::exchange(is_pending[block], true))
            pending.push(block);
    };

    const CodeParts& header = unit.header;
    size_t parameters = header.argument_count + header.keyword_only_count + ((header.code_flags & TakesRest) != 0) +
                        ((header.code_flags & TakesKeywords) != 0);
    LocalSet bound{unit.locals.size()};
    for (size_t local = 0; local < parameters; ++local)
        bound.add(local);
    reach(0, bound);

    while (!pending.empty()) {
        ir::BlockId current = pending.top();
        pending.pop();
        is_pending[current] = false;
        const ir::Block& block = unit.blocks[current];
        bound = entries[current];
        reach(block.handler, bound);
        bool goes_on = true;
        for (const ir::Instruction& instruction : block.instructions) {
            bound.step(instruction);
            if (instruction.op == ir::Op::DeleteLocal || instruction.op == ir::Op::ClearLocal)
                reach(block.handler, bound);
            reach(instruction.target, bound);
            goes_on = ir::falls_through(instruction.op);
            if (!goes_on)
                break;
        }
        if (goes_on && static_cast<size_t>(current) + 1 < unit.blocks.size())
            reach(current + 1, bound);
    }
    return entries;
}

}  // namespace pycore::register_set
