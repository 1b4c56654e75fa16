// Expressions and conditions. Displays and calls are in calls.cpp.
#include <algorithm>

#include "literals.h"
#include "lowering.h"
#include "pycore/ast_operators.h"
#include "pycore/control_style.h"

namespace pycore::compiler {

using ast::NodeKind;

Span span_from_name(Span span, const ast::Attribute& attribute) {
    if (span.line == attribute.span.end_line)
        return span;
    span.line = attribute.span.end_line;
    span.end_line = std::max(span.line, span.end_line);
    span.column = attribute.span.end_column - static_cast<int32_t>(attribute.attr->length());
    if (span.column < 0)
        span.column = span.end_column = -1;
    else if (span.line == span.end_line)
        span.end_column = std::max(span.column, span.end_column);
    return span;
}

// Equal strings are one object throughout a program, as they are throughout a module in CPython.
void Lowering::literal(Span span, Value value) {
    if (value.is_exact<Str>())
        code_.constant(span, intern(thread_, value.as<Str>()));
    else
        code_.constant(span, value);
}

Result<void> Lowering::expression(const ast::Expr& node) {
    TRY(thread_.check_stack(" during compilation"));
    reach_line(node.span);
    switch (node.node_kind) {
    case NodeKind::Constant:
        literal(node.span, node.as<ast::Constant>().value);
        return {};
    case NodeKind::Name:
        return load_name(node.span, *node.as<ast::Name>().id);
    case NodeKind::NamedExpr:
        TRY(expression(*node.as<ast::NamedExpr>().value));
        code_.emit(node.span, Op::Copy, 1);
        return store(*node.as<ast::NamedExpr>().target);
    case NodeKind::BoolOp:
        return boolean_operation(node.as<ast::BoolOp>());
    case NodeKind::BinOp:
        return binary_chain(node.as<ast::BinOp>());
    case NodeKind::UnaryOp:
        return unary_operation(node.as<ast::UnaryOp>());
    case NodeKind::Lambda:
        return lambda(node.as<ast::Lambda>());
    case NodeKind::IfExp:
        return conditional(node.as<ast::IfExp>());
    case NodeKind::Dict:
        return dict_display(node.as<ast::Dict>());
    case NodeKind::Set:
        return display(node.span, node.as<ast::Set>().elts, Display::Set);
    case NodeKind::List:
        return display(node.span, node.as<ast::List>().elts, Display::List);
    case NodeKind::Tuple:
        return display(node.span, node.as<ast::Tuple>().elts, Display::Tuple);
    case NodeKind::ListComp:
        return comprehension({node, node.as<ast::ListComp>().generators, node.as<ast::ListComp>().elt});
    case NodeKind::SetComp:
        return comprehension({node, node.as<ast::SetComp>().generators, node.as<ast::SetComp>().elt});
    case NodeKind::GeneratorExp:
        return comprehension({node, node.as<ast::GeneratorExp>().generators, node.as<ast::GeneratorExp>().elt});
    case NodeKind::DictComp: {
        auto& pairs = node.as<ast::DictComp>();
        return comprehension({node, pairs.generators, pairs.key, pairs.value});
    }
    case NodeKind::Await:
        return await(node.as<ast::Await>());
    case NodeKind::Yield:
        return yield(node.as<ast::Yield>());
    case NodeKind::YieldFrom:
        return yield_from(node.as<ast::YieldFrom>());
    case NodeKind::Compare:
        return comparison(node.as<ast::Compare>());
    case NodeKind::Call:
        return call(node.as<ast::Call>());
    case NodeKind::FormattedValue:
        return formatted_value(node.as<ast::FormattedValue>());
    case NodeKind::JoinedStr:
        return joined_string(node.as<ast::JoinedStr>());
    case NodeKind::Attribute:
        return attribute(node.as<ast::Attribute>());
    case NodeKind::Subscript:
        return subscript(node.as<ast::Subscript>());
    case NodeKind::Slice:
        return slice(node.as<ast::Slice>());
    case NodeKind::IntrinsicCall:
        return plugin_intrinsic(node.as<ast::IntrinsicCall>());
    default:
        return error(node.span, "can't use starred expression here");
    }
}

Result<void> Lowering::expression_or_none(Span span, const ast::Expr* node) {
    if (node)
        return expression(*node);
    code_.constant(span, None);
    return {};
}

Result<void> Lowering::expressions(Expressions nodes) {
    for (const ast::Expr* node : nodes)
        TRY(expression(*node));
    return {};
}

// Jumps if the test's truth is `outcome`, and otherwise goes on. No value is made that only a jump would use.
Result<void> Lowering::jump_if(const ast::Expr& test, bool outcome, Label target) {
    TRY(thread_.check_stack(" during compilation"));
    Op jump = outcome ? Op::JumpIfTrue : Op::JumpIfFalse;
    if (auto* negation = test.as_if<ast::UnaryOp>(); negation && negation->op == ast::UnaryOperator::Not)
        return jump_if(*negation->operand, !outcome, target);

    if (auto* chain = test.as_if<ast::BoolOp>()) {
        bool decisive = chain->op == ast::BoolOperator::Or;
        Label end = code_.new_label();
        for (const ast::Expr* operand : chain->values.first(chain->values.size() - 1))
            TRY(jump_if(*operand, decisive, decisive == outcome ? target : end));
        TRY(jump_if(*chain->values.back(), outcome, target));
        code_.bind(end);
    } else if (auto* choice = test.as_if<ast::IfExp>()) {
        Label otherwise = code_.new_label();
        Label end = code_.new_label();
        TRY(jump_if(*choice->test, false, otherwise));
        TRY(jump_if(*choice->body, outcome, target));
        code_.jump(no_line, Op::Jump, end);
        code_.bind(otherwise);
        TRY(jump_if(*choice->orelse, outcome, target));
        code_.bind(end);
    } else if (auto* links = test.as_if<ast::Compare>(); links && links->ops.size() > 1) {
        if (can_reread_operands(*links) && !wants_textbook_control_flow(thread_))
            return jump_if_all_hold(*links, outcome, target);
        Label broken = TRY(comparison_links(*links, Op::JumpIfFalse));
        Label end = code_.new_label();
        code_.jump(test.span, jump, target);
        code_.jump(no_line, Op::Jump, end);
        code_.bind(broken);
        code_.emit(test.span, Op::Pop);
        if (!outcome)
            code_.jump(no_line, Op::Jump, target);
        code_.bind(end);
    } else {
        TRY(expression(test));
        code_.jump(test.span, jump, target);
    }
    return {};
}

// Whether each inner operand is a constant or a local that the operand after it cannot rebind.
bool Lowering::can_reread_operands(const ast::Compare& chain) {
    for (size_t link = 0; link + 1 < chain.comparators.size(); ++link) {
        auto* name = chain.comparators[link]->as_if<ast::Name>();
        bool is_local = name && locate(mangle(*name->id)).place == Variable::Place::Local;
        if (!chain.comparators[link]->is<ast::Constant>() && !(is_local && only_reads(*chain.comparators[link + 1])))
            return false;
    }
    return chain.span.line == chain.span.end_line;
}

// `0 <= x < n` as `0 <= x and x < n`, which keeps nothing on the stack between the two.
Result<void> Lowering::jump_if_all_hold(const ast::Compare& chain, bool outcome, Label target) {
    TRY(warn_of_identity_test(thread_, scopes_.tree, chain));
    Label end = code_.new_label();
    for (size_t link = 0; link < chain.ops.size(); ++link) {
        TRY(expression(link == 0 ? *chain.left : *chain.comparators[link - 1]));
        TRY(expression(*chain.comparators[link]));
        compare(chain.span, chain.ops[link]);
        bool jumps_if_true = outcome && link + 1 == chain.ops.size();
        code_.jump(chain.span, jumps_if_true ? Op::JumpIfTrue : Op::JumpIfFalse,
                   outcome == jumps_if_true ? target : end);
    }
    code_.bind(end);
    return {};
}

Result<void> Lowering::boolean_operation(const ast::BoolOp& node) {
    Label end = code_.new_label();
    for (const ast::Expr* operand : node.values.first(node.values.size() - 1)) {
        TRY(expression(*operand));
        code_.jump(node.span, node.op == ast::BoolOperator::And ? Op::JumpIfFalseOrPop : Op::JumpIfTrueOrPop, end);
    }
    TRY(expression(*node.values.back()));
    code_.bind(end);
    return {};
}

// `a + b + c + ...` nests to the left, as deeply as it is long.
Result<void> Lowering::binary_chain(const ast::BinOp& last) {
    std::vector<const ast::BinOp*> pending{&last};
    while (auto* inner = pending.back()->left->as_if<ast::BinOp>())
        pending.push_back(inner);
    TRY(expression(*pending.back()->left));
    for (; !pending.empty(); pending.pop_back()) {
        TRY(expression(*pending.back()->right));
        code_.emit(pending.back()->span, Op::Binary, operator_number(pending.back()->op));
    }
    return {};
}

Result<void> Lowering::unary_operation(const ast::UnaryOp& node) {
    TRY(expression(*node.operand));
    if (node.op == ast::UnaryOperator::Not) {
        code_.emit(node.span, Op::Not);
        return {};
    }
    code_.emit(node.span, Op::Unary, static_cast<uint32_t>(ast::operation_of(node.op)));
    return {};
}

Result<void> Lowering::conditional(const ast::IfExp& node) {
    Label end = code_.new_label();
    const ast::Expr* rest = &node;
    while (auto* choice = rest->as_if<ast::IfExp>()) {
        Label otherwise = code_.new_label();
        TRY(jump_if(*choice->test, false, otherwise));
        TRY(expression(*choice->body));
        code_.jump(no_line, Op::Jump, end);
        code_.bind(otherwise);
        rest = choice->orelse;
    }
    TRY(expression(*rest));
    code_.bind(end);
    return {};
}

void Lowering::compare(Span span, ast::Comparison op) {
    using enum ast::Comparison;
    using enum CompareOp;
    static constexpr CompareOp orderings[] = {Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual};
    if (op == Is || op == IsNot)
        code_.emit(span, Op::Is, op == IsNot);
    else if (op == In || op == NotIn)
        code_.emit(span, Op::Contains, op == NotIn);
    else
        code_.emit(span, Op::Compare, static_cast<uint32_t>(orderings[static_cast<size_t>(op)]));
}

// -> the last link's result. Gives the label where an earlier link that fails goes, with its right operand kept.
Result<Label> Lowering::comparison_links(const ast::Compare& node, Op on_false) {
    TRY(warn_of_identity_test(thread_, scopes_.tree, node));
    Label broken = node.ops.size() > 1 ? code_.new_label() : Label::None;
    TRY(expression(*node.left));
    for (size_t link = 0; link + 1 < node.ops.size(); ++link) {
        TRY(expression(*node.comparators[link]));
        code_.emit(node.span, Op::Swap, 2);
        code_.emit(node.span, Op::Copy, 2);
        compare(node.span, node.ops[link]);
        code_.jump(node.span, on_false, broken);
    }
    ast::Comparison op = node.ops.back();
    bool searches = op == ast::Comparison::In || op == ast::Comparison::NotIn;
    TRY(searches ? searched(*node.comparators.back()) : expression(*node.comparators.back()));
    compare(node.span, op);
    return broken;
}

Result<void> Lowering::comparison(const ast::Compare& node) {
    Label broken = TRY(comparison_links(node, Op::JumpIfFalseOrPop));
    if (broken == Label::None)
        return {};
    Label end = code_.new_label();
    code_.jump(no_line, Op::Jump, end);
    code_.bind(broken);
    code_.emit(node.span, Op::Swap, 2);
    code_.emit(node.span, Op::Pop);
    code_.bind(end);
    return {};
}

Result<void> Lowering::attribute(const ast::Attribute& node) {
    if (is_plain_super(node))
        return super_attribute(node, Op::LoadSuperAttr);
    TRY(expression(*node.value));
    code_.emit_with(span_from_name(node.span, node), Op::LoadAttr, mangle(*node.attr));
    return {};
}

Result<void> Lowering::subscript(const ast::Subscript& node) {
    TRY(warn_of_subscript(thread_, scopes_.tree, node));
    TRY(expression(*node.value));
    if (auto* bounds = node.slice->as_if<ast::Slice>(); bounds && !bounds->step) {
        TRY(expression_or_none(bounds->span, bounds->lower));
        TRY(expression_or_none(bounds->span, bounds->upper));
        code_.emit(node.span, Op::GetSlice);
    } else {
        TRY(expression(*node.slice));
        code_.emit(node.span, Op::GetItem);
    }
    return {};
}

Result<void> Lowering::slice(const ast::Slice& node) {
    for (const ast::Expr* part : {node.lower, node.upper, node.step})
        TRY(expression_or_none(node.span, part));
    code_.emit(node.span, Op::BuildSlice);
    return {};
}

Result<void> Lowering::joined_string(const ast::JoinedStr& node) {
    if (node.values.empty() || node.values.size() > max_pushed_items)
        code_.constant(node.span, *thread_.builtins.empty_str);
    if (node.values.size() > max_pushed_items) {
        code_.emit_with(node.span, Op::LoadMethod, thread_.name<"join">());
        TRY(display(node.span, node.values, Display::List));
        code_.emit(node.span, Op::CallMethod, 1);
        return {};
    }
    TRY(expressions(node.values));
    if (node.values.size() > 1)
        code_.emit(node.span, Op::BuildString, static_cast<uint32_t>(node.values.size()));
    return {};
}

Result<void> Lowering::formatted_value(const ast::FormattedValue& node) {
    uint32_t conversion = node.conversion == -1 ? 0 : node.conversion;
    if (node.conversion != -1 && conversion != 's' && conversion != 'r' && conversion != 'a')
        return thread_.raise(Exc::SystemError, "Unrecognized conversion character {}", node.conversion);
    TRY(expression(*node.value));
    // The value is converted before anything in its format is evaluated.
    auto* format = node.format_spec ? node.format_spec->as_if<ast::JoinedStr>() : nullptr;
    if (conversion && format && !std::ranges::all_of(format->values, &ast::Node::is<ast::Constant>))
        code_.emit(node.span, Op::Format, std::exchange(conversion, 0));
    if (node.format_spec)
        TRY(expression(*node.format_spec));
    code_.emit(node.span, Op::Format, conversion, node.format_spec != nullptr);
    return {};
}

void Lowering::yield_top(Span span) {
    if (unit_scope_.is_coroutine)
        code_.intrinsic(span, CoreIntrinsic::WrapAsyncYield);
    code_.emit(span, Op::Yield);
}

void Lowering::delegate(Span span, CoreIntrinsic to_iterator) {
    code_.intrinsic(span, to_iterator);
    code_.constant(span, None);
    code_.emit(span, Op::YieldFrom);
}

Result<void> Lowering::yield(const ast::Yield& node) {
    if (!unit_scope_.is_function_like())
        return error(node.span, "'yield' outside function");
    TRY(expression_or_none(node.span, node.value));
    yield_top(node.span);
    return {};
}

Result<void> Lowering::yield_from(const ast::YieldFrom& node) {
    if (!unit_scope_.is_function_like())
        return error(node.span, "'yield from' outside function");
    if (is_async_function_)
        return error(node.span, "'yield from' inside async function");
    TRY(expression(*node.value));
    delegate(node.span, CoreIntrinsic::DelegateIterator);
    return {};
}

Result<void> Lowering::await(const ast::Await& node) {
    if (!may_await())
        return error(node.span, "'await' outside {}function", unit_scope_.is_function_like() ? "async " : "");
    TRY(expression(*node.value));
    delegate(node.span, CoreIntrinsic::Awaitable);
    return {};
}

Result<void> Lowering::plugin_intrinsic(const ast::IntrinsicCall& node) {
    TRY(expressions(node.operands));
    return named_intrinsic(node.span, node.name->utf8(), static_cast<uint32_t>(node.operands.size()));
}

}  // namespace pycore::compiler
