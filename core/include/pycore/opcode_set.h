// An opcode set as the pipeline and tools see it. opcode.h has the means to write one.
#pragma once

#include "pycore/ir.h"

namespace pycore {

struct Opcode;
struct DecodedCode;
struct ListedInstruction;

struct OpcodeSet {
    const char* name = nullptr;
    // Encodes a unit whose children have been assembled, in their order.
    Result<Ref<Code>> (*assemble)(Thread&, const ir::Unit&, std::span<const Ref<Code>> children) = nullptr;
    // Reads stored instructions, which may be damaged. The core checks the operands.
    Result<void> (*decode)(Thread&, const Code&, DecodedCode& decoded) = nullptr;
    // The name of each opcode by its number in stored code, or null.
    const char* (*stored_name)(Thread&, unsigned number) = nullptr;

    // The rest is for a set whose stored instructions are not the opcodes that they are decoded to.
    // Replaces the argument, meaning and operands that a listing took from the decoded instruction.
    Result<void> (*describe)(Thread&, const Code&, ListedInstruction&) = nullptr;
    // What a stored opcode's argument is, as the `opcode` module's lists have it: "const", "jrel", "arg". Or null.
    const char* (*argument_kind)(unsigned number) = nullptr;
    bool numbers_cells_by_name = false;  // co_cellvars is sorted, and not in the order of slots.
};

// Makes a set the interpreter's own. Its plugin has already added its opcodes.
Result<void> activate_opcodes(Thread& thread, const OpcodeSet& opcodes);
const OpcodeSet* active_opcodes(Thread& thread);
Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit);  // With its children.

// One instruction, for disassemblers.
struct ListedInstruction {
    uint32_t offset = 0;
    unsigned number = 0;
    const char* name = nullptr;
    int64_t argument = -1;  // The integer argument, if the set has one. Otherwise that of the constant or name.
    Owned meaning;          // The constant, name or jump target that it stands for, or empty.
    int64_t jump_target = -1;
    std::string operands;  // All of them, as text.
};
Result<std::vector<ListedInstruction>> list_instructions(Thread& thread, Code& code);

// Gives a thread its frame stack and dispatch table, and takes them away.
void prepare_to_run(Thread& thread);
void finish_running(Thread& thread);

}  // namespace pycore
