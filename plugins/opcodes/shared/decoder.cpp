#include "decoder.h"

#include <algorithm>

#include "pycore/intrinsics.h"

namespace pycore::stack_set {

using ir::Op;

// Words are decoded in the order that control finds them, and sorted afterwards.
Result<void> Decoder::run() {
    TRY(read_words());
    add_prologue();
    for (const HandlerRange& range : code_.handler_ranges())
        TRY(range.target == 0 ? malformed("it starts with a handler") : reach(range.target, int64_t{range.depth} + 1));
    TRY(reach(0, 0));
    while (!pending_.empty()) {
        at_ = pending_.back();
        pending_.pop_back();
        depth_ = words_[at_].depth;
        TRY(decode_word(words_[at_]));
        if (is_out_of_range_)
            return malformed("an operand or the stack is out of range");
        if (!(opcodes(thread_)[decoded_.instructions.back().opcode]->traits & EndsFlow))
            TRY(reach(next_offset(), depth_));
    }
    for (at_ = 0, depth_ = 0; at_ < words_.size(); ++at_) {
        if (words_[at_].depth < 0)
            add({.handler = handler_named("RAISE")});
    }
    std::vector<DecodedCode::Instruction> found = std::exchange(decoded_.instructions, {});
    for (const Stored& word : words_)
        decoded_.instructions.insert(decoded_.instructions.end(), &found[word.first], &found[word.first] + word.count);
    return {};
}

Result<void> Decoder::read_words() {
    std::string_view bytes = code_.instructions->view();
    do {
        size_t start = words_.empty() ? 0 : words_.back().offset + encoding.size_of(words_.back().number);
        if (bytes.empty() || bytes.size() < encoding.size_of(bytes[0]))
            return malformed("its last instruction is cut short");
        uint32_t size = encoding.size_of(bytes[0]);
        uint32_t argument =
            !words_.empty() && words_.back().number == encoding.extended_arg ? words_.back().argument : 0;
        for (uint32_t byte = size; byte-- > 1;)
            argument = argument << 8 | static_cast<uint8_t>(bytes[byte]);
        words_.push_back({static_cast<uint8_t>(bytes[0]), argument, static_cast<uint32_t>(start)});
        bytes.remove_prefix(size);
    } while (!bytes.empty());
    return {};
}

Result<void> Decoder::reach(uint32_t target, int64_t depth) {
    auto word = std::ranges::lower_bound(words_, target, {}, &Stored::offset);
    if (word == words_.end() || word->offset != target)
        return malformed("control passes to no instruction");
    if (word->depth >= 0 && word->depth != depth)
        return malformed("paths meet with different stack depths");
    if (std::exchange(word->depth, depth) < 0)
        pending_.push_back(word - words_.begin());
    return {};
}

uint32_t Decoder::from_top(int64_t distance) {
    is_out_of_range_ |= distance > depth_;
    return static_cast<uint32_t>(code_.local_count + depth_ - distance);
}

uint32_t Decoder::checked(uint32_t index, size_t limit) {
    is_out_of_range_ |= index >= limit;
    return index < limit ? index : 0;
}

void Decoder::begin(uint16_t handler) {
    Stored& word = words_[at_];
    if (word.count++ == 0)
        word.first = decoded_.instructions.size();
    decoded_.instructions.push_back(
        {word.offset, handler, word.number, static_cast<uint32_t>(decoded_.operands.size()), word.argument});
}

void Decoder::add(const Request& request) {
    begin(request.handler);
    uint32_t popped = from_top(request.pops);
    uint32_t pushed = popped;
    if (is_out_of_range_ |= depth_ + request.pushes > Code::max_registers; is_out_of_range_)
        return;
    std::vector<uint32_t>& operands = decoded_.operands;
    const uint32_t* borrowed = request.borrowed.begin();
    bool is_first_slot = true;
    const InstructionLayout& layout = opcodes(thread_)[request.handler]->layout;
    for (OperandKind kind : std::span{layout.kinds, layout.count}) {
        switch (kind) {
        case OperandKind::Result:
        case OperandKind::Out:
            operands.push_back(pushed++);
            break;
        case OperandKind::Outs:  // The first goes on top.
            operands.push_back(request.pushes);
            for (uint32_t left = request.pushes; left-- > 0;)
                operands.push_back(pushed + left);
            break;
        case OperandKind::Source:
            operands.push_back(borrowed != request.borrowed.end() ? *borrowed++ << 1 : popped++ << 1 | 1);
            break;
        case OperandKind::Sources:
            operands.push_back(from_top(0) - popped);
            while (popped < from_top(0))
                operands.push_back(popped++ << 1 | 1);
            break;
        case OperandKind::Constant:
        case OperandKind::Name:
            operands.push_back(request.table_index);
            break;
        case OperandKind::Slot:
            operands.push_back(std::exchange(is_first_slot, false) ? request.slot : request.second_slot);
            break;
        case OperandKind::Target:
            operands.push_back(request.target);
            break;
        case OperandKind::Immediate:
        case OperandKind::Operator:
        case OperandKind::Comparison:
            operands.push_back(request.immediate);
            break;
        case OperandKind::Context:
        case OperandKind::Cache:
            break;
        }
    }
    depth_ += int64_t{request.pushes} - request.pops;
}

void Decoder::add_prologue() {
    if (code_.free_count > 0)
        add({.handler = handler_named("COPY_FREE_VARS")});
    for (uint32_t slot : cells_) {
        if ((code_.local_kind(slot) & (CellLocal | HiddenLocal)) == CellLocal)
            add({.handler = handler_named("MAKE_CELL"), .slot = slot});
    }
    if (code_.has(IsGenerator) || code_.has(IsCoroutine) || code_.has(IsAsyncGenerator))
        add({.handler = handler_named("MAKE_GENERATOR")});
    if (words_[0].number != encoding.resume)
        add({.handler = handlers_.of_word[encoding.resume]});
}

void Decoder::swap(uint32_t distance) {
    add({.handler = handlers_.of_word[RotTwo], .slot = from_top(1), .second_slot = from_top(distance)});
}

void Decoder::rotate(uint32_t count) {
    for (uint32_t distance = count; distance > 1 && !is_out_of_range_; --distance)
        swap(distance);
}

void Decoder::copy_top(uint32_t count) {
    for (uint32_t left = count; left > 0 && !is_out_of_range_; --left)
        copy(from_top(count));
}

void Decoder::run_intrinsic(uint32_t number) {
    uint32_t operand_count = intrinsics(thread_)[checked(number, intrinsics(thread_).size())].operand_count;
    add({.handler = handler_named("INTRINSIC"), .pops = operand_count, .pushes = 1, .immediate = number});
}

uint32_t Decoder::constant_before(int count) {
    size_t at = at_;
    while (count > 0 && at > 0)
        count -= words_[--at].number != encoding.extended_arg;
    is_out_of_range_ |= count > 0 || words_[at].number != LoadConst;
    return words_[at].argument;
}

// The IR instruction that a word stands for, as far as its first integer goes.
ir::Instruction Decoder::meaning_of(const Word& word, uint32_t argument) {
    ir::Instruction meaning{.op = word.op, .a = word.argument == Argument::None ? word.variant : argument};
    if (word.argument == Argument::Local)
        meaning.a = checked(argument, code_.local_names->length());
    else if (word.argument == Argument::Cell)
        meaning.a = cells_.empty() ? checked(argument, 0) : cells_[checked(argument, cells_.size())];
    else if (word.intrinsic)
        meaning.a = handlers_.intrinsic_of_word[word.number];
    return meaning;
}

Result<void> Decoder::decode_overlay(const Stored& stored) {
    size_t handler = handlers_.first_overlay + stored.number - FirstOverlay;
    if (stored.number < FirstOverlay || handler >= opcodes(thread_).size())
        return malformed("an opcode is unknown");
    add({.handler = static_cast<uint16_t>(handler), .pops = stored.argument, .pushes = 1});
    return {};
}

Result<void> Decoder::decode_word(const Stored& stored) {
    const Word* word = word_numbered(stored.number);
    if (!word)
        return decode_overlay(stored);
    ir::Instruction meaning = meaning_of(*word, stored.argument);
    ir::StackEffect effect = ir::stack_effect(meaning, false);
    Request request{.handler = handlers_.of_word[word->number],
                    .pops = effect.pops,
                    .pushes = effect.pushes,
                    .slot = meaning.a,
                    .immediate = meaning.a,
                    .table_index = stored.argument};
    if (ir::is_jump(meaning.op)) {
        request.target = stored.argument + (word->argument == Argument::Relative ? next_offset() : 0);
        ir::StackEffect taken = ir::stack_effect(meaning, true);
        if (taken.pops > depth_)
            return malformed("an operand or the stack is out of range");
        TRY(reach(request.target, depth_ - taken.pops + taken.pushes));
    }
    if (!decode_own(stored, request) && !decode_common(*word, stored, request))
        decode_by_operation(meaning, request);
    return {};
}

bool Decoder::decode_common(const Word& word, const Stored& stored, Request& request) {
    if (word.intrinsic && word.op == Op::Count) {
        run_intrinsic(request.immediate);
        pop();
        return true;
    }
    switch (stored.number) {
    case RotThree:
        rotate(3);
        return true;
    case ImportName:
        request.pops = 2;
        request.pushes = 1;
        return false;
    case ImportFrom:
        add({.handler = request.handler, .pushes = 1, .borrowed = {from_top(1)}, .table_index = stored.argument});
        return true;
    case CompareOperation:
        if (stored.argument >= compare_in) {
            request.handler = handler_named(stored.argument < compare_is ? "CONTAINS" : "IS");
            request.immediate = checked(stored.argument, compare_is + 2) & 1;
        }
        return false;
    case BuildSlice:
        if (stored.argument == 2)
            request = {.handler = handler_named("BUILD_BOUNDS"), .pops = 2, .pushes = 1};
        return false;
    default:
        return false;
    }
}

void Decoder::decode_by_operation(const ir::Instruction& meaning, Request request) {
    uint32_t a = meaning.a;
    switch (meaning.op) {
    case Op::Copy:
        return copy(from_top(std::max(a, 1U)));
    case Op::Swap:
        return swap(std::max(a, 1U));
    case Op::LoadClosure:
        return copy(a);
    case Op::StoreLocal:
        begin(request.handler);
        decoded_.operands.insert(decoded_.operands.end(), {a, from_top(1) << 1 | 1});
        --depth_;
        return;
    case Op::Binary:
    case Op::InPlace:
        request.immediate = Operator::code(static_cast<BinaryOp>(a), meaning.op == Op::InPlace);
        return add(request);
    case Op::ListAppend:
    case Op::ListExtend:
    case Op::SetAdd:
    case Op::SetUpdate:
    case Op::DictAdd:
    case Op::DictUpdate:
        return add(
            {.handler = request.handler, .pops = request.pops, .borrowed = {from_top(int64_t{a} + request.pops)}});
    case Op::DictMerge:
        return add(
            {.handler = request.handler, .pops = 1, .borrowed = {from_top(int64_t{a} + 3), from_top(int64_t{a} + 1)}});
    case Op::MatchException:
        return add({.handler = request.handler, .pops = 1, .pushes = 1, .borrowed = {from_top(2)}});
    case Op::JumpIfFalseOrPop:
    case Op::JumpIfTrueOrPop:
        add({.handler = request.handler, .borrowed = {from_top(1)}, .target = request.target});
        return pop();
    case Op::ForIter:
        return add({.handler = request.handler, .pushes = 1, .slot = from_top(1), .target = request.target});
    case Op::YieldFrom:
        request.slot = from_top(2);
        request.second_slot = from_top(1);
        return add(request);
    case Op::Yield:
        add(request);
        return add({.handler = handlers_.of_word[encoding.resume]});
    case Op::Intrinsic:
        return run_intrinsic(a);
    default:
        return add(request);
    }
}

}  // namespace pycore::stack_set
