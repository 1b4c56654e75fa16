// The builders of python27.gram. What Python 3's tree cannot say becomes a call of one of the dialect's intrinsics.
#pragma once

#include "../reader.h"

namespace pycore::pgen::python27 {

// The bits of the features that change how text is read.
inline constexpr uint32_t print_function = 0x10000;
inline constexpr uint32_t unicode_literals = 0x20000;

// statements.cpp
std::span<const Builder> statement_builders();
Result<ast::Arguments*> read_parameter_list(Reader& parent);  // Empty ones, if no varargslist comes next.

// expressions.cpp
std::span<const Builder> expression_builders();
Result<Expr*> build_expression(parsing::Context& context, const Concrete& node);
Result<Expr*> read_call(Reader& parent, Expr* callee, Span start);  // After the opening bracket.

// targets.cpp
Raised reject_node(parsing::Context& context, Span span, std::string_view message);  // A SyntaxError with no offset.
Result<Str*> bindable(parsing::Context& context, Str* name, Span span);
Result<Expr*> as_target(parsing::Context& context, Expr* target, ast::Context use = ast::Context::Store);

// literals.cpp
Result<Owned> number_value(parsing::Context& context, const Token& token, bool is_negated);
Result<Owned> string_value(parsing::Context& context, std::span<const Token> adjacent);

inline Expr* intrinsic_call(ast::Tree& tree, Thread& thread, Span span, std::string_view name, Seq<Expr*> operands) {
    return tree.make<ast::IntrinsicCall>(span, tree.identifier(thread, name), operands);
}
inline Expr* intrinsic_call(Reader& reader, std::string_view name, std::initializer_list<Expr*> operands) {
    return intrinsic_call(reader.tree(), reader.thread(), reader.span(), name, reader.tree().seq(operands));
}

}  // namespace pycore::pgen::python27
