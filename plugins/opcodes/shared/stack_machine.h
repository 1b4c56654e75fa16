// What the stack machines share. Each is a table of stored opcodes, which an emitter and a decoder of its own complete.
// Position i of the stack is temporary i of the frame.
//
// A function's prologue is not stored: the decoder infers it from the code's locals and flags.
// Its position is an empty run at offset 0.
#pragma once

#include <array>

#include "pycore/ir_edit.h"
#include "pycore/opcode.h"
#include "pycore/plugin.h"

namespace pycore::stack_set {

enum class Argument : uint8_t {
    None,
    Count,  // The IR instruction's `a`.
    Constant,
    Name,
    Local,
    Cell,      // A position in co_cellvars + co_freevars.
    Absolute,  // A jump's target, in bytes.
    Relative,  // The same, counted from the next instruction.
    Special,   // The emitter and the decoder each have a case for it.
};

struct Word {
    uint8_t number;
    const char* name;
    Argument argument;
    ir::Op op;                        // What it does. Op::Count if that takes more than one IR instruction to say.
    const char* handler = nullptr;    // The opcode that runs it, if that has another name.
    uint32_t variant = 0;             // The IR instruction's `a`, if the argument is None.
    const char* intrinsic = nullptr;  // The one that it runs. If `op` is Op::Count, the result is dropped.
};

template <class Which>
constexpr Word variant(uint8_t number, const char* name, ir::Op op, const char* handler, Which which) {
    return {number, name, Argument::None, op, handler, static_cast<uint32_t>(which)};
}
constexpr Word unary(uint8_t number, const char* name, UnaryOp op) {
    return variant(number, name, ir::Op::Unary, "UNARY", op);
}
constexpr Word binary(uint8_t number, const char* name, BinaryOp op) {
    return variant(number, name, ir::Op::Binary, "BINARY", op);
}
constexpr Word in_place(uint8_t number, const char* name, BinaryOp op) {
    return variant(number, name, ir::Op::InPlace, "BINARY", op);
}
constexpr Word intrinsic(uint8_t number, const char* name, const char* which) {
    return {number, name, Argument::None, ir::Op::Intrinsic, "INTRINSIC", 0, which};
}
constexpr Word statement(uint8_t number, const char* name, const char* which) {
    return {number, name, Argument::None, ir::Op::Count, "INTRINSIC", 0, which};
}

// The stored opcodes that need more than their row in the table, and have one number in every CPython.
enum CommonNumber : uint8_t {
    PopTop = 1,
    RotTwo = 2,
    RotThree = 3,
    DupTop = 4,
    Nop = 9,
    LoadConst = 100,
    CompareOperation = 107,
    ImportName = 108,
    ImportFrom = 109,
    JumpForward = 110,
    JumpAbsolute = 113,
    PopJumpIfFalse = 114,
    MakeFunction = 132,
    BuildSlice = 133,
    CallIntrinsic = 173,
    FirstOverlay = 200,  // From here, the opcodes that overlays add. The argument is the number of operands.
};

// COMPARE_OP's arguments, after those that are a CompareOp. Adding 1 negates.
inline constexpr uint32_t compare_in = 6;
inline constexpr uint32_t compare_is = 8;

using WordsByNumber = std::array<const Word*, 256>;
constexpr WordsByNumber index_words(std::span<const Word> words) {
    WordsByNumber table{};
    for (const Word& word : words)
        table[word.number] = &word;
    return table;
}

struct Encoding {
    // An instruction is its number and then, low byte first, its argument.
    uint32_t size_of(uint8_t number) const { return number < first_with_argument ? 1 : 1 + argument_size; }

    const char* set_name;
    std::span<const Word> words;
    const WordsByNumber& by_number;
    uint8_t first_with_argument;
    uint32_t argument_size;
    uint8_t extended_arg;  // In front of an instruction, it supplies higher bytes of the argument.
    uint8_t resume;
    // What a listing says of an argument that is Special.
    std::string (*special_text)(const Code&, unsigned number, size_t argument);
};

// Each set defines these three.
extern const Encoding encoding;
Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children);
Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded);

// Adds the handlers, the set's own among them, and registers the set.
Result<void> install_set(Registry& registry, std::span<const Opcode> own_opcodes);

inline const Word* word_numbered(unsigned number) {  // Or null.
    return number < encoding.by_number.size() ? encoding.by_number[number] : nullptr;
}

// What the set knows of its interpreter's opcodes and intrinsics.
struct Handlers {
    uint16_t of_word[256]{};
    uint32_t intrinsic_of_word[256]{};
    size_t first_overlay = 0;
};

// The slots of the cells, by name, and then those of the free variables.
std::vector<uint32_t> cell_slots(std::span<const ir::Local> locals);
std::vector<uint32_t> cell_slots(const Code& code);

}  // namespace pycore::stack_set
