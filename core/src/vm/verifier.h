// Code that a program put together is checked, when it is linked, for reads of registers that may be empty.
#pragma once

#include <optional>

#include "vm/linked_code.h"

namespace pycore {

// The registers that a decoded instruction names.
struct RegisterOperands {
    void read(const Opcode& opcode, const uint32_t* operand);

    std::vector<uint32_t> sources;  // Each doubled, plus one if it is consumed.
    std::vector<uint32_t> outputs;
    std::vector<uint32_t> slots;
    std::optional<uint32_t> target;  // An offset.
};

// Spares code, and the code within it, that check. For what the compiler made, directly or through its cache.
void trust(Code& code);
bool is_trusted(const Code& code);

// The linker has checked every operand's range. Builds with assertions also verify trusted code.
Result<void> verify(Thread& thread, const Code& code, const DecodedCode& decoded, const LinkedCode& linked);

}  // namespace pycore
