// Folds a syntax tree as CPython's AST optimizer does.
#include <algorithm>

#include "operations.h"
#include "pycore/api.h"
#include "pycore/ast_operators.h"
#include "pycore/core_intrinsics.h"

namespace pycore {
namespace {

Value constant_in(const ast::Expr* node) {
    return node->is<ast::Constant>() ? node->as<ast::Constant>().value : Value{};
}

class TreeFolding {
public:
    TreeFolding(Thread& thread, ast::Tree& tree, bool is_debug) : thread_{thread}, tree_{tree}, is_debug_{is_debug} {}

    Result<void> fold_children(ast::Node& node) {
        TRY(thread_.check_stack(" during compilation"));
        TRY(ast::for_each_child(node, [&](ast::Node*& child) -> Result<void> {
            TRY(fold_children(*child));
            // A statement that became a string would be taken for a docstring.
            Owned value = TRY(unless_failed(thread_, value_of(*child)));
            if (value && !(value.is<Str>() && node.is<ast::ExprStmt>()))
                child = constant(child->span, std::move(value));
            else
                child = TRY(simplified(*child));
            return {};
        }));
        if (auto* loop = node.as_if<ast::For>())
            return freeze(loop->iter);
        if (auto* clause = node.as_if<ast::Comprehension>())
            return freeze(clause->iter);
        auto* test = node.as_if<ast::Compare>();
        if (test && (test->ops.back() == ast::Comparison::In || test->ops.back() == ast::Comparison::NotIn))
            return freeze(test->comparators.back());
        return {};
    }

private:
    ast::Expr* constant(Span span, Owned value) {
        return tree_.make<ast::Constant>(span, tree_.keep(std::move(value)));
    }

    Result<Owned> tuple_of(ast::Seq<ast::Expr*> items) {
        std::vector<Value> values(items.size());
        std::ranges::transform(items, values.begin(), constant_in);
        return std::ranges::any_of(values, &Value::is_empty) ? Owned{} : Owned{TRY(Tuple::from(thread_, values))};
    }

    // Empty unless it is an operation on constants.
    Result<Owned> value_of(const ast::Node& node) {
        if (auto* name = node.as_if<ast::Name>();
            name && name->ctx == ast::Context::Load && name->id->equals("__debug__"))
            return Value::boolean(is_debug_);
        if (auto* tuple = node.as_if<ast::Tuple>(); tuple && tuple->ctx == ast::Context::Load)
            return tuple_of(tuple->elts);
        if (auto* prefix = node.as_if<ast::UnaryOp>(); prefix && constant_in(prefix->operand)) {
            if (prefix->op == ast::UnaryOperator::Not)
                return Value::boolean(!TRY(is_true(thread_, constant_in(prefix->operand))));
            return fold_unary(thread_, ast::operation_of(prefix->op), constant_in(prefix->operand));
        }
        if (auto* infix = node.as_if<ast::BinOp>(); infix && constant_in(infix->left) && constant_in(infix->right))
            return fold_binary(thread_, ast::operation_of(infix->op), constant_in(infix->left),
                               constant_in(infix->right));
        auto* item = node.as_if<ast::Subscript>();
        if (item && item->ctx == ast::Context::Load && constant_in(item->value) && constant_in(item->slice))
            return get_item(thread_, constant_in(item->value), constant_in(item->slice));
        return Owned{};
    }

    Result<ast::Node*> simplified(ast::Node& node) {
        if (auto* infix = node.as_if<ast::BinOp>(); infix && infix->op == ast::Operator::Mod)
            return as_joined_string(*infix);
        auto* prefix = node.as_if<ast::UnaryOp>();
        auto* test = prefix && prefix->op == ast::UnaryOperator::Not ? prefix->operand->as_if<ast::Compare>() : nullptr;
        if (!test || test->ops.size() != 1 || test->ops[0] < ast::Comparison::Is)
            return &node;
        // Each of these four is next to its opposite.
        test->ops[0] = static_cast<ast::Comparison>(static_cast<uint8_t>(test->ops[0]) ^ 1);
        test->span = node.span;
        return test;
    }

    // `"%s: %r" % (a, b)` as `f"{a!s}: {b!r}"`.
    Result<ast::Node*> as_joined_string(ast::BinOp& node) {
        const Str* format = constant_in(node.left).as_if<Str>();
        auto* tuple = node.right->as_if<ast::Tuple>();
        if (!format || !tuple || std::ranges::any_of(tuple->elts, &ast::Node::is<ast::Starred>))
            return &node;
        std::vector<ast::Expr*> parts;
        ast::Seq<ast::Expr*> arguments = tuple->elts;
        StrBuilder text{thread_};
        auto end_text = [&]() -> Result<void> {
            if (text.length() > 0)
                parts.push_back(constant(node.left->span, TRY(text.finish())));
            return {};
        };
        for (Index at = 0; at < format->length(); ++at) {
            // A string ends in a zero, so the character after a last "%" can be read.
            if ((*format)[at] != '%' || (*format)[++at] == '%') {
                TRY(text.append((*format)[at]));
                continue;
            }
            auto conversion = static_cast<int32_t>((*format)[at]);
            if (arguments.empty() || (conversion != 's' && conversion != 'r' && conversion != 'a'))
                return &node;
            TRY(end_text());
            parts.push_back(tree_.make<ast::FormattedValue>(arguments[0]->span, arguments[0], conversion));
            arguments = arguments.subspan(1);
        }
        if (!arguments.empty())
            return &node;
        TRY(end_text());
        return tree_.make<ast::JoinedStr>(node.span, tree_.copy<ast::Expr*>(parts));
    }

    // A list or set that is only iterated or searched.
    Result<void> freeze(ast::Expr*& container) {
        auto* list = container->as_if<ast::List>();
        if (list && std::ranges::none_of(list->elts, &ast::Node::is<ast::Starred>)) {
            Owned items = TRY(tuple_of(list->elts));
            container = items ? constant(list->span, items) : tree_.make<ast::Tuple>(list->span, list->elts, list->ctx);
        } else if (auto* set = container->as_if<ast::Set>()) {
            if (Owned items = TRY(tuple_of(set->elts)))
                container = constant(set->span, TRY(freeze_set(thread_, items)));
        }
        return {};
    }

    Thread& thread_;
    ast::Tree& tree_;
    bool is_debug_;
};

}  // namespace

Result<void> fold_tree(Thread& thread, ast::Tree& tree, bool is_debug) {
    return TreeFolding{thread, tree, is_debug}.fold_children(*tree.root);
}

}  // namespace pycore
