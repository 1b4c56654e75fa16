// Operators, calls, subscripts and targets.
#include <array>

#include "parser.h"

namespace pycore::descent {

Seq<Expr*> Parser::elements_after(Expr* first, ExprRule element) {
    SeqBuilder<Expr*> elements{tree};
    for (Expr* item = first; elements.add_if_any(item) && accept(Comma);)
        item = (this->*element)();
    return elements.finish();
}

Expr* Parser::tuple_of(ExprRule element) {
    Position start = next_;
    Expr* first = (this->*element)();
    if (!first || !at(Comma))
        return first;
    Seq<Expr*> elements = elements_after(first, element);
    return node<ast::Tuple>(start, elements,
                            element == &Parser::star_target ? ast::Context::Store : ast::Context::Load);
}

Expr* Parser::starred(ExprRule operand) {
    Position start = next_;
    Expr* value = optional(Star, operand);
    return value ? node<ast::Starred>(start, value) : nullptr;
}

Expr* Parser::yield_expression() {
    Position start = next_++;
    if (Expr* source = optional(From, &Parser::expression))
        return node<ast::YieldFrom>(start, source);
    Expr* value = star_expressions();
    return node<ast::Yield>(start, value);
}

Expr* Parser::assignment_expression() {
    Position start = next_;
    Expr* variable = name_expression();
    Expr* value = optional(ColonEqual, &Parser::expression);
    if (!variable || !value)
        return back_to(start);
    needs_version(8, "Assignment expressions are");
    variable->as<ast::Name>().ctx = ast::Context::Store;
    return node<ast::NamedExpr>(start, variable, value);
}

Expr* Parser::named_expression() {
    if (at_pair(Name, ColonEqual))
        return assignment_expression();
    if (is_diagnosing_) [[unlikely]]
        diagnose_named_expression();
    Position start = next_;
    Expr* value = expression();
    return value && at(ColonEqual) ? back_to(start) : value;
}

Expr* Parser::conditional() {
    if (at(Lambda))
        return nested(&Parser::lambda);
    Position start = next_;
    Expr* body = disjunction();
    if (!body || !at(If))
        return body;
    Position keyword = next_;
    Expr* test = optional(If, &Parser::disjunction);
    if (Expr* otherwise = test && accept(Else) ? nested(&Parser::expression) : nullptr)
        return node<ast::IfExp>(start, test, body, otherwise);
    back_to(keyword);
    return body;
}

Expr* Parser::lambda() {
    Position start = next_++;
    ast::Arguments* signature = parameters(Signature::Lambda);
    if (signature && is_diagnosing_ && at_pair(Colon, FStringMiddle))
        return fail(between(start->span, next_->span),
                    "f-string: lambda expressions are not allowed without parentheses");
    Expr* body = signature ? optional(Colon, &Parser::expression) : nullptr;
    return body ? node<ast::Lambda>(start, signature, body) : back_to(start);
}

Expr* Parser::boolean_chain(Position start, Expr* first, Symbol keyword, ExprRule operand) {
    SeqBuilder<Expr*> values{tree};
    values.add(first);
    while (values.add_if_any(optional(keyword, operand))) {
    }
    if (values.size() == 1)
        return first;
    return node<ast::BoolOp>(start, keyword == Or ? ast::BoolOperator::Or : ast::BoolOperator::And, values.finish());
}

Expr* Parser::or_chain() {
    Position start = next_;
    Expr* first = and_chain();
    return first && at(Or) ? boolean_chain(start, first, Or, &Parser::and_chain) : first;
}

Expr* Parser::and_chain() {
    Position start = next_;
    Expr* first = inversion();
    return first && at(And) ? boolean_chain(start, first, And, &Parser::inversion) : first;
}

Expr* Parser::inversion() {
    Position start = accept(Not);
    if (!start)
        return comparison();
    Expr* operand = nested(&Parser::inversion);
    return operand ? node<ast::UnaryOp>(start, ast::UnaryOperator::Not, operand) : back_to(start);
}

std::optional<ast::Comparison> Parser::comparison_operator() {
    using ast::Comparison;
    auto take = [&](int count, Comparison op) { return next_ += count, op; };
    switch (peek()) {
    case EqualEqual:
        return take(1, Comparison::Eq);
    case NotEqual:
        if (text_of(*next_) == "<>" && !options.has(ParseOptions::barry_as_bdfl))
            return std::nullopt;
        return check(check_not_equal(*next_)) ? std::optional{take(1, Comparison::NotEq)} : std::nullopt;
    case Less:
        return take(1, Comparison::Lt);
    case LessEqual:
        return take(1, Comparison::LtE);
    case Greater:
        return take(1, Comparison::Gt);
    case GreaterEqual:
        return take(1, Comparison::GtE);
    case In:
        return take(1, Comparison::In);
    case Is:
        return at_pair(Is, Not) ? take(2, Comparison::IsNot) : take(1, Comparison::Is);
    case Not:
        return at_pair(Not, In) ? std::optional{take(2, Comparison::NotIn)} : std::nullopt;
    default:
        return std::nullopt;
    }
}

Expr* Parser::comparison() {
    Position start = next_;
    Expr* left = bitwise_or();
    Position end = next_;
    std::optional<ast::Comparison> op = left ? comparison_operator() : std::nullopt;
    if (!op)
        return left;
    SeqBuilder<ast::Comparison> operators{tree};
    SeqBuilder<Expr*> operands{tree};
    for (; op && operands.add_if_any(bitwise_or()); op = comparison_operator()) {
        operators.add(*op);
        end = next_;
    }
    back_to(end);
    return operands.empty() ? left : node<ast::Compare>(start, left, operators.finish(), operands.finish());
}

Expr* Parser::binary(int lowest_precedence) {
    struct Binding {
        Precedence precedence = NotBinary;
        ast::Operator op{};
    };
    static constexpr auto bindings = [] {
        std::array<Binding, static_cast<size_t>(Symbol::Count)> table{};
        auto bind = [&](Symbol symbol, Precedence precedence, ast::Operator op) {
            table[static_cast<size_t>(symbol)] = {precedence, op};
        };
        bind(Bar, BitOr, ast::Operator::BitOr);
        bind(Caret, BitXor, ast::Operator::BitXor);
        bind(Ampersand, BitAnd, ast::Operator::BitAnd);
        bind(ShiftLeft, Shift, ast::Operator::LShift);
        bind(ShiftRight, Shift, ast::Operator::RShift);
        bind(Plus, Sum, ast::Operator::Add);
        bind(Minus, Sum, ast::Operator::Sub);
        bind(Star, Term, ast::Operator::Mult);
        bind(Slash, Term, ast::Operator::Div);
        bind(DoubleSlash, Term, ast::Operator::FloorDiv);
        bind(Percent, Term, ast::Operator::Mod);
        bind(At, Term, ast::Operator::MatMult);
        return table;
    }();

    Position start = next_;
    Expr* left = factor();
    while (left) {
        Binding binding = bindings[static_cast<size_t>(peek())];
        if (binding.precedence < lowest_precedence)
            break;
        Position sign = next_++;
        Expr* right = binary(binding.precedence + 1);
        if (!right) {
            if (is_diagnosing_ && binding.precedence >= Sum)
                diagnose_misplaced_not();
            back_to(sign);
            break;
        }
        if (binding.op == ast::Operator::MatMult)
            needs_version(5, "The '@' operator is");
        left = node<ast::BinOp>(start, left, binding.op, right);
    }
    return left;
}

Expr* Parser::factor() {
    Position start = next_;
    if (at(Plus, Minus, Tilde)) {
        using enum ast::UnaryOperator;
        ast::UnaryOperator op = at(Plus) ? UAdd : at(Minus) ? USub : Invert;
        ++next_;
        if (Expr* operand = nested(&Parser::factor))
            return node<ast::UnaryOp>(start, op, operand);
        if (is_diagnosing_)
            diagnose_misplaced_not();
        return back_to(start);
    }
    bool is_awaited = accept(Await);
    Expr* base = primary();
    if (!base)
        return back_to(start);
    if (is_awaited) {
        needs_version(5, "Await expressions are");
        base = node<ast::Await>(start, base);
    }
    if (Position sign = accept(DoubleStar)) {
        if (Expr* exponent = nested(&Parser::factor))
            return node<ast::BinOp>(start, base, ast::Operator::Pow, exponent);
        back_to(sign);
    }
    return base;
}

Expr* Parser::primary() {
    Position start = next_;
    Expr* value = atom();
    while (value && at(Dot, LeftParen, LeftBracket)) {
        Position trailer = next_;
        Expr* longer = nullptr;
        if (accept(Dot)) {
            if (Str* attribute = name())
                longer = node<ast::Attribute>(start, value, attribute);
        } else if (accept(LeftBracket)) {
            if (Expr* index = nested(&Parser::slices); index && accept(RightBracket))
                longer = node<ast::Subscript>(start, value, index);
        } else {
            longer = call(start, value);
        }
        if (!longer) {
            back_to(trailer);
            break;
        }
        value = longer;
    }
    return value;
}

Expr* Parser::call(Position start, Expr* callee) {
    if (thread.check_stack().failed()) [[unlikely]]
        return stop(raise_too_complex());
    Position open = next_++;
    if (is_diagnosing_) [[unlikely]] {
        diagnose_comprehension();
        Expr* element = at_pair(Name, ColonEqual) ? assignment_expression() : expression();
        if (element && !comprehension_clauses().empty() && accept(RightParen))
            return node<ast::Call>(start, callee);
        back_to(open + 1);
    }
    CallArguments found = arguments();
    if (found.positional.size() == 1 && found.keywords.empty() && at(For, Async)) {
        Expr*& element = found.positional[0];
        if (element->is<ast::Starred>() || next_[-1].kind == TokenKind::Comma)
            return nullptr;
        Seq<ast::Comprehension*> clauses = comprehension_clauses();
        if (clauses.empty() || !accept(RightParen))
            return nullptr;
        element = node<ast::GeneratorExp>(open, element, clauses);
    } else if (!accept(RightParen)) {
        return nullptr;
    }
    return node<ast::Call>(start, callee, found.positional, found.keywords);
}

// Stops before whatever cannot continue the list, which the caller then rejects.
Parser::CallArguments Parser::arguments() {
    Position start = next_;
    CallArguments found = argument_list();
    if (!found.empty())
        accept(Comma);
    if (is_diagnosing_ && !at(RightParen)) [[unlikely]] {
        back_to(start);
        diagnose_arguments();
        return {};
    }
    return found;
}

// Leaves a last comma unread.
Parser::CallArguments Parser::argument_list() {
    SeqBuilder<Expr*> positional{tree};
    SeqBuilder<ast::Keyword*> keywords{tree};
    bool has_unpacked_keywords = false;
    Position end = next_;
    while (!at(RightParen)) {
        if (!keywords.empty() || !positional.add_if_any(positional_argument())) {
            if (keywords.add_if_any(keyword_argument()))
                has_unpacked_keywords |= !keywords.back()->arg;
            else if (has_unpacked_keywords || keywords.empty() || !positional.add_if_any(unpacked_argument()))
                break;
        }
        end = next_;
        if (!accept(Comma))
            break;
    }
    back_to(end);
    return {positional.finish(), keywords.finish()};
}

Expr* Parser::positional_argument() {
    if (at(Star))
        return unpacked_argument();
    if (at_pair(Name, Equal))
        return nullptr;
    Position start = next_;
    Expr* value = at_pair(Name, ColonEqual) ? assignment_expression() : expression();
    return value && at(Equal, ColonEqual) ? back_to(start) : value;
}

ast::Keyword* Parser::keyword_argument() {
    if (is_diagnosing_) [[unlikely]]
        diagnose_keyword_argument();
    Position start = next_;
    Str* keyword = at_pair(Name, Equal) ? name() : nullptr;
    Expr* value = optional(keyword ? Equal : DoubleStar, &Parser::expression);
    return value ? node<ast::Keyword>(start, keyword, value) : back_to(start);
}

Expr* Parser::unpacked_argument() {
    if (!at(Star))
        return nullptr;
    Expr* unpacked = starred(&Parser::expression);
    if (!is_diagnosing_)
        return unpacked;
    if (!unpacked)
        return fail_here("Invalid star expression");
    if (Expr* value = optional(Equal, &Parser::expression))
        return fail(between(unpacked->span, value->span), "cannot assign to iterable argument unpacking");
    return unpacked;
}

Expr* Parser::slices() {
    Position start = next_;
    Expr* index = tuple_of(&Parser::slice);
    return index && index->is<ast::Starred>() ? node<ast::Tuple>(start, tree.seq({index})) : index;
}

Expr* Parser::slice() {
    if (at(Star))
        return unpacked_argument();
    if (at_pair(Name, ColonEqual))
        return assignment_expression();
    Position start = next_;
    Expr* lower = expression();
    if (!accept(Colon)) {
        if (!is_diagnosing_)
            return lower;
        back_to(start);
        return named_expression();
    }
    Expr* upper = expression();
    Expr* step = accept(Colon) ? expression() : nullptr;
    return node<ast::Slice>(start, lower, upper, step);
}

Expr* Parser::target(ast::Context context) {
    Position start = next_;
    Expr* value = is_diagnosing_ ? remembered(Remembered::Target, &Parser::primary) : primary();
    return value && !at(Dot, LeftParen, LeftBracket) && parsing::make_target(*value, context) ? value : back_to(start);
}

Expr* Parser::star_target() {
    Position start = next_;
    bool is_starred = accept(Star);
    Expr* value = target(ast::Context::Store);
    if (!value)
        return back_to(start);
    return is_starred ? node<ast::Starred>(start, value, ast::Context::Store) : value;
}

}  // namespace pycore::descent
