// Instructions that no source asked for, such as an implicit `return None`, belong to whatever line ran before them.
// Where several paths reach the same such exit or jump, each path gets a copy with its own line.
#include <algorithm>
#include <numeric>

#include "builder.h"

namespace pycore::compiler {
namespace {

using ir::Block;
using ir::BlockId;
using ir::Instruction;

bool is_lineless_ending(const Block& block) {
    return !ir::falls_through(block) && std::ranges::all_of(block.instructions, [](const Instruction& each) {
        return each.span.line < 0 && (!ir::is_jump(each.op) || each.op == Op::Jump);
    });
}

class LineSettler {
public:
    explicit LineSettler(ir::Unit& unit) : unit_{unit}, entries_{ir::count_entries(unit)}, home_(unit.blocks.size()) {
        std::iota(home_.begin(), home_.end(), 0);
    }

    void run() {
        size_t original_count = unit_.blocks.size();
        for (size_t id = 0; id < original_count; ++id) {
            if (entries_[id] == 0)
                continue;
            Span last = spread_through(id);
            if (ir::falls_through(unit_.blocks[id]))
                offer(static_cast<BlockId>(id + 1), last);
            // A copy may itself end in a jump.
            for (; original_count + settled_copies_ < unit_.blocks.size(); ++settled_copies_)
                spread_through(original_count + settled_copies_);
        }
        if (settled_copies_ == 0)
            return;
        std::vector<BlockId> order(unit_.blocks.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](BlockId id) { return std::pair{home_[id], id}; });
        ir::arrange_blocks(unit_, order);
        ir::tidy_blocks(unit_);
    }

private:
    void offer(BlockId id, Span span) {
        Span& first = unit_.blocks[id].instructions.front().span;
        if (entries_[id] == 1 && first.line < 0)
            first = span;
    }

    BlockId copy_of(BlockId id, BlockId home) {
        Block copy = unit_.blocks[id];
        // The last copy takes the original's place.
        if (--entries_[id] > 0 && copy.instructions.back().op == Op::Jump)
            ++entries_[copy.instructions.back().target];
        entries_.push_back(1);
        home_.push_back(home);
        unit_.blocks.push_back(std::move(copy));
        return static_cast<BlockId>(unit_.blocks.size() - 1);
    }

    Span spread_through(size_t id) {
        Span current = no_line;
        for (Instruction& instruction : std::span{unit_.blocks[id].instructions}) {
            if (instruction.span.line < 0)
                instruction.span = current;
            current = instruction.span;
            if (!ir::is_jump(instruction.op))
                continue;
            // Keeping a line's instructions together matters to debuggers, which jump to where lines start.
            bool wants_copy = entries_[instruction.target] > 1 || instruction.op == Op::Jump;
            if (wants_copy && is_lineless_ending(unit_.blocks[instruction.target]))
                instruction.target =
                    copy_of(instruction.target, instruction.op == Op::Jump ? home_[id] : instruction.target);
            offer(instruction.target, current);
        }
        return current;
    }

    ir::Unit& unit_;
    std::vector<uint32_t> entries_;
    std::vector<BlockId> home_;  // A copy follows the plain jump to it, or else its original. Neither falls through.
    size_t settled_copies_ = 0;
};

}  // namespace

void settle_lines(ir::Unit& unit) {
    ir::tidy_blocks(unit);
    LineSettler{unit}.run();
}

}  // namespace pycore::compiler
