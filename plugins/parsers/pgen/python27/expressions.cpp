#include <algorithm>

#include "builders.h"

namespace pycore::pgen::python27 {
namespace {

using ast::Context, ast::FieldType;

constexpr size_t max_arguments = 255;

Built tuple(Reader& reader) { return reader.make<ast::Tuple>(TRY(reader.expressions()), Context::Load); }

Built yield(Reader& reader) {
    reader.accept("yield");
    return reader.make<ast::Yield>(reader.at_end() ? nullptr : TRY(reader.expression()));
}

Built conditional(Reader& reader) {
    Expr* body = TRY(reader.expression());
    Expr* test = TRY(reader.expression());
    return reader.make<ast::IfExp>(test, body, TRY(reader.expression()));
}

Built lambda(Reader& reader) {
    reader.accept("lambda");
    ast::Arguments* parameters = TRY(read_parameter_list(reader));
    return reader.make<ast::Lambda>(parameters, TRY(reader.expression()));
}

template <ast::BoolOperator Op>
Built boolean_operation(Reader& reader) {
    return reader.make<ast::BoolOp>(Op, TRY(reader.expressions()));
}

Built negation(Reader& reader) { return reader.make<ast::UnaryOp>(ast::UnaryOperator::Not, TRY(reader.expression())); }

Result<ast::Comparison> comparison_operator(Reader& reader) {
    using enum ast::Comparison;
    static constexpr std::pair<TokenKind, ast::Comparison> orderings[] = {
        {TokenKind::EqualEqual, Eq}, {TokenKind::NotEqual, NotEq}, {TokenKind::Less, Lt},
        {TokenKind::LessEqual, LtE}, {TokenKind::Greater, Gt},     {TokenKind::GreaterEqual, GtE}};
    for (auto [kind, comparison] : orderings) {
        if (reader.accept(kind))
            return comparison;
    }
    if (reader.accept("is"))
        return reader.accept("not") ? IsNot : Is;
    bool is_negated = reader.accept("not");
    if (!reader.accept("in"))
        return reader.mismatch("a comparison");
    return is_negated ? NotIn : In;
}

Built comparison(Reader& reader) {
    Expr* left = TRY(reader.expression());
    SeqBuilder<ast::Comparison> operators{reader.tree()};
    SeqBuilder<Expr*> operands{reader.tree()};
    while (!reader.at_end()) {
        operators.add(TRY(comparison_operator(reader)));
        operands.add(TRY(reader.expression()));
    }
    return reader.make<ast::Compare>(left, operators.finish(), operands.finish());
}

Built binary_chain(Reader& reader) {
    Expr* left = TRY(reader.expression());
    // 2.7 starts each operation but the first at its operator.
    for (bool is_first = true; const Token* token = reader.accept_any_token();) {
        std::optional<ast::Operator> op = binary_operator(reader.context.text_of(*token));
        if (!op)
            return reader.mismatch("an operator");
        Expr* right = TRY(reader.expression());
        left = reader.tree().make<ast::BinOp>(
            reader.span_from(std::exchange(is_first, false) ? reader.span() : token->span), left, *op, right);
    }
    return left;
}

// A minus sign belongs to the number that follows it, which makes -9223372036854775808 an int.
Built factor(Reader& reader) {
    using enum ast::UnaryOperator;
    ast::UnaryOperator op = reader.accept("-") ? USub : reader.accept("+") ? UAdd : Invert;
    const Concrete& operand = *TRY(reader.next_rule());
    if (op == USub && operand.first == operand.last && operand.first->kind == TokenKind::Number)
        return reader.make<ast::Constant>(reader.tree().keep(TRY(number_value(reader.context, *operand.first, true))));
    return reader.make<ast::UnaryOp>(op, TRY(build_expression(reader.context, operand)));
}

Built power(Reader& reader) {
    Expr* value = TRY(reader.expression());
    ast::Tree& tree = reader.tree();
    Span start = reader.span();
    while (!reader.at_end()) {
        if (reader.accept("(")) {
            value = TRY(read_call(reader, value, start));
        } else if (reader.accept(".")) {
            Str* name = TRY(reader.name());
            value = tree.make<ast::Attribute>(reader.span_from(start), value, name, Context::Load);
        } else if (reader.accept("[")) {
            Expr* key = TRY(reader.expression());
            reader.accept("]");
            value = tree.make<ast::Subscript>(reader.span_from(start), value, key, Context::Load);
        } else {
            value = reader.make<ast::BinOp>(value, ast::Operator::Pow, TRY(reader.expression()));
        }
    }
    return value;
}

// A second colon makes a slice object even if nothing follows it, and that passes over __getslice__.
Built subscript(Reader& reader) {
    if (reader.accept("."))
        return reader.make<ast::Constant>(Value::ellipsis());
    auto bound = [&] { return reader.at_rule() ? reader.expression() : nullptr; };
    Expr* lower = TRY(bound());
    reader.accept(":");
    Expr* upper = TRY(bound());
    Expr* step = nullptr;
    if (reader.accept(":"))
        step = reader.at_rule() ? TRY(reader.expression()) : reader.make<ast::Constant>(None);
    return reader.make<ast::Slice>(lower, upper, step);
}

bool at_clause(const Reader& reader) { return reader.at_rule("comp_for") || reader.at_rule("list_for"); }

// Each `for` or `if` holds the next as its last part.
Result<Seq<ast::Comprehension*>> read_clauses(Reader& parent) {
    SeqBuilder<ast::Comprehension*> clauses{parent.tree()};
    std::vector<Expr*> filters;
    for (const Concrete* node = TRY(parent.next_rule()); node;) {
        Reader reader{parent.context, *node};
        if (reader.accept("for")) {
            Expr* target = TRY(as_target(reader.context, TRY(reader.expression())));
            Expr* iterable = TRY(reader.expression());
            clauses.add(reader.tree().make<ast::Comprehension>({}, target, iterable));
            filters.clear();
        } else if (clauses.empty()) {
            return reader.mismatch("for");
        } else {
            filters.push_back(TRY(reader.expression()));
        }
        node = reader.at_end() ? nullptr : TRY(reader.next_rule());
        if (!node || reader.context.text_of(*node->first) == "for")
            clauses.back()->ifs = reader.tree().copy<Expr*>(filters);
    }
    return clauses.finish();
}

Result<Seq<Expr*>> items_from(Reader& reader, Expr* first) {
    SeqBuilder<Expr*> items{reader.tree()};
    items.add(first);
    while (reader.has_more())
        items.add(TRY(reader.expression()));
    return items.finish();
}

template <class Comprehension, class Display>
Built display_from(Reader& reader, Expr* first) {
    if (at_clause(reader))
        return reader.make<Comprehension>(first, TRY(read_clauses(reader)));
    return reader.make<Display>(TRY(items_from(reader, first)));
}

template <class Comprehension, class Display>
Built display(Reader& reader) {
    return display_from<Comprehension, Display>(reader, TRY(reader.expression()));
}

Built dict_or_set(Reader& reader) {
    Expr* key = TRY(reader.expression());
    if (!reader.accept(":"))
        return display_from<ast::SetComp, ast::Set>(reader, key);
    Expr* value = TRY(reader.expression());
    if (at_clause(reader))
        return reader.make<ast::DictComp>(key, value, TRY(read_clauses(reader)));
    SeqBuilder<Expr*> keys{reader.tree()};
    SeqBuilder<Expr*> values{reader.tree()};
    keys.add(key);
    values.add(value);
    while (reader.has_more()) {
        keys.add(TRY(reader.expression()));
        values.add(TRY(reader.expression()));
    }
    return reader.make<ast::Dict>(keys.finish(), values.finish());
}

Built strings(Reader& reader, const Token& first) {
    while (reader.accept(TokenKind::String)) {
    }
    Owned value = TRY(string_value(reader.context, {&first, reader.last_read() + 1}));
    return reader.make<ast::Constant>(reader.tree().keep(std::move(value)));
}

template <class Empty>
Built bracketed(Reader& reader, bool spans_brackets) {
    if (!reader.at_rule())
        return reader.make<Empty>();
    Expr* inner = TRY(reader.expression());
    if (spans_brackets && !inner->is<ast::ListComp>())
        inner->span = reader.span();
    return inner;
}

Built atom(Reader& reader) {
    if (reader.at(TokenKind::Name)) {
        Str* name = TRY(reader.name());
        if (name == &reader.thread().name<"None">())
            return reader.make<ast::Constant>(None);
        return reader.make<ast::Name>(name, Context::Load);
    }
    if (const Token* number = reader.accept(TokenKind::Number))
        return reader.make<ast::Constant>(reader.tree().keep(TRY(number_value(reader.context, *number, false))));
    if (const Token* first = reader.accept(TokenKind::String))
        return strings(reader, *first);
    if (reader.accept("("))
        return bracketed<ast::Tuple>(reader, false);
    if (reader.accept("["))
        return bracketed<ast::List>(reader, true);
    if (reader.accept("{"))
        return bracketed<ast::Dict>(reader, true);
    return intrinsic_call(reader, "Repr", {TRY(reader.expression())});
}

class CallReader {
public:
    explicit CallReader(parsing::Context& context)
        : context_{context}, positional_{context.tree}, keywords_{context.tree} {}

    Result<void> read(Reader list) {
        while (list.has_more()) {
            if (list.accept("*")) {
                spread_ = TRY(list.expression());
            } else if (list.accept("**")) {
                Expr* mapping = TRY(list.expression());
                spread_keywords_ = context_.tree.make<ast::Keyword>(mapping->span, nullptr, mapping);
            } else {
                TRY(read_argument(Reader{context_, *TRY(list.next_rule())}));
            }
        }
        size_t count = positional_.size() + keywords_.size();
        if (has_bare_generator_ && count > 1)
            return reject_node(context_, list.span(),
                               "Generator expression must be parenthesized if not sole argument");
        if (count > max_arguments)
            return reject_node(context_, list.span(), "more than 255 arguments");
        return {};
    }

    Expr* finish(Expr* callee, Span span) {
        if (spread_)
            positional_.add(context_.tree.make<ast::Starred>(spread_->span, spread_, Context::Load));
        keywords_.add_if_any(spread_keywords_);
        return context_.tree.make<ast::Call>(span, callee, positional_.finish(), keywords_.finish());
    }

private:
    Result<void> read_argument(Reader argument) {
        Expr* value = TRY(argument.expression());
        Span span = argument.span();
        if (argument.accept("=")) {
            Str* name = TRY(keyword_name(*value));
            keywords_.add(argument.make<ast::Keyword>(name, TRY(argument.expression())));
        } else if (at_clause(argument)) {
            has_bare_generator_ = true;
            positional_.add(argument.make<ast::GeneratorExp>(value, TRY(read_clauses(argument))));
        } else if (!keywords_.empty()) {
            return reject_node(context_, span, "non-keyword arg after keyword arg");
        } else if (spread_) {
            return reject_node(context_, span, "only named arguments may follow *expression");
        } else {
            positional_.add(value);
        }
        return argument.finish();
    }

    Result<Str*> keyword_name(Expr& written) {
        if (written.is<ast::Lambda>())
            return reject_node(context_, written.span, "lambda cannot contain assignment");
        bool is_none = written.is<ast::Constant>() && written.as<ast::Constant>().value.is_none();
        if (!written.is<ast::Name>() && !is_none)
            return reject_node(context_, written.span, "keyword can't be an expression");
        Str* name = TRY(
            bindable(context_, is_none ? &context_.thread.name<"None">() : written.as<ast::Name>().id, written.span));
        for (size_t position = 0; position < std::min(keywords_.size(), max_arguments); ++position) {
            if (keywords_[position]->arg == name)
                return reject_node(context_, written.span, "keyword argument repeated");
        }
        return name;
    }

    parsing::Context& context_;
    SeqBuilder<Expr*> positional_;
    SeqBuilder<ast::Keyword*> keywords_;
    Expr* spread_ = nullptr;
    ast::Keyword* spread_keywords_ = nullptr;
    bool has_bare_generator_ = false;
};

constexpr Builder builders[] = {
    {"testlist", tuple},
    {"testlist1", tuple},
    {"testlist_safe", tuple},
    {"exprlist", tuple},
    {"subscriptlist", tuple},
    {"yield_expr", yield},
    {"test", conditional},
    {"lambdef", lambda},
    {"old_lambdef", lambda},
    {"or_test", boolean_operation<ast::BoolOperator::Or>},
    {"and_test", boolean_operation<ast::BoolOperator::And>},
    {"not_test", negation},
    {"comparison", comparison},
    {"expr", binary_chain},
    {"xor_expr", binary_chain},
    {"and_expr", binary_chain},
    {"shift_expr", binary_chain},
    {"arith_expr", binary_chain},
    {"term", binary_chain},
    {"factor", factor},
    {"power", power},
    {"atom", atom},
    {"subscript", subscript},
    {"testlist_comp", display<ast::GeneratorExp, ast::Tuple>},
    {"listmaker", display<ast::ListComp, ast::List>},
    {"dictorsetmaker", dict_or_set},
    {"arglist"},
    {"argument"},
    {"comp_for"},
    {"comp_if"},
    {"list_for"},
    {"list_if"},
};

}  // namespace

Result<Expr*> build_expression(parsing::Context& context, const Concrete& node) {
    Reader reader{context, node};
    ast::Node* built = TRY(reader.build());
    if (ast::describe(built->node_kind).family != FieldType::Expr)
        return reader.mismatch("to give an expression");
    return static_cast<Expr*>(built);
}

Result<Expr*> read_call(Reader& parent, Expr* callee, Span start) {
    CallReader call{parent.context};
    if (parent.at_rule())
        TRY(call.read(Reader{parent.context, *TRY(parent.next_rule())}));
    parent.accept(")");
    return call.finish(callee, parent.span_from(start));
}

std::span<const Builder> expression_builders() { return builders; }

}  // namespace pycore::pgen::python27
