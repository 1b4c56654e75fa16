// Replaces short runs of instructions within one line by cheaper ones.
#include "pycore/control_style.h"
#include "pycore/ir_edit.h"
#include "pycore/overlay.h"
#include "pycore/pipeline.h"
#include "pycore/plugin.h"

namespace pycore {
namespace {

using ir::Instruction;
using ir::Op;

bool is_truth_branch(Op op) { return op == Op::JumpIfFalse || op == Op::JumpIfTrue; }

// Whether the second value on the stack after `code` is plainly a local's.
bool has_local_below_top(std::span<const Instruction> code, uint32_t local) {
    int64_t pushed = 0;
    for (size_t at = code.size(); at-- > 1;) {
        ir::StackEffect effect = ir::stack_effect(code[at], false);
        pushed += int64_t{effect.pushes} - effect.pops;
        if (pushed >= 1)
            return code[at - 1].op == Op::LoadLocal && code[at - 1].a == local;
    }
    return false;
}

// Rewrites the end of `code` and shortens it, or else gives false.
bool simplify_end(std::span<Instruction>& code, bool may_reorder) {
    size_t size = code.size();
    if (size < 2 || code[size - 2].span.line != code[size - 1].span.line)
        return false;
    Instruction& last = code[size - 1];
    Instruction& before = code[size - 2];
    Instruction* first = size > 2 && code[size - 3].span.line == last.span.line ? &code[size - 3] : nullptr;

    // a, b = b, a
    if (before.op == Op::BuildTuple && last.op == Op::Unpack && before.a == last.a && last.a >= 1 && last.a <= 3) {
        before.op = Op::Swap;
        code = code.first(last.a == 1 ? size - 2 : size - 1);
        return true;
    }
    // not (a is b)
    if ((before.op == Op::Is || before.op == Op::Contains) && last.op == Op::Not) {
        before.a ^= 1;
        code = code.first(size - 1);
        return true;
    }
    // if x is None:
    if (first && first->op == Op::LoadConst && first->value.is_none() && before.op == Op::Is &&
        is_truth_branch(last.op)) {
        last.op = (last.op == Op::JumpIfTrue) == (before.a == 0) ? Op::JumpIfNone : Op::JumpIfNotNone;
        *first = std::move(last);
        code = code.first(size - 2);
        return true;
    }
    if (before.op == Op::Swap && last.op == Op::Swap && before.a == last.a) {
        before = {.span = before.span};
        code = code.first(size - 1);
        return true;
    }
    // Two locals can be stored in either order, unless that overwrites one whose old value is still to be stored.
    if (may_reorder && first && first->op == Op::Swap && first->a == 2 && before.op == Op::StoreLocal &&
        last.op == Op::StoreLocal && before.a != last.a && !has_local_below_top(code.first(size - 3), last.a)) {
        *first = std::move(last);
        code = code.first(size - 1);
        return true;
    }
    return false;
}

Result<void> simplify(Thread& thread, ir::Unit& unit) {
    if (has_replaced_opcodes(thread))
        return {};
    bool may_reorder = !wants_textbook_control_flow(thread);
    for (ir::Block& block : unit.blocks) {
        std::span<Instruction> done;
        for (Instruction& instruction : block.instructions) {
            done = std::span{block.instructions}.first(done.size() + 1);
            if (&done.back() != &instruction)
                done.back() = std::move(instruction);
            while (simplify_end(done, may_reorder)) {
            }
        }
        block.instructions.resize(done.size());
    }
    return {};
}

constexpr Pass pass{.name = "peephole", .rewrite_unit = simplify};

}  // namespace
}  // namespace pycore

PYCORE_PLUGIN(
        .name = "peephole", .summary = "Replaces short runs of instructions by cheaper ones.",
        .install = [](pycore::Registry& registry) { return registry.add(pycore::pass); })
