// Parsers read a target as an expression, and check afterwards that it can be assigned to.
#include "context.h"

namespace pycore::parsing {
namespace {

using ast::NodeKind;

ast::Seq<ast::Expr*> elements_of(const ast::Expr& sequence) {
    return sequence.is<ast::List>() ? sequence.as<ast::List>().elts : sequence.as<ast::Tuple>().elts;
}

void set_context(ast::Expr& target, ast::Context context) {
    switch (target.node_kind) {
    case NodeKind::Name:
        target.as<ast::Name>().ctx = context;
        return;
    case NodeKind::Attribute:
        target.as<ast::Attribute>().ctx = context;
        return;
    case NodeKind::Subscript:
        target.as<ast::Subscript>().ctx = context;
        return;
    case NodeKind::Starred:
        target.as<ast::Starred>().ctx = context;
        return set_context(*target.as<ast::Starred>().value, context);
    default:
        (target.is<ast::List>() ? target.as<ast::List>().ctx : target.as<ast::Tuple>().ctx) = context;
        for (ast::Expr* element : elements_of(target))
            set_context(*element, context);
    }
}

const char* description_of_constant(Value value) {
    if (value.is_bool())
        return value.as_bool() ? "True" : "False";
    return value.is_none() ? "None" : value == Value::ellipsis() ? "ellipsis" : "literal";
}

}  // namespace

const char* description_of(const ast::Expr& expression) {
    static constexpr std::pair<NodeKind, const char*> descriptions[] = {
        {NodeKind::Attribute, "attribute"},
        {NodeKind::Subscript, "subscript"},
        {NodeKind::Starred, "starred"},
        {NodeKind::Name, "name"},
        {NodeKind::List, "list"},
        {NodeKind::Tuple, "tuple"},
        {NodeKind::Lambda, "lambda"},
        {NodeKind::Call, "function call"},
        {NodeKind::GeneratorExp, "generator expression"},
        {NodeKind::Yield, "yield expression"},
        {NodeKind::YieldFrom, "yield expression"},
        {NodeKind::Await, "await expression"},
        {NodeKind::ListComp, "list comprehension"},
        {NodeKind::SetComp, "set comprehension"},
        {NodeKind::DictComp, "dict comprehension"},
        {NodeKind::Dict, "dict literal"},
        {NodeKind::Set, "set display"},
        {NodeKind::JoinedStr, "f-string expression"},
        {NodeKind::FormattedValue, "f-string expression"},
        {NodeKind::Compare, "comparison"},
        {NodeKind::IfExp, "conditional expression"},
        {NodeKind::NamedExpr, "named expression"},
    };
    if (auto* constant = expression.as_if<ast::Constant>())
        return description_of_constant(constant->value);
    for (auto [kind, description] : descriptions) {
        if (kind == expression.node_kind)
            return description;
    }
    return "expression";
}

bool is_single_target(const ast::Expr& expression) {
    return expression.is<ast::Name>() || expression.is<ast::Attribute>() || expression.is<ast::Subscript>();
}

ast::Expr* find_invalid_target(ast::Expr& expression, TargetUse use) {
    if (is_single_target(expression))
        return nullptr;
    if (expression.is<ast::List>() || expression.is<ast::Tuple>()) {
        for (ast::Expr* element : elements_of(expression)) {
            if (ast::Expr* invalid = find_invalid_target(*element, use))
                return invalid;
        }
        return nullptr;
    }
    if (auto* starred = expression.as_if<ast::Starred>(); starred && use != TargetUse::Delete)
        return find_invalid_target(*starred->value, use);
    // Read as an expression, the head of a loop is the comparison `target in iterable`.
    if (auto* comparison = expression.as_if<ast::Compare>(); comparison && use == TargetUse::Loop)
        return comparison->ops[0] == ast::Comparison::In ? find_invalid_target(*comparison->left, use) : nullptr;
    return &expression;
}

bool make_target(ast::Expr& expression, ast::Context context) {
    if (find_invalid_target(expression, context == ast::Context::Del ? TargetUse::Delete : TargetUse::Assign))
        return false;
    set_context(expression, context);
    return true;
}

}  // namespace pycore::parsing
