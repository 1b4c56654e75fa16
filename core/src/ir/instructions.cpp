// What each instruction does to the stack, and the check that a unit is well formed.
#include <bit>
#include <boost/container/small_vector.hpp>

#include "pycore/intrinsics.h"
#include "pycore/ir_edit.h"

namespace pycore::ir {

const char* name_of(Op op) {
    static constexpr const char* names[] = {
#define PYCORE_NAME(name) #name,
        PYCORE_IR_OPS(PYCORE_NAME)
#undef PYCORE_NAME
    };
    return op < Op::Count ? names[static_cast<size_t>(op)] : "?";
}

StackEffect stack_effect(const Instruction& instruction, bool jumps) {
    uint32_t a = instruction.a;
    uint32_t b = instruction.b;
    switch (instruction.op) {
    case Op::Nop:
    case Op::Resume:
    case Op::Swap:
    case Op::DeleteLocal:
    case Op::ClearLocal:
    case Op::MakeCell:
    case Op::CopyFreeVars:
    case Op::DeleteCell:
    case Op::DeleteGlobal:
    case Op::DeleteName:
    case Op::Jump:
    case Op::MakeGenerator:
    case Op::Count:
        return {0, 0};
    case Op::Copy:
    case Op::LoadConst:
    case Op::LoadLocal:
    case Op::LoadClosure:
    case Op::LoadCell:
    case Op::LoadGlobal:
    case Op::LoadName:
        return {0, 1};
    case Op::Pop:
    case Op::StoreLocal:
    case Op::StoreCell:
    case Op::StoreGlobal:
    case Op::StoreName:
    case Op::DeleteAttr:
    case Op::ListAppend:
    case Op::ListExtend:
    case Op::SetAdd:
    case Op::SetUpdate:
    case Op::DictUpdate:
    case Op::DictMerge:
    case Op::JumpIfFalse:
    case Op::JumpIfTrue:
    case Op::JumpIfNone:
    case Op::JumpIfNotNone:
    case Op::Return:
    case Op::Reraise:
    case Op::PopHandled:
        return {1, 0};
    case Op::LoadFromDictOrCell:
    case Op::LoadAttr:
    case Op::Unary:
    case Op::Not:
    case Op::GetIter:
    case Op::Yield:
        return {1, 1};
    case Op::LoadMethod:
    case Op::PushHandled:
        return {1, 2};
    case Op::StoreAttr:
    case Op::DeleteItem:
    case Op::DictAdd:
        return {2, 0};
    case Op::GetItem:
    case Op::Binary:
    case Op::InPlace:
    case Op::Compare:
    case Op::Is:
    case Op::Contains:
    case Op::YieldFrom:
        return {2, 1};
    case Op::MatchException:
        return {2, 2};
    case Op::SetItem:
        return {3, 0};
    case Op::LoadSuperAttr:
    case Op::GetSlice:
    case Op::BuildSlice:
        return {3, 1};
    case Op::LoadSuperMethod:
        return {3, 2};
    case Op::BuildTuple:
    case Op::BuildList:
    case Op::BuildSet:
    case Op::BuildString:
        return {a, 1};
    case Op::BuildDict:
        return {2 * a, 1};
    case Op::Unpack:
        return {1, a};
    case Op::UnpackStar:
        return {1, a + 1 + b};
    case Op::Format:
        return {b ? 2U : 1U, 1};
    case Op::MakeFunction:
        return {static_cast<uint32_t>(std::popcount(a)), 1};
    case Op::Call:
        return {a + 1, 1};
    case Op::CallMethod:
        return {a + 2, 1};
    case Op::CallSpread:
        return {a ? 3U : 2U, 1};
    case Op::Overlay:
    case Op::Intrinsic:
        return {b, 1};
    case Op::JumpIfFalseOrPop:
    case Op::JumpIfTrueOrPop:
        return {1, jumps ? 1U : 0U};
    case Op::ForIter:
        return {1, jumps ? 0U : 2U};
    case Op::Raise:
        return {a, 0};
    }
    return {};
}

namespace {

// How far down the stack an instruction looks, which may be further than it pops.
int64_t reach(const Instruction& instruction, int64_t pops) {
    if (instruction.op == Op::DictMerge)
        return pops + instruction.a + 2;
    bool looks_down = instruction.op == Op::Copy || instruction.op == Op::Swap ||
                      (instruction.op >= Op::ListAppend && instruction.op <= Op::DictUpdate);
    return looks_down ? pops + instruction.a : pops;
}

bool are_keyword_names(Value names, uint32_t argument_count) {
    if (!names.is_exact<Tuple>() || names.as<Tuple>().length() == 0 || names.as<Tuple>().length() > argument_count)
        return false;
    for (Value name : names.as<Tuple>()) {
        if (!name.is_exact<Str>())
            return false;
    }
    return true;
}

class Verifier {
public:
    Verifier(Thread& thread, const Unit& unit) : thread_{thread}, unit_{unit}, depths_(unit.blocks.size(), -1) {}

    Result<std::vector<int>> run() {
        TRY(enter(0, 0));
        while (!pending_.empty()) {
            block_ = pending_.back();
            pending_.pop_back();
            TRY(check_block(unit_.blocks[block_]));
        }
        return std::move(depths_);
    }

private:
    Raised fail(std::string_view problem) {
        return thread_.raise(Exc::SystemError, "malformed IR in {}, block {}, at {}: {}",
                             StrOf{unit_.header.name.or_none()}, block_, current_ ? name_of(current_->op) : "its start",
                             problem);
    }

    Result<void> enter(BlockId block, int64_t depth) {
        if (block < 0 || static_cast<size_t>(block) >= depths_.size())
            return fail("control passes to a block that does not exist");
        if (depths_[block] < 0) {
            depths_[block] = static_cast<int>(depth);
            pending_.push_back(block);
        } else if (depths_[block] != depth) {
            return fail("paths meet with different stack depths");
        }
        return {};
    }

    bool has_valid_operands(const Instruction& instruction) {
        uint32_t a = instruction.a;
        if (names_local(instruction.op))
            return a < unit_.locals.size();
        switch (instruction.op) {
        case Op::LoadConst:
            return !instruction.value.is_empty();
        case Op::LoadGlobal:
        case Op::StoreGlobal:
        case Op::DeleteGlobal:
        case Op::LoadName:
        case Op::StoreName:
        case Op::DeleteName:
        case Op::LoadAttr:
        case Op::StoreAttr:
        case Op::DeleteAttr:
        case Op::LoadMethod:
        case Op::LoadSuperAttr:
        case Op::LoadSuperMethod:
            return instruction.value.is_exact<Str>() && instruction.value.as<Str>().is_interned();
        case Op::Copy:
        case Op::Swap:
        case Op::ListAppend:
        case Op::ListExtend:
        case Op::SetAdd:
        case Op::SetUpdate:
        case Op::DictAdd:
        case Op::DictUpdate:
        case Op::DictMerge:
            return a >= 1;
        case Op::Unary:
            return a < static_cast<uint32_t>(UnaryOp::Count);
        case Op::Binary:
        case Op::InPlace:
            return a < static_cast<uint32_t>(BinaryOp::Count);
        case Op::Compare:
            return a <= static_cast<uint32_t>(CompareOp::GreaterEqual);
        case Op::Format:
            return a == 0 || a == 's' || a == 'r' || a == 'a';
        case Op::MakeFunction:
            return a < 2 * Closure && instruction.b < unit_.children.size();
        case Op::Call:
        case Op::CallMethod:
            return !instruction.value || are_keyword_names(instruction.value, a);
        case Op::Intrinsic: {
            std::span<const Intrinsic> table = intrinsics(thread_);
            return a < table.size() && table[a].operand_count == instruction.b;
        }
        case Op::Raise:
            return a <= 2;
        default:
            return instruction.op < Op::Count;
        }
    }

    Result<void> check_block(const Block& block) {
        int64_t depth = depths_[block_];
        int64_t floor = block.handler == no_block ? 0 : block.handler_depth;
        current_ = nullptr;
        if (block.handler != no_block)
            TRY(enter(block.handler, floor + 1));
        for (const Instruction& instruction : block.instructions) {
            current_ = &instruction;
            if (!has_valid_operands(instruction))
                return fail("an operand is out of range or of the wrong type");
            StackEffect effect = stack_effect(instruction, false);
            if (reach(instruction, effect.pops) > depth)
                return fail("the stack has too few values");
            if (depth - effect.pops < floor)
                return fail("the stack goes below the depth of the block's handler");
            if (instruction.op == Op::Return && depth != 1)
                return fail("values are left on the stack");
            if (is_jump(instruction.op)) {
                StackEffect taken = stack_effect(instruction, true);
                TRY(enter(instruction.target, depth - taken.pops + taken.pushes));
            }
            if (!falls_through(instruction.op))
                return {};
            depth += int64_t{effect.pushes} - effect.pops;
        }
        return enter(block_ + 1, depth);
    }

    Thread& thread_;
    const Unit& unit_;
    std::vector<int> depths_;
    boost::container::small_vector<BlockId, 32> pending_;
    BlockId block_ = 0;
    const Instruction* current_ = nullptr;
};

}  // namespace

Result<std::vector<int>> entry_depths(Thread& thread, const Unit& unit) { return Verifier{thread, unit}.run(); }

}  // namespace pycore::ir
