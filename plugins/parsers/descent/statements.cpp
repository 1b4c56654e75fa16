// Statements that fit on one line.
#include <algorithm>

#include "parser.h"

namespace pycore::descent {

std::optional<ast::Operator> augmented_operator(Symbol symbol) {
    using enum ast::Operator;
    static constexpr ast::Operator from_plus_equal[] = {Add,   Sub,    Mult,   Div,    Mod, BitAnd,
                                                        BitOr, BitXor, LShift, RShift, Pow};
    if (symbol >= Symbol::PlusEqual && symbol <= Symbol::DoubleStarEqual)
        return from_plus_equal[static_cast<size_t>(symbol) - static_cast<size_t>(Symbol::PlusEqual)];
    if (symbol == Symbol::DoubleSlashEqual)
        return FloorDiv;
    return symbol == Symbol::AtEqual ? std::optional{MatMult} : std::nullopt;
}

bool Parser::statement(SeqBuilder<Stmt*>& statements) {
    return statements.add_if_any(compound_statement()) || simple_statements(statements);
}

// A failure may leave statements behind, which is harmless: whatever follows them cannot match either.
bool Parser::simple_statements(SeqBuilder<Stmt*>& statements) {
    Position start = next_;
    while (statements.add_if_any(simple_statement()) && accept(Semicolon)) {
    }
    return (next_ != start && accept(Newline)) || (back_to(start), false);
}

Stmt* Parser::simple_statement() {
    Position start = next_;
    switch (peek()) {
    case Return: {
        ++next_;
        Expr* value = star_expressions();
        return node<ast::Return>(start, value);
    }
    case Pass:
        ++next_;
        return node<ast::Pass>(start);
    case Break:
        ++next_;
        return node<ast::Break>(start);
    case Continue:
        ++next_;
        return node<ast::Continue>(start);
    case Import:
        return import_statement();
    case From:
        return import_from();
    case Raise:
        return raise_statement();
    case Del:
        return delete_statement();
    case Assert:
        return assert_statement();
    case Global:
    case Nonlocal:
        return declaration();
    default:
        return expression_statement();
    }
}

Stmt* Parser::expression_statement() {
    Position start = next_;
    if (at_word("type") && symbol_at(start + 1) == Name) {
        if (is_diagnosing_)
            diagnose_assignment();
        if (Stmt* alias = type_alias())
            return alias;
    }
    Expr* first = assigned_value();
    Position after_first = next_;
    if (first && start->symbol != static_cast<uint16_t>(Yield)) {
        if (Stmt* result = assignment(start, first))
            return result;
    }
    if (is_diagnosing_) [[unlikely]] {
        back_to(start);
        diagnose_assignment();
    }
    back_to(after_first);
    return first ? node<ast::ExprStmt>(start, first) : nullptr;
}

Stmt* Parser::assignment(Position start, Expr* first) {
    if (at(Equal)) {
        SeqBuilder<Expr*> targets{tree};
        Expr* value = first;
        while (at(Equal)) {
            if (!parsing::make_target(*value, ast::Context::Store))
                return nullptr;
            targets.add(value);
            ++next_;
            if (!(value = assigned_value()))
                return nullptr;
        }
        Value comment = type_comment();
        return node<ast::Assign>(start, targets.finish(), value, comment);
    }
    if (at(Newline) || !parsing::is_single_target(*first))
        return nullptr;
    if (at(Colon))
        return annotated_assignment(start, first);
    std::optional<ast::Operator> op = augmented_operator(peek());
    Expr* value = op ? optional(peek(), &Parser::assigned_value) : nullptr;
    if (!value)
        return nullptr;
    parsing::make_target(*first, ast::Context::Store);
    return node<ast::AugAssign>(start, first, *op, value);
}

Stmt* Parser::annotated_assignment(Position start, Expr* target) {
    bool is_simple = next_ == start + 1;
    Expr* annotation = optional(Colon, &Parser::expression);
    if (!annotation)
        return nullptr;
    Expr* value = optional(Equal, &Parser::assigned_value);
    needs_version(6, is_simple ? "Variable annotation syntax is" : "Variable annotations syntax is");
    parsing::make_target(*target, ast::Context::Store);
    return node<ast::AnnAssign>(start, target, annotation, value, int32_t{is_simple});
}

Stmt* Parser::type_alias() {
    Position start = next_++;
    Expr* alias = name_expression();
    Seq<ast::TypeParam*> parameters = type_parameters();
    Expr* value = optional(Equal, &Parser::expression);
    if (!alias || !value)
        return back_to(start);
    needs_version(12, "Type statement is");
    parsing::make_target(*alias, ast::Context::Store);
    return node<ast::TypeAlias>(start, alias, parameters, value);
}

Stmt* Parser::delete_statement() {
    Position start = next_++;
    SeqBuilder<Expr*> targets{tree};
    while (targets.add_if_any(target(ast::Context::Del)) && accept(Comma)) {
    }
    if (!targets.empty() && at(Semicolon, Newline))
        return node<ast::Delete>(start, targets.finish());
    if (is_diagnosing_) {
        back_to(start + 1);
        diagnose_target(star_expressions(), parsing::TargetUse::Delete);
    }
    return back_to(start);
}

Stmt* Parser::raise_statement() {
    Position start = next_++;
    Expr* exception = expression();
    Expr* cause = exception ? optional(From, &Parser::expression) : nullptr;
    return node<ast::Raise>(start, exception, cause);
}

Stmt* Parser::assert_statement() {
    Position start = next_;
    Expr* test = optional(Assert, &Parser::expression);
    if (!test)
        return nullptr;
    Expr* message = optional(Comma, &Parser::expression);
    return node<ast::Assert>(start, test, message);
}

Stmt* Parser::declaration() {
    bool is_global = at(Global);
    Position start = next_++;
    SeqBuilder<Str*> names{tree};
    do {
        if (!names.add_if_any(name()))
            return back_to(start);
    } while (accept(Comma));
    if (is_global)
        return node<ast::Global>(start, names.finish());
    return node<ast::Nonlocal>(start, names.finish());
}

Str* Parser::dotted_name() {
    Str* first = name();
    if (!first || !at_pair(Dot, Name))
        return first;
    std::string joined = first->utf8();
    while (at_pair(Dot, Name)) {
        ++next_;
        if (Str* part = name())
            joined += '.' + part->utf8();
    }
    return tree.identifier(thread, joined);
}

// Leaves a last comma unread.
Seq<ast::Alias*> Parser::aliases(bool are_dotted) {
    SeqBuilder<ast::Alias*> found{tree};
    do {
        Position start = next_;
        Str* imported = are_dotted ? dotted_name() : name();
        if (!imported)
            break;
        Str* renamed = at_pair(As, Name) ? (++next_, name()) : nullptr;
        found.add(node<ast::Alias>(start, imported, renamed));
    } while (at_pair(Comma, Name) && accept(Comma));
    return found.finish();
}

Stmt* Parser::import_statement() {
    Position start = next_++;
    if (is_diagnosing_ && at(Newline))
        return fail(from_here_on(next_->span), "Expected one or more names after 'import'");
    Seq<ast::Alias*> names = aliases(true);
    if (names.empty())
        return back_to(start);
    if (is_diagnosing_ && std::ranges::none_of(names, &ast::Alias::asname) && accept(From)) {
        if (dotted_name())
            fail(from_here_on(start->span), "Did you mean to use 'from ... import ...' instead?");
        return back_to(start);
    }
    return node<ast::Import>(start, names);
}

Stmt* Parser::import_from() {
    Position start = next_++;
    int32_t level = 0;
    for (; at(Dot, Ellipsis); ++next_)
        level += at(Dot) ? 1 : 3;
    Str* module = dotted_name();
    if ((!module && level == 0) || !accept(Import))
        return back_to(start);

    Seq<ast::Alias*> names;
    if (Position star = accept(Star)) {
        names = tree.seq({node<ast::Alias>(star, &thread.name<"*">())});
    } else if (accept(LeftParen)) {
        names = aliases(false);
        if (!names.empty())
            accept(Comma);
        if (names.empty() || !accept(RightParen))
            return back_to(start);
    } else {
        names = aliases(false);
        if (is_diagnosing_ && !names.empty() && at_pair(Comma, Newline))
            return fail_here("trailing comma not allowed without surrounding parentheses");
        if (is_diagnosing_ && names.empty() && at(Newline))
            return fail(from_here_on(next_->span), "Expected one or more names after 'import'");
        if (names.empty())
            return back_to(start);
    }
    return node<ast::ImportFrom>(start, module, names, level);
}

}  // namespace pycore::descent
