// What folding IR and folding trees share.
#pragma once

#include "pycore/ast.h"
#include "pycore/slots.h"

namespace pycore {

// These give empty for an operation that is better left to run time.
Result<Owned> fold_unary(Thread& thread, UnaryOp op, Value operand);
Result<Owned> fold_binary(Thread& thread, BinaryOp op, Value left, Value right);
// Turns a failure into empty, unless it is such as KeyboardInterrupt.
Result<Owned> unless_failed(Thread& thread, Result<Owned> outcome);

Result<void> fold_tree(Thread& thread, ast::Tree& tree, bool is_debug);

}  // namespace pycore
