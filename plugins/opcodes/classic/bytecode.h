// The classic opcode set's stored form, as in CPython 2.7: one byte, and from number 90 on two more for an argument.
#pragma once

#include "../shared/stack_machine.h"

namespace pycore::stack_set {

// More of the stored opcodes that need more than their row in the table.
enum Number : uint8_t {
    RotFour = 5,
    ReadSlice = 30,  // Each of these three is followed by three more. Adding 1 gives it a start, and adding 2 a stop.
    EnterHandler = 35,
    StoreSlice = 40,
    DeleteSlice = 50,
    StoreMap = 54,
    ExecStatement = 85,
    DupTopX = 99,
    BuildList = 103,
    BuildMap = 105,
    LoadGlobal = 116,
    RaiseVarargs = 130,
    CallFunction = 131,
    MakeClosure = 134,
    MapAdd = 147,
};

inline constexpr uint32_t before_spread_calls = 139;  // Adding the bits of a CallShape gives the three.
inline constexpr uint32_t compare_exception = 10;
inline constexpr const char* raise_intrinsics[] = {"Raise0", "Raise1", "Raise2", "Raise3"};

}  // namespace pycore::stack_set
