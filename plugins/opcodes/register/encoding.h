// The stored form of register code: packed numbers, each instruction being its opcode's number and then its operands.
// A zero pads it to an even length, since Lib halves an offset to find its position.
#pragma once

#include "pycore/code_writer.h"
#include "pycore/opcode.h"

namespace pycore::register_set {

struct Instruction {
    uint16_t opcode = 0;
    uint32_t first_operand = 0;
    ir::BlockId block = 0;  // That it belongs to.
    Span span;
};

// Operands are as DecodedCode has them, but for targets, which are blocks.
struct Listing {
    std::vector<Instruction> instructions;
    std::vector<uint32_t> operands;
    std::vector<uint32_t> block_starts;  // Positions in `instructions`.
};

// Gives the stored bytes, and tells the writer where each came from.
std::string encode(Thread& thread, const Listing& listing, const ir::Unit& unit, CodeWriter& writer);
Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded);

}  // namespace pycore::register_set
