// IR to a stack machine's code. Most IR instructions are one row of the table. A set overrides emit_own() for the rest.
#pragma once

#include "pycore/code_writer.h"
#include "stack_machine.h"

namespace pycore::stack_set {

using Instructions = std::span<const ir::Instruction>;

inline bool has(Instructions code, size_t position, ir::Op op, uint32_t a = 0) {
    return position < code.size() && code[position].op == op && code[position].a == a;
}
inline bool has_none(Instructions code, size_t position) {
    return has(code, position, ir::Op::LoadConst) && code[position].value.is_none();
}

class Emitter {
public:
    Emitter(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children)
        : thread_{thread}, unit_{unit}, children_{children}, writer_{thread, unit}, cells_{cell_slots(unit.locals)} {}

    Result<Ref<Code>> run();

protected:
    ~Emitter() = default;

    // Gives the number of instructions that it has dealt with, which is 0 to leave the first to the table.
    virtual Result<size_t> emit_own(Instructions code) = 0;

    Result<void> emit_one(const ir::Instruction& instruction);
    void emit(uint8_t number, uint32_t argument = 0, ir::BlockId target = ir::no_block) {
        words_.push_back({number, argument, target, block_, span_, 0, encoding.size_of(number)});
    }
    Result<void> emit_constant(Value value);
    bool has_intrinsic(Instructions code, size_t position, std::string_view name) const;
    // For code that pushes more than its IR does. It is counted from the depth before that IR.
    void need_room(size_t count) { extra_depth_ = std::max(extra_depth_, static_cast<uint32_t>(count)); }

    Thread& thread_;
    const ir::Unit& unit_;
    std::span<const Ref<Code>> children_;
    CodeWriter writer_;
    Span span_;

private:
    struct Emitted {
        uint8_t number;
        uint32_t argument;
        ir::BlockId target;
        ir::BlockId block;
        Span span;
        uint32_t offset;
        uint32_t size;  // With its EXTENDED_ARGs.
    };

    Raised lacks(const std::string& what, Span span);
    Result<void> emit_block(uint32_t depth);
    size_t emit_sequence(Instructions code);
    const Word* word_for(Instructions code, ir::Op op) const;
    Result<uint32_t> argument_for(const Word& word, uint32_t a, Value value);
    uint32_t offset_of(ir::BlockId block) const { return words_[block_starts_[block]].offset; }
    bool assign_offsets();
    Result<Ref<Code>> write();

    std::vector<uint32_t> cells_;
    std::vector<Emitted> words_;
    std::vector<size_t> block_starts_;  // Positions in words_.
    ir::BlockId block_ = 0;
    uint32_t max_depth_ = 0;
    uint32_t extra_depth_ = 0;
};

}  // namespace pycore::stack_set
