// The stack opcode set's stored form: two bytes to an instruction, a number and an argument, as in CPython 3.8.
#pragma once

#include "../shared/stack_machine.h"

namespace pycore::stack_set {

inline constexpr const char* set_name = "stack";

// More of the stored opcodes that need more than their row in the table.
enum Number : uint8_t {
    DupTopTwo = 5,
    BinarySubscr = 25,
    Resume = 30,
    UnpackEx = 94,
    CallFunctionKw = 141,
    ExtendedArg = 144,
    FormatValue = 155,
    CallMethodKw = 170,
    LoadSuperAttr = 171,
    LoadSuperMethod = 172,
};

// FORMAT_VALUE's argument is a position in this, plus has_format_spec.
inline constexpr char conversions[] = {0, 's', 'r', 'a'};
inline constexpr uint32_t has_format_spec = 4;

}  // namespace pycore::stack_set
