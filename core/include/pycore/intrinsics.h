// Operations too rare to need an opcode in every set: imports, `with`, `match`, type parameters and the like.
// A plugin adds one to give its own syntax a meaning under any opcode set.
#pragma once

#include "pycore/result.h"

namespace pycore {

struct Intrinsic {
    const char* name;
    uint32_t operand_count;
    Result<Owned> (*run)(Thread&, Frame&, const Value* operands);
};

// The core's come first, then the plugins' in the order of loading. Stored code holds positions in this table.
// A plugin's that has the name and the operands of one of the core's also takes its place.
std::span<const Intrinsic> intrinsics(Thread& thread);

}  // namespace pycore
