#include "emitter.h"

#include <algorithm>

#include "pycore/exception.h"
#include "pycore/intrinsics.h"

namespace pycore::stack_set {

using ir::Op;

Result<Ref<Code>> Emitter::run() {
    std::vector<int> depths = TRY(ir::entry_depths(thread_, unit_));
    for (block_ = 0; static_cast<size_t>(block_) < unit_.blocks.size(); ++block_) {
        block_starts_.push_back(words_.size());
        if (depths[block_] >= 0)
            TRY(emit_block(depths[block_]));
    }
    for (const Emitted& word : words_) {
        if (word.number < FirstOverlay && !word_numbered(word.number))
            return lacks("opcode " + std::to_string(word.number), word.span);
    }
    while (!assign_offsets()) {
    }
    return write();
}

// A copy of a set may leave rows out of the table, and then runs the programs that need none of them.
Raised Emitter::lacks(const std::string& what, Span span) {
    return raise_unsupported(thread_, encoding.set_name,
                             what + ", at " + unit_.header.filename->utf8() + ":" + std::to_string(span.line));
}

Result<void> Emitter::emit_constant(Value value) {
    emit(LoadConst, TRY(writer_.constant(value)));
    return {};
}

bool Emitter::has_intrinsic(Instructions code, size_t position, std::string_view name) const {
    return position < code.size() && code[position].op == Op::Intrinsic &&
           intrinsics(thread_)[code[position].a].name == name;
}

Result<void> Emitter::emit_block(uint32_t depth) {
    Instructions code = unit_.blocks[block_].instructions;
    while (!code.empty()) {
        span_ = code[0].span;
        size_t count = TRY(emit_own(code));
        if (count == 0)
            count = emit_sequence(code);
        if (count == 0) {
            TRY(emit_one(code[0]));
            count = 1;
        }
        max_depth_ = std::max(max_depth_, depth + std::exchange(extra_depth_, 0));
        for (const ir::Instruction& done : code.first(count)) {
            ir::StackEffect effect = ir::stack_effect(done, false);
            depth += effect.pushes - effect.pops;
            max_depth_ = std::max(max_depth_, depth);
            if (!ir::falls_through(done.op))
                return {};
        }
        code = code.subspan(count);
    }
    return {};
}

// The row that has this operation and does just what the first instruction does, or null.
const Word* Emitter::word_for(Instructions code, Op op) const {
    auto found = std::ranges::find_if(encoding.words, [&](const Word& word) {
        if (word.op != op)
            return false;
        if (word.intrinsic)
            return has_intrinsic(code, 0, word.intrinsic);
        return op != Op::Count && (word.argument != Argument::None || word.variant == code[0].a);
    });
    return found == encoding.words.end() ? nullptr : &*found;
}

// Gives the number of instructions that it has dealt with, which is 0 if they start no known sequence.
size_t Emitter::emit_sequence(Instructions code) {
    auto is_name = [&](size_t position) {
        return has(code, position, Op::LoadConst) && code[position].value.is<Str>();
    };
    auto replace = [&](size_t count, uint8_t number, Value name = {}) {
        emit(number, name ? writer_.name(name) : 0);
        return count;
    };
    if (has(code, 0, Op::Swap, 3) && has(code, 1, Op::Swap, 2))
        return replace(2, RotThree);
    if (has(code, 0, Op::Swap, 2) && has(code, 1, Op::Copy, 2)) {
        emit(DupTop);
        return replace(2, RotThree);
    }
    if (has_none(code, 0) && has(code, 1, Op::BuildSlice)) {
        span_ = code[1].span;
        emit(BuildSlice, 2);
        return 2;
    }
    if (is_name(0) && has_intrinsic(code, 1, "ImportName"))
        return replace(2, ImportName, code[0].value);
    if (has(code, 0, Op::Copy, 1) && is_name(1) && has_intrinsic(code, 2, "ImportFrom"))
        return replace(3, ImportFrom, code[1].value);
    if (is_name(0) && has_intrinsic(code, 1, "ImportFrom")) {
        replace(2, ImportFrom, code[0].value);
        emit(RotTwo);
        return replace(2, PopTop);
    }
    if (code[0].op == Op::Intrinsic && has(code, 1, Op::Pop)) {
        if (const Word* word = word_for(code, Op::Count)) {
            need_room(1);
            return replace(2, word->number);
        }
    }
    return 0;
}

Result<void> Emitter::emit_one(const ir::Instruction& instruction) {
    uint32_t a = instruction.a;
    switch (instruction.op) {
    case Op::MakeCell:
        if (unit_.locals[a].kind & HiddenLocal)
            break;
        return {};
    case Op::MakeGenerator:
        need_room(1);
        return {};
    case Op::CopyFreeVars:
        return {};
    case Op::Resume:
        // The prologue needs an offset of its own if a frame can rest in it.
        if (unit_.header.code_flags & (IsGenerator | IsCoroutine | IsAsyncGenerator))
            emit(encoding.resume);
        else
            writer_.place(0, 0, span_, unit_.blocks[block_], 0);
        return {};
    case Op::Jump:
        emit(instruction.target > block_ ? JumpForward : JumpAbsolute, 0, instruction.target);
        return {};
    case Op::JumpIfNone:
    case Op::JumpIfNotNone:
        need_room(1);
        TRY(emit_constant(None));
        emit(CompareOperation, compare_is + (instruction.op == Op::JumpIfNone));
        emit(PopJumpIfFalse, 0, instruction.target);
        return {};
    case Op::Is:
    case Op::Contains:
        emit(CompareOperation, (instruction.op == Op::Is ? compare_is : compare_in) + (a != 0));
        return {};
    case Op::BuildSlice:
        a = 3;
        break;
    case Op::Overlay:
        if (size_t added = a - thread_.state<Handlers>().first_overlay; added <= UINT8_MAX - FirstOverlay) {
            emit(FirstOverlay + added, instruction.b);
            return {};
        }
        break;
    default:
        break;
    }
    const Word* word = word_for({&instruction, 1}, instruction.op);
    if (!word)
        return lacks(ir::name_of(instruction.op), span_);
    emit(word->number, TRY(argument_for(*word, a, instruction.value)), instruction.target);
    return {};
}

Result<uint32_t> Emitter::argument_for(const Word& word, uint32_t a, Value value) {
    switch (word.argument) {
    case Argument::None:
        return 0U;
    case Argument::Constant:
        return writer_.constant(value);
    case Argument::Name:
        return writer_.name(value);
    case Argument::Cell:
        return std::ranges::find(cells_, a) - cells_.begin();
    default:
        return a;
    }
}

// A jump that grows moves others' targets, so this is repeated until it says that nothing grew.
bool Emitter::assign_offsets() {
    uint32_t offset = 0;
    for (Emitted& word : words_)
        word.offset = std::exchange(offset, offset + word.size);
    bool is_settled = true;
    for (Emitted& word : words_) {
        if (word.target != ir::no_block) {
            bool is_relative = word_numbered(word.number)->argument == Argument::Relative;
            word.argument = offset_of(word.target) - (is_relative ? word.offset + word.size : 0);
        }
        uint32_t step = 1 + encoding.argument_size;
        for (; uint64_t{word.argument} >> word.size / step * encoding.argument_size * 8 != 0; word.size += step)
            is_settled = false;
    }
    return is_settled;
}

Result<Ref<Code>> Emitter::write() {
    std::string bytes;
    for (const Emitted& word : words_) {
        uint32_t argument_size = encoding.size_of(word.number) - 1;
        for (uint32_t left = word.size / (1 + argument_size); left-- > 0;) {
            bytes += static_cast<char>(left > 0 ? encoding.extended_arg : word.number);
            for (uint32_t byte = 0; byte < argument_size; ++byte)
                bytes += static_cast<char>(word.argument >> (left * argument_size + byte) * 8);
        }
        const ir::Block& block = unit_.blocks[word.block];
        writer_.place(word.offset, word.offset + word.size, word.span, block,
                      block.handler == ir::no_block ? 0 : offset_of(block.handler));
    }
    return writer_.finish(bytes, max_depth_);
}

}  // namespace pycore::stack_set
