#include "builder.h"

#include <algorithm>
#include <numeric>

namespace pycore::compiler {

void Builder::add(ir::Instruction instruction) {
    ir::StackEffect effect = ir::stack_effect(instruction, false);
    depth += effect.pushes - effect.pops;
    if (line_reached > 0 && instruction.span.line > 0)
        instruction.span = {.line = line_reached, .end_line = line_reached};
    std::vector<ir::Instruction>& instructions = unit_->blocks.back().instructions;
    if (instructions.empty())
        instructions.reserve(16);
    instructions.push_back(std::move(instruction));
}

void Builder::intrinsic(Span span, CoreIntrinsic which) {
    static constexpr uint8_t operand_counts[] = {
#define PYCORE_COUNT(name, operand_count) operand_count,
        PYCORE_CORE_INTRINSICS(PYCORE_COUNT)
#undef PYCORE_COUNT
    };
    auto number = static_cast<uint32_t>(which);
    emit(span, Op::Intrinsic, number, operand_counts[number]);
}

void Builder::jump(Span span, Op op, Label target) {
    ir::Instruction instruction{.op = op, .target = static_cast<ir::BlockId>(target), .span = span};
    ir::StackEffect effect = ir::stack_effect(instruction, true);
    state_of(target).depth = depth + effect.pushes - effect.pops;
    add(std::move(instruction));
}

void Builder::pop_to(Span span, uint32_t new_depth) {
    while (depth > new_depth)
        emit(span, Op::Pop);
}

void Builder::move_to_line(Mark start, Span span) {
    if (line_reached > 0)
        return;
    for (ir::Instruction& instruction : std::span{unit_->blocks.back().instructions}.subspan(start)) {
        // An operation that fails is no constant after all, and is reported where it stands.
        if (instruction.span.line != span.line && instruction.op != Op::Binary)
            instruction.span = span;
    }
}

Label Builder::new_label() {
    labels_.emplace_back();
    return static_cast<Label>(labels_.size() - 1);
}

void Builder::start_block() {
    if (!unit_->blocks.back().instructions.empty())
        unit_->blocks.emplace_back();
    unit_->blocks.back().handler = static_cast<ir::BlockId>(handler_.label);
    unit_->blocks.back().handler_depth = handler_.depth;
}

void Builder::bind(Label label) {
    start_block();
    LabelState& state = state_of(label);
    state.block = static_cast<ir::BlockId>(unit_->blocks.size() - 1);
    if (state.depth >= 0)
        depth = static_cast<uint32_t>(state.depth);
}

void Builder::set_handler(Handler handler) {
    handler_ = handler;
    start_block();
}

Handler Builder::open_handler(uint32_t kept) {
    set_handler({new_label(), kept});
    state_of(handler_.label).depth = kept + 1;
    return handler_;
}

uint32_t Builder::add_local(Str& name, uint8_t kind) {
    unit_->locals.push_back({name, kind});
    return static_cast<uint32_t>(unit_->locals.size() - 1);
}

// Parameters and plain locals as they came, then cells and then free variables, each of those by name.
void Builder::order_locals(size_t parameter_count) {
    std::vector<ir::Local>& locals = unit_->locals;
    if (std::ranges::all_of(locals, [](const ir::Local& local) { return (local.kind & PlainLocal) != 0; }))
        return;
    auto rank = [&](uint32_t slot) { return locals[slot].kind & PlainLocal ? 0 : locals[slot].kind; };
    std::vector<uint32_t> order(locals.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin() + static_cast<ptrdiff_t>(parameter_count), order.end(), [&](uint32_t left, uint32_t right) {
        if (rank(left) != rank(right))
            return rank(left) < rank(right);
        return rank(left) == 0 ? left < right : locals[left].name->compare(*locals[right].name) < 0;
    });

    std::vector<uint32_t> moved_to(locals.size());
    std::vector<ir::Local> ordered;
    for (uint32_t slot : order) {
        moved_to[slot] = static_cast<uint32_t>(ordered.size());
        ordered.push_back(std::move(locals[slot]));
    }
    locals = std::move(ordered);
    for (ir::Block& block : unit_->blocks) {
        for (ir::Instruction& instruction : block.instructions) {
            if (ir::names_local(instruction.op))
                instruction.a = moved_to[instruction.a];
        }
    }
}

void Builder::add_prologue() {
    const std::vector<ir::Local>& locals = unit_->locals;
    std::vector<ir::Instruction> prologue;
    if (!locals.empty() && locals.back().kind == FreeLocal)
        prologue.push_back({.op = Op::CopyFreeVars});
    for (uint32_t slot = 0; slot < locals.size(); ++slot) {
        if ((locals[slot].kind & (CellLocal | HiddenLocal)) == CellLocal)
            prologue.push_back({.op = Op::MakeCell, .a = slot});
    }
    if (unit_->header.code_flags & (IsGenerator | IsCoroutine | IsAsyncGenerator)) {
        int32_t line = unit_->header.first_line;
        prologue.push_back({.op = Op::MakeGenerator, .span = {.line = line, .end_line = line}});
    }
    std::vector<ir::Instruction>& first = unit_->blocks.front().instructions;
    first.insert(first.begin(), prologue.begin(), prologue.end());
}

std::unique_ptr<ir::Unit> Builder::finish(size_t parameter_count) {
    for (ir::Block& block : unit_->blocks) {
        if (block.handler != ir::no_block)
            block.handler = labels_[block.handler].block;
        for (ir::Instruction& instruction : block.instructions) {
            if (ir::is_jump(instruction.op))
                instruction.target = labels_[instruction.target].block;
        }
    }
    order_locals(parameter_count);
    settle_lines(*unit_);
    add_prologue();
    return std::move(unit_);
}

}  // namespace pycore::compiler
