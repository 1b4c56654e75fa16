// The rest of an operator, for a caller that has itself run the left operand's method and been given NotImplemented.
// That order is right unless the right operand's type is a proper subclass of the left's.
#pragma once

#include "pycore/type.h"

namespace pycore {

// With `in_place`, the left operand's `in_place` slot must have declined too.
Result<Owned> binary_after_left(Thread& thread, BinaryOp op, Value left, Value right, bool in_place);
Result<Owned> in_place_after_left(Thread& thread, BinaryOp op, Value left, Value right);  // After that slot alone.
Result<Owned> compare_after_left(Thread& thread, CompareOp op, Value left, Value right);

}  // namespace pycore
