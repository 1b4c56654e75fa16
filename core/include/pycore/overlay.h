// Overlays: plugins that add opcodes to the active set, or give an operation a new meaning. They work under every set
// that encodes ir::Op::Overlay. An added opcode takes only sources (Value, Owned) and gives a result.
#pragma once

#include <optional>

#include "pycore/ir.h"

namespace pycore {

struct Opcode;

// The instruction that runs an opcode given to add_opcode(), for a pass to put in place of what it stands for.
ir::Instruction overlay_instruction(Thread& thread, const Opcode& opcode, Span span);

// Adds the opcode, and emits it for every `op` whose first integer is `which` (for every `op`, if none is given).
// That happens before the IR passes, so no fold, form or fusion of the original ever sees such an instruction.
Result<void> replace_operation(Thread& thread, ir::Op op, std::optional<uint32_t> which, const Opcode& opcode);
Result<void> apply_replacements(Thread& thread, ir::Unit& unit);  // To its children too. The pipeline calls this.

// Whether add_opcode() has replaced one of the set's own. Passes that rely on what those do must then stand back.
bool has_replaced_opcodes(Thread& thread);

}  // namespace pycore
