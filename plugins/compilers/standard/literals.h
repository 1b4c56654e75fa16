// What can be told of an expression without running it, and the warnings that follow.
#pragma once

#include "pycore/ast.h"

namespace pycore::compiler {

// The value of a constant, a signed number or a complex literal such as `1 + 2j`. Otherwise empty.
Result<Owned> literal_value(Thread& thread, const ast::Expr& node);
// Whether it is made of constants, operators and tuples alone.
bool is_constant_expression(const ast::Expr& node);
// The same with names, attributes and subscripts too: there is no call, assignment or suspension in it.
bool only_reads(const ast::Expr& node);

Result<void> warn_of_callee(Thread& thread, const ast::Tree& tree, const ast::Expr& callee);
Result<void> warn_of_subscript(Thread& thread, const ast::Tree& tree, const ast::Subscript& node);
Result<void> warn_of_identity_test(Thread& thread, const ast::Tree& tree, const ast::Compare& node);

// An annotation's source text, as `from __future__ import annotations` stores it.
Result<Ref<Str>> unparse(Thread& thread, const ast::Expr& node);

}  // namespace pycore::compiler
