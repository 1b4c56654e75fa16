// IR to wordcode. Most IR instructions are one word; the cases here are where CPython 3.8 says things differently.
#include <algorithm>

#include "pycore/code_writer.h"
#include "pycore/core_intrinsics.h"
#include "pycore/exception.h"
#include "wordcode.h"

namespace pycore::stack_set {
namespace {

using ir::Op;
using Instructions = std::span<const ir::Instruction>;

struct Emitted {
    uint8_t number;
    uint32_t argument;
    ir::BlockId target;
    ir::BlockId block;
    Span span;
    uint32_t offset = 0;
    uint32_t size = 2;  // With its EXTENDED_ARGs.
};

bool has(Instructions code, size_t position, Op op, uint32_t a = 0) {
    return position < code.size() && code[position].op == op && code[position].a == a;
}

bool has_intrinsic(Instructions code, size_t position, CoreIntrinsic which) {
    return has(code, position, Op::Intrinsic, static_cast<uint32_t>(which));
}

class Emitter {
public:
    Emitter(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children)
        : thread_{thread}, unit_{unit}, children_{children}, writer_{thread, unit}, cells_{cell_slots(unit.locals)} {}

    Result<Ref<Code>> run() {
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

private:
    // A copy of this set may leave rows out of the table, and then runs the programs that need none of them.
    Raised lacks(const std::string& what, Span span) {
        return raise_unsupported(thread_, set_name,
                                 what + ", at " + unit_.header.filename->utf8() + ":" + std::to_string(span.line));
    }

    void emit(uint8_t number, uint32_t argument = 0, ir::BlockId target = ir::no_block) {
        words_.push_back({number, argument, target, block_, span_});
    }

    Result<void> emit_constant(Value value) {
        emit(LoadConst, TRY(writer_.constant(value)));
        return {};
    }

    Result<void> emit_block(uint32_t depth) {
        Instructions code = unit_.blocks[block_].instructions;
        while (!code.empty()) {
            span_ = code[0].span;
            size_t count = emit_sequence(code);
            if (count == 0) {
                TRY(emit_one(code[0]));
                count = 1;
            }
            for (const ir::Instruction& done : code.first(count)) {
                ir::StackEffect effect = ir::stack_effect(done, false);
                max_depth_ = std::max({max_depth_, depth + extra_depth(done), depth + effect.pushes - effect.pops});
                depth += effect.pushes - effect.pops;
                if (!ir::falls_through(done.op))
                    return {};
            }
            code = code.subspan(count);
        }
        return {};
    }

    // The constants that are pushed for an instruction in wordcode, but not in the IR.
    static uint32_t extra_depth(const ir::Instruction& instruction) {
        switch (instruction.op) {
        case Op::MakeFunction:
            return 2;
        case Op::JumpIfNone:
        case Op::JumpIfNotNone:
        case Op::GetSlice:
        case Op::MakeGenerator:
            return 1;
        case Op::Call:
        case Op::CallMethod:
            return instruction.value ? 1 : 0;
        default:
            return 0;
        }
    }

    // Gives the number of instructions that it has dealt with, which is 0 if they start no known sequence.
    size_t emit_sequence(Instructions code) {
        auto is_name = [&](size_t position) {
            return has(code, position, Op::LoadConst) && code[position].value.is<Str>();
        };
        auto replace = [&](size_t count, uint8_t number, Value name = {}) {
            emit(number, name ? writer_.name(name) : 0);
            return count;
        };
        if (has(code, 0, Op::Copy, 2) && has(code, 1, Op::Copy, 2))
            return replace(2, DupTopTwo);
        if (has(code, 0, Op::Swap, 3) && has(code, 1, Op::Swap, 2))
            return replace(2, RotThree);
        if (has(code, 0, Op::Swap, 2) && has(code, 1, Op::Copy, 2)) {
            emit(DupTop);
            return replace(2, RotThree);
        }
        if (has(code, 0, Op::LoadConst) && code[0].value.is_none() && has(code, 1, Op::BuildSlice)) {
            span_ = code[1].span;
            emit(BuildSlice, 2);
            return 2;
        }
        if (is_name(0) && has_intrinsic(code, 1, CoreIntrinsic::ImportName))
            return replace(2, ImportName, code[0].value);
        if (has(code, 0, Op::Copy, 1) && is_name(1) && has_intrinsic(code, 2, CoreIntrinsic::ImportFrom))
            return replace(3, ImportFrom, code[1].value);
        if (is_name(0) && has_intrinsic(code, 1, CoreIntrinsic::ImportFrom)) {
            replace(2, ImportFrom, code[0].value);
            emit(RotTwo);
            return replace(2, PopTop);
        }
        for (uint8_t number : {PrintExpr, ImportStar, SetupAnnotations}) {
            const Word* word = word_numbered(number);
            if (word && has(code, 1, Op::Pop) && has(code, 0, Op::Intrinsic, word->variant))
                return replace(2, number);
        }
        return 0;
    }

    Result<void> emit_one(const ir::Instruction& instruction) {
        uint32_t a = instruction.a;
        switch (instruction.op) {
        case Op::MakeCell:
            if (unit_.locals[a].kind & HiddenLocal)
                break;
            return {};
        case Op::CopyFreeVars:
        case Op::MakeGenerator:
            return {};
        case Op::Resume:
            // The prologue needs an offset of its own if a frame can rest in it.
            if (unit_.header.code_flags & (IsGenerator | IsCoroutine | IsAsyncGenerator))
                emit(Resume);
            else
                writer_.place(0, 0, span_, unit_.blocks[block_], 0);
            return {};
        case Op::Jump:
            emit(instruction.target > block_ ? JumpForward : JumpAbsolute, 0, instruction.target);
            return {};
        case Op::JumpIfNone:
        case Op::JumpIfNotNone:
            TRY(emit_constant(None));
            emit(CompareOperation, compare_is + (instruction.op == Op::JumpIfNone));
            emit(PopJumpIfFalse, 0, instruction.target);
            return {};
        case Op::Is:
        case Op::Contains:
            emit(CompareOperation, (instruction.op == Op::Is ? compare_is : compare_in) + (a != 0));
            return {};
        case Op::GetSlice:
            emit(BuildSlice, 2);
            emit(BinarySubscr);
            return {};
        case Op::BuildSlice:
            a = 3;
            break;
        case Op::UnpackStar:
            a |= instruction.b << 8;
            break;
        case Op::Format:
            a = static_cast<uint32_t>(std::ranges::find(conversions, a) - conversions) +
                (instruction.b ? has_format_spec : 0);
            break;
        case Op::MakeFunction:
            TRY(emit_constant(children_[instruction.b]));
            TRY(emit_constant(children_[instruction.b]->qualified_name));
            break;
        case Op::Call:
        case Op::CallMethod:
            if (!instruction.value)
                break;
            TRY(emit_constant(instruction.value));
            emit(instruction.op == Op::Call ? CallFunctionKw : CallMethodKw, a);
            return {};
        case Op::LoadSuperAttr:
        case Op::LoadSuperMethod:
            a = writer_.name(instruction.value) << 1 | (a != 0);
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
        const Word* word = word_for(instruction);
        if (!word)
            return lacks(ir::name_of(instruction.op), span_);
        emit(word->number, TRY(argument_for(*word, a, instruction.value)), instruction.target);
        return {};
    }

    Result<uint32_t> argument_for(const Word& word, uint32_t a, Value value) {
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

    uint32_t offset_of(ir::BlockId block) const { return words_[block_starts_[block]].offset; }

    // A jump that grows moves others' targets, so this is repeated until it says that nothing grew.
    bool assign_offsets() {
        uint32_t offset = 0;
        for (Emitted& word : words_)
            word.offset = std::exchange(offset, offset + word.size);
        bool is_settled = true;
        for (Emitted& word : words_) {
            if (word.target != ir::no_block) {
                bool is_relative = word_numbered(word.number)->argument == Argument::Relative;
                word.argument = offset_of(word.target) - (is_relative ? word.offset + word.size : 0);
            }
            for (; uint64_t{word.argument} >> word.size * 4 != 0; word.size += 2)
                is_settled = false;
        }
        return is_settled;
    }

    Result<Ref<Code>> write() {
        std::string bytes;
        for (const Emitted& word : words_) {
            for (uint32_t left = word.size / 2; left-- > 0;) {
                bytes += static_cast<char>(left > 0 ? uint8_t{ExtendedArg} : word.number);
                bytes += static_cast<char>(word.argument >> left * 8);
            }
            const ir::Block& block = unit_.blocks[word.block];
            writer_.place(word.offset, word.offset + word.size, word.span, block,
                          block.handler == ir::no_block ? 0 : offset_of(block.handler));
        }
        return writer_.finish(bytes, max_depth_);
    }

    Thread& thread_;
    const ir::Unit& unit_;
    std::span<const Ref<Code>> children_;
    CodeWriter writer_;
    std::vector<uint32_t> cells_;
    std::vector<Emitted> words_;
    std::vector<size_t> block_starts_;  // Positions in words_.
    ir::BlockId block_ = 0;
    Span span_;
    uint32_t max_depth_ = 0;
};

}  // namespace

Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children) {
    return Emitter{thread, unit, children}.run();
}

}  // namespace pycore::stack_set
