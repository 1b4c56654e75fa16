// Works out operations on constants, with the interpreter's own operations. One that fails is left to fail at run time.
#include <algorithm>

#include "operations.h"
#include "pycore/api.h"
#include "pycore/core_intrinsics.h"
#include "pycore/ir_edit.h"
#include "pycore/overlay.h"
#include "pycore/pipeline.h"
#include "pycore/tree_folding.h"

namespace pycore {
namespace {

using ir::Instruction;
using ir::Op;

// Larger results would cost more to compile and to store than to compute.
constexpr uint64_t max_int_bits = 128;
constexpr int64_t max_tuple_length = 256;
constexpr int64_t max_text_length = 4096;
constexpr int64_t max_nested_items = 1024;
// Fewer constants than this are quicker to push one by one than to copy from a tuple.
constexpr size_t min_list_run = 3;

int64_t nested_item_count(const Tuple& tuple) {
    int64_t count = tuple.length();
    for (Value item : tuple) {
        if (item.is<Tuple>() && count <= max_nested_items)
            count += nested_item_count(item.as<Tuple>());
    }
    return count;
}

bool is_small_repeat(Value sequence, Value count) {
    if (!sequence.is<Tuple>() && !sequence.is<Str>() && !sequence.is<Bytes>())
        return true;
    int64_t times = 0;
    if (!int_fits(count, times) || times < 0 || times > max_text_length)
        return false;
    if (const auto* tuple = sequence.as_if<Tuple>())
        return times * tuple->length() <= max_tuple_length && times * nested_item_count(*tuple) <= max_nested_items;
    return times * (sequence.is<Str>() ? sequence.as<Str>().length() : sequence.as<Bytes>().length()) <=
           max_text_length;
}

bool has_small_result(BinaryOp op, Value left, Value right) {
    if (is_int(left) && is_int(right)) {
        uint64_t amount = 0;
        bool is_small_amount = int_fits(right, amount) && amount <= max_int_bits;
        if (op == BinaryOp::Multiply)
            return int_bit_length(left) + int_bit_length(right) <= max_int_bits;
        if (op == BinaryOp::Power)
            return int_sign(right) < 0 || (is_small_amount && int_bit_length(left) * amount <= max_int_bits);
        return op != BinaryOp::ShiftLeft || (is_small_amount && int_bit_length(left) + amount <= max_int_bits);
    }
    if (op == BinaryOp::Multiply && (is_int(left) || is_int(right)))
        return is_int(left) ? is_small_repeat(right, left) : is_small_repeat(left, right);
    return op != BinaryOp::Modulo || !(left.is<Str>() || left.is<Bytes>());
}

bool is_intrinsic(const Instruction& instruction, CoreIntrinsic which) {
    return instruction.op == Op::Intrinsic && instruction.a == static_cast<uint32_t>(which);
}

bool appends_constant(const Instruction& load, const Instruction& append) {
    return load.op == Op::LoadConst && append.op == Op::ListAppend && append.a == 1;
}

// Rewrites one block. Each instruction is considered once its operands have been folded.
class Folder {
public:
    explicit Folder(Thread& thread) : thread_{thread} {}

    Result<void> run(std::vector<Instruction>& instructions) {
        output_.clear();
        output_.reserve(instructions.size());
        for (Instruction& instruction : instructions) {
            // The program never sees a list that is only iterated or searched.
            if (instruction.op == Op::GetIter || instruction.op == Op::Contains)
                TRY(freeze_list());
            TRY(add(std::move(instruction)));
        }
        instructions.clear();
        return move_out_gathering_lists(instructions);
    }

private:
    bool ends_with_constants(size_t count) const {
        return count <= output_.size() && std::all_of(output_.end() - static_cast<ptrdiff_t>(count), output_.end(),
                                                      [](const Instruction& each) { return each.op == Op::LoadConst; });
    }
    Value operand(size_t from_top) const { return output_[output_.size() - from_top].value; }

    Result<Ref<Tuple>> constants_from(size_t start, size_t count, size_t stride = 1) {
        Ref<Tuple> tuple = TRY(Tuple::with_length(thread_, static_cast<Index>(count)));
        for (size_t position = 0; position < count; ++position)
            tuple->items()[position] = output_[start + position * stride].value;
        return tuple;
    }

    void replace_last(size_t count, Owned constant, Span span) {
        if (constant.is_exact<Str>())
            constant = intern(thread_, constant.as<Str>());
        output_.resize(output_.size() - count);
        output_.push_back({.op = Op::LoadConst, .value = std::move(constant), .span = span});
    }

    // Gives empty if the instruction must stay.
    Result<Owned> evaluate(const Instruction& instruction) {
        switch (instruction.op) {
        case Op::Unary:
            return fold_unary(thread_, static_cast<UnaryOp>(instruction.a), operand(1));
        case Op::Not:
            return Value::boolean(!TRY(is_true(thread_, operand(1))));
        case Op::Binary:
            return fold_binary(thread_, static_cast<BinaryOp>(instruction.a), operand(2), operand(1));
        case Op::GetItem:
            return get_item(thread_, operand(2), operand(1));
        case Op::BuildTuple:
            return constants_from(output_.size() - instruction.a, instruction.a);
        default:
            return is_intrinsic(instruction, CoreIntrinsic::FreezeSet) ? freeze_set(thread_, operand(1)) : Owned{};
        }
    }

    Result<bool> fold_operation(const Instruction& instruction) {
        size_t count = ir::stack_effect(instruction, false).pops;
        if (!ends_with_constants(count))
            return false;
        Owned value = TRY(unless_failed(thread_, evaluate(instruction)));
        if (!value)
            return false;
        replace_last(count, std::move(value), instruction.span);
        return true;
    }

    // The constant and the test each leave a Nop, for their line events.
    Result<void> fold_branch(Instruction& jump) {
        bool keeps_value = jump.op == Op::JumpIfFalseOrPop || jump.op == Op::JumpIfTrueOrPop;
        bool is_taken = false;
        if (jump.op == Op::JumpIfNone || jump.op == Op::JumpIfNotNone)
            is_taken = operand(1).is_none() == (jump.op == Op::JumpIfNone);
        else
            is_taken =
                TRY(is_true(thread_, operand(1))) == (jump.op == Op::JumpIfTrue || jump.op == Op::JumpIfTrueOrPop);
        if (!is_taken || !keeps_value)
            output_.back() = {.span = output_.back().span};
        jump = is_taken ? Instruction{.op = Op::Jump, .target = jump.target, .span = jump.span}
                        : Instruction{.span = jump.span};
        return {};
    }

    // A long display appends its items one by one. Makes it a constant tuple if they all are constants.
    Result<bool> fold_long_display() {
        size_t start = output_.size();
        while (start >= 2 && appends_constant(output_[start - 2], output_[start - 1]))
            start -= 2;
        if (start == 0 || output_[start - 1].op != Op::BuildList || output_[start - 1].a != 0)
            return false;
        size_t length = output_.size() - start;
        replace_last(length + 1, TRY(constants_from(start, length / 2, 2)), output_[start - 1].span);
        return true;
    }

    Result<void> freeze_list() {
        if (TRY(fold_long_display()) || output_.empty() || output_.back().op != Op::BuildList)
            return {};
        Instruction build = std::move(output_.back());
        output_.pop_back();
        build.op = Op::BuildTuple;
        return add(std::move(build));
    }

    Result<void> add(Instruction instruction) {
        if (instruction.op >= Op::JumpIfFalse && instruction.op <= Op::JumpIfTrueOrPop && ends_with_constants(1))
            TRY(fold_branch(instruction));
        else if (TRY(is_intrinsic(instruction, CoreIntrinsic::ListToTuple) ? fold_long_display()
                                                                           : fold_operation(instruction)))
            return {};
        output_.push_back(std::move(instruction));
        return {};
    }

    // Lists take runs of constants from a tuple.
    Result<void> move_out_gathering_lists(std::vector<Instruction>& instructions) {
        auto extend = [&](Ref<Tuple> items, Span span) {
            instructions.push_back({.op = Op::LoadConst, .value = std::move(items), .span = span});
            instructions.push_back({.op = Op::ListExtend, .a = 1, .span = span});
        };
        for (size_t at = 0; at < output_.size();) {
            size_t end = at;
            while (end + 1 < output_.size() && appends_constant(output_[end], output_[end + 1]))
                end += 2;
            if (end - at >= 2 * min_list_run) {
                extend(TRY(constants_from(at, (end - at) / 2, 2)), output_[at + 1].span);
                at = end;
                continue;
            }
            const Instruction& next = output_[at];
            size_t count = next.op == Op::BuildList ? next.a : 0;
            auto is_constant = [](const Instruction& each) { return each.op == Op::LoadConst; };
            if (count >= min_list_run && count <= instructions.size() &&
                std::ranges::all_of(std::span{instructions}.last(count), is_constant)) {
                Ref<Tuple> items = TRY(Tuple::with_length(thread_, static_cast<Index>(count)));
                for (; count > 0; instructions.pop_back())
                    items->items()[--count] = std::move(instructions.back().value);
                instructions.push_back({.op = Op::BuildList, .span = next.span});
                extend(std::move(items), next.span);
            } else {
                instructions.push_back(std::move(output_[at]));
            }
            ++at;
        }
        return {};
    }

    Thread& thread_;
    std::vector<Instruction> output_;
};

Result<void> fold_constants(Thread& thread, ir::Unit& unit) {
    if (has_replaced_opcodes(thread))
        return {};
    Folder folder{thread};
    for (ir::Block& block : unit.blocks)
        TRY(folder.run(block.instructions));
    return {};
}

constexpr Pass pass{.name = "fold", .rewrite_unit = fold_constants};

constexpr TreeFolder tree_folder{fold_tree};

Result<void> install(Registry& registry) {
    registry.offer(TreeFolder::interface, &tree_folder);
    return registry.add(pass);
}

}  // namespace

// `~True` warns.
Result<Owned> fold_unary(Thread& thread, UnaryOp op, Value operand) {
    return operand.is_bool() && op == UnaryOp::Invert ? Owned{} : unary(thread, op, operand);
}

Result<Owned> fold_binary(Thread& thread, BinaryOp op, Value left, Value right) {
    return has_small_result(op, left, right) ? binary(thread, op, left, right) : Owned{};
}

Result<Owned> unless_failed(Thread& thread, Result<Owned> outcome) {
    if (outcome.failed() && thread.catch_exception(Exc::Exception))
        return Owned{};
    return outcome;
}

}  // namespace pycore

PYCORE_PLUGIN(.name = "fold", .summary = "Works out operations and branches on constants.", .install = pycore::install)
