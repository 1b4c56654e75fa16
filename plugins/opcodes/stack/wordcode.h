// The stack opcode set's stored form: two bytes to an instruction, a number and an argument, as in CPython 3.8.
// EXTENDED_ARG in front supplies a further high byte. Position i of the stack is temporary i of the frame.
//
// A function's prologue is not stored: the decoder infers it from the code's locals and flags.
// Its position is an empty run at offset 0.
#pragma once

#include "pycore/ir_edit.h"
#include "pycore/opcode.h"

namespace pycore::stack_set {

inline constexpr const char* set_name = "stack";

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
    ir::Op op;                      // What it does. Op::Count if that takes more than one IR instruction to say.
    const char* handler = nullptr;  // The opcode that runs it, if that has another name.
    uint32_t variant = 0;           // The IR instruction's `a`, if the argument is None.
};

// The stored opcodes that need more than their row in the table.
enum Number : uint8_t {
    PopTop = 1,
    RotTwo = 2,
    RotThree = 3,
    DupTop = 4,
    DupTopTwo = 5,
    Nop = 9,
    BinarySubscr = 25,
    Resume = 30,
    PrintExpr = 70,
    ImportStar = 84,
    SetupAnnotations = 85,
    UnpackEx = 94,
    LoadConst = 100,
    CompareOperation = 107,
    ImportName = 108,
    ImportFrom = 109,
    JumpForward = 110,
    JumpAbsolute = 113,
    PopJumpIfFalse = 114,
    PopJumpIfTrue = 115,
    MakeFunction = 132,
    BuildSlice = 133,
    CallFunctionKw = 141,
    ExtendedArg = 144,
    FormatValue = 155,
    CallMethodKw = 170,
    LoadSuperAttr = 171,
    LoadSuperMethod = 172,
    CallIntrinsic = 173,
    FirstOverlay = 200,  // From here, the opcodes that overlays add. The argument is the number of operands.
};

// COMPARE_OP's arguments, after those that are a CompareOp. Adding 1 negates.
inline constexpr uint32_t compare_in = 6;
inline constexpr uint32_t compare_is = 8;
// FORMAT_VALUE's argument is a position in this, plus has_format_spec.
inline constexpr char conversions[] = {0, 's', 'r', 'a'};
inline constexpr uint32_t has_format_spec = 4;

const Word* word_numbered(unsigned number);  // Or null.
// The word that does just what the instruction does, or null.
const Word* word_for(const ir::Instruction& instruction);

// What the set knows of its interpreter's opcodes.
struct Handlers {
    uint16_t of_word[256]{};
    size_t first_overlay = 0;
};

// The slots of the cells, by name, and then those of the free variables.
std::vector<uint32_t> cell_slots(std::span<const ir::Local> locals);
std::vector<uint32_t> cell_slots(const Code& code);

Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children);
Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded);

}  // namespace pycore::stack_set
