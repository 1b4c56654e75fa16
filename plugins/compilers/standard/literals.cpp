#include "literals.h"

#include <algorithm>

#include "pycore/language_rules.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/syntax.h"

namespace pycore::compiler {
namespace {

using ast::NodeKind;

constexpr int max_simple_depth = 100;

bool is_number(Value value) { return is_int(value) || is_float(value) || value.is<Complex>(); }

bool is_simple(const ast::Expr& node, bool may_read, int depth = max_simple_depth) {
    auto is_simple_part = [&](const ast::Expr* part) { return depth > 0 && is_simple(*part, may_read, depth - 1); };
    if (auto* operation = node.as_if<ast::UnaryOp>())
        return is_simple_part(operation->operand);
    if (auto* operation = node.as_if<ast::BinOp>())
        return is_simple_part(operation->left) && is_simple_part(operation->right);
    if (auto* tuple = node.as_if<ast::Tuple>())
        return std::ranges::all_of(tuple->elts, is_simple_part);
    if (auto* member = node.as_if<ast::Attribute>())
        return may_read && is_simple_part(member->value);
    if (auto* item = node.as_if<ast::Subscript>())
        return may_read && is_simple_part(item->value) && is_simple_part(item->slice);
    return node.is<ast::Constant>() || (may_read && node.is<ast::Name>());
}

// The type that an expression is bound to have. Null if there is none, or if the dialect gives no warnings of it.
Result<Type*> evident_type(Thread& thread, const ast::Expr& node) {
    if (!language_rules(thread).warns_of_literals)
        return nullptr;
    switch (node.node_kind) {
    case NodeKind::Tuple:
        return &thread.type(Kind::Tuple);
    case NodeKind::List:
    case NodeKind::ListComp:
        return &thread.type(Kind::List);
    case NodeKind::Dict:
    case NodeKind::DictComp:
        return &thread.type(Kind::Dict);
    case NodeKind::Set:
    case NodeKind::SetComp:
        return &thread.type(Kind::Set);
    case NodeKind::GeneratorExp:
        return &thread.type(Kind::Generator);
    case NodeKind::Lambda:
        return &thread.type(Kind::Function);
    case NodeKind::JoinedStr:
    case NodeKind::FormattedValue:
        return &thread.type(Kind::Str);
    default:
        Owned value = TRY(literal_value(thread, node));
        return value ? &type_of(thread, value) : nullptr;
    }
}

Result<void> warn_of_comma(Thread& thread, const ast::Tree& tree, Span span, const std::string& problem) {
    return warn_syntax(thread, *tree.filename, span, problem + "; perhaps you missed a comma?");
}

Result<Owned> number_value(Thread& thread, const ast::Expr& node) {
    auto* sign = node.as_if<ast::UnaryOp>();
    auto* constant = (sign ? *sign->operand : node).as_if<ast::Constant>();
    if (!constant || !is_number(constant->value) || (sign && sign->op != ast::UnaryOperator::USub))
        return Owned{};
    return sign ? unary(thread, UnaryOp::Negative, constant->value) : constant->value;
}

}  // namespace

Result<Owned> literal_value(Thread& thread, const ast::Expr& node) {
    if (auto* constant = node.as_if<ast::Constant>())
        return constant->value;
    auto* sum = node.as_if<ast::BinOp>();
    if (!sum)
        return number_value(thread, node);
    if (sum->op != ast::Operator::Add && sum->op != ast::Operator::Sub)
        return Owned{};
    Owned real = TRY(number_value(thread, *sum->left));
    Owned imaginary = TRY(number_value(thread, *sum->right));
    if (!real || !imaginary.is<Complex>())
        return Owned{};
    Result<Owned> value =
        binary(thread, sum->op == ast::Operator::Add ? BinaryOp::Add : BinaryOp::Subtract, real, imaginary);
    if (value.failed() && thread.catch_exception(Exc::OverflowError))
        return Owned{};
    return value;
}

bool is_constant_expression(const ast::Expr& node) { return is_simple(node, false); }
bool only_reads(const ast::Expr& node) { return is_simple(node, true); }

Result<void> warn_of_callee(Thread& thread, const ast::Tree& tree, const ast::Expr& callee) {
    const Type* type = TRY(evident_type(thread, callee));
    if (!type || callee.is<ast::Lambda>())
        return {};
    return warn_of_comma(thread, tree, callee.span, "'" + type->display_name + "' object is not callable");
}

Result<void> warn_of_subscript(Thread& thread, const ast::Tree& tree, const ast::Subscript& node) {
    const Type* type = TRY(evident_type(thread, *node.value));
    if (!type || type == &thread.type(Kind::Dict))
        return {};
    if (!type->slots.get_item)
        return warn_of_comma(thread, tree, node.value->span,
                             "'" + type->display_name + "' object is not subscriptable");
    const Type* index = TRY(evident_type(thread, *node.slice));
    if (!index || index->is_subtype_of(thread.type(Kind::Int)))
        return {};
    return warn_of_comma(thread, tree, node.value->span,
                         type->display_name + " indices must be integers or slices, not " + index->display_name);
}

Result<void> warn_of_identity_test(Thread& thread, const ast::Tree& tree, const ast::Compare& node) {
    for (size_t position = 0; position < node.ops.size(); ++position) {
        bool is_negated = node.ops[position] == ast::Comparison::IsNot;
        if (node.ops[position] != ast::Comparison::Is && !is_negated)
            continue;
        for (const ast::Expr* side :
             {position ? node.comparators[position - 1] : node.left, node.comparators[position]}) {
            auto* constant = side->as_if<ast::Constant>();
            bool is_singleton = constant && !constant->value.is_object() && !constant->value.is_small_int() &&
                                !constant->value.is_small_float();
            const Type* type =
                is_singleton || !is_constant_expression(*side) ? nullptr : TRY(evident_type(thread, *side));
            if (type)
                return warn_syntax(thread, *tree.filename, node.span,
                                   (is_negated ? "\"is not\" with '" : "\"is\" with '") + type->display_name +
                                       "' literal. Did you mean \"" + (is_negated ? "!=" : "==") + "\"?");
        }
    }
    return {};
}

}  // namespace pycore::compiler
