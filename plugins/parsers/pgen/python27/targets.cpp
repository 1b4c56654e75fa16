// What 2.7 lets a program assign to, and what it calls the rest.
#include "builders.h"

namespace pycore::pgen::python27 {
namespace {

using ast::NodeKind;

const char* description_of(const Expr& expression) {
    switch (expression.node_kind) {
    case NodeKind::BoolOp:
    case NodeKind::BinOp:
    case NodeKind::UnaryOp:
        return "operator";
    case NodeKind::Dict:
    case NodeKind::Set:
        return "literal";
    case NodeKind::Tuple:
        return "()";
    case NodeKind::IntrinsicCall:
        return "repr";
    default:
        return parsing::description_of(expression);
    }
}

}  // namespace

Raised reject_node(parsing::Context& context, Span span, std::string_view message) {
    return raise_syntax_error(context.thread, *context.source.filename, span, message);
}

Result<Str*> bindable(parsing::Context& context, Str* name, Span span) {
    if (name->equals("None") || name->equals("__debug__"))
        return reject_node(context, span, "cannot assign to " + name->utf8());
    return name;
}

Result<Expr*> as_target(parsing::Context& context, Expr* target, ast::Context use) {
    bool is_store = use == ast::Context::Store;
    if (auto* constant = target->as_if<ast::Constant>(); constant && constant->value.is_none())
        target = context.tree.make<ast::Name>(target->span, &context.thread.name<"None">());

    Seq<Expr*> elements;
    Str* bound = nullptr;
    if (auto* name = target->as_if<ast::Name>()) {
        name->ctx = use;
        bound = name->id;
    } else if (auto* member = target->as_if<ast::Attribute>()) {
        member->ctx = use;
        bound = member->attr;
    } else if (auto* item = target->as_if<ast::Subscript>()) {
        item->ctx = use;
    } else if (auto* list = target->as_if<ast::List>()) {
        list->ctx = use;
        elements = list->elts;
    } else if (auto* tuple = target->as_if<ast::Tuple>(); tuple && !tuple->elts.empty()) {
        tuple->ctx = use;
        elements = tuple->elts;
    } else {
        return reject_node(context, target->span,
                           std::string{is_store ? "can't assign to " : "can't delete "} + description_of(*target));
    }
    if (bound && is_store)
        TRY(bindable(context, bound, target->span));
    for (Expr*& element : elements)
        element = TRY(as_target(context, element, use));
    return target;
}

}  // namespace pycore::pgen::python27
