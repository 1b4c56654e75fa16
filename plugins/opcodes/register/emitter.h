#pragma once

#include "pycore/opcode.h"

namespace pycore::register_set {

Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children);

}  // namespace pycore::register_set
