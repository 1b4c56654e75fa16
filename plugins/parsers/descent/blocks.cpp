// Statements that hold other statements, apart from `match`. A block that does not match is an empty Seq.
#include "parser.h"

namespace pycore::descent {

Stmt* Parser::compound_statement() {
    switch (peek()) {
    case If:
        return if_statement();
    case While:
        return while_statement();
    case For:
        return for_statement();
    case With:
        return with_statement();
    case Try:
        return try_statement();
    case Def:
    case Class:
    case At:
        return definition();
    case Async:
        return at_pair(Async, For) ? for_statement() : at_pair(Async, With) ? with_statement() : definition();
    default:
        return at_word("match") ? match_statement() : nullptr;
    }
}

Seq<Stmt*> Parser::block(Position owner, std::string_view description) {
    Position start = next_;
    SeqBuilder<Stmt*> body{tree};
    if (!accept(Newline))
        return simple_statements(body) ? body.finish() : Seq<Stmt*>{};
    if (accept(Indent)) {
        if (thread.check_stack().failed()) [[unlikely]]
            stop(raise_too_complex());
        while (statement(body)) {
        }
        if (!body.empty() && accept(Dedent))
            return body.finish();
    } else if (is_diagnosing_) {
        std::string message = "expected an indented block";
        if (owner)
            message += " after " + std::string{description} + " on line " + std::to_string(owner->span.line);
        fail_here(message, Exc::IndentationError);
    }
    back_to(start);
    return {};
}

Seq<Stmt*> Parser::colon_and_block(Position owner, std::string_view description) {
    if (accept(Colon))
        return block(owner, description);
    diagnose_missing_colon();
    return {};
}

// An optional `else` or `finally`.
Seq<Stmt*> Parser::clause(Symbol keyword, std::string_view description) {
    Position start = accept(keyword);
    if (!start)
        return {};
    Seq<Stmt*> body = require(Colon) ? block(start, description) : Seq<Stmt*>{};
    if (body.empty())
        back_to(start);
    return body;
}

// Reads the chain of `elif`s in a loop, since generated programs have thousands.
Stmt* Parser::if_statement() {
    SeqBuilder<ast::If*> branches{tree};
    do {
        Position start = next_++;
        Expr* test = named_expression();
        Seq<Stmt*> body =
            test ? colon_and_block(start, branches.empty() ? "'if' statement" : "'elif' statement") : Seq<Stmt*>{};
        if (body.empty()) {
            back_to(start);
            break;
        }
        branches.add(tree.make<ast::If>(start->span, test, body));
    } while (at(Elif));
    if (branches.empty())
        return nullptr;

    branches.back()->orelse = clause(Else, "'else' statement");
    Span whole = span_of(list.tokens[0], next_[-1]);
    for (size_t position = 0; position < branches.size(); ++position) {
        branches[position]->span = between(branches[position]->span, whole);
        if (position > 0)
            branches[position - 1]->orelse = tree.seq<Stmt*>({branches[position]});
    }
    return branches[0];
}

Stmt* Parser::while_statement() {
    Position start = next_++;
    Expr* test = named_expression();
    Seq<Stmt*> body = test ? colon_and_block(start, "'while' statement") : Seq<Stmt*>{};
    if (body.empty())
        return back_to(start);
    Seq<Stmt*> otherwise = clause(Else, "'else' statement");
    return compound<ast::While>(start, test, body, otherwise);
}

Stmt* Parser::for_statement() {
    Position start = next_;
    bool is_async = accept(Async);
    Position keyword = next_++;
    Expr* variables = star_targets();
    if (!variables || !accept(In)) {
        if (is_diagnosing_) {
            back_to(keyword + 1);
            diagnose_target(star_expressions(), parsing::TargetUse::Loop);
        }
        return back_to(start);
    }
    Expr* iterable = star_expressions();
    if (iterable)
        diagnose_missing_colon();
    if (!iterable || !accept(Colon))
        return back_to(start);
    Value comment = type_comment();
    Seq<Stmt*> body = block(comment ? nullptr : keyword, "'for' statement");
    if (body.empty())
        return back_to(start);
    Seq<Stmt*> otherwise = clause(Else, "'else' statement");
    if (!is_async)
        return compound<ast::For>(start, variables, iterable, body, otherwise, comment);
    needs_version(5, "Async for loops are");
    return compound<ast::AsyncFor>(start, variables, iterable, body, otherwise, comment);
}

ast::WithItem* Parser::with_item() {
    Expr* manager = expression();
    if (!manager)
        return nullptr;
    Position after_manager = next_;
    if (accept(As)) {
        if (Expr* variable = star_target(); variable && at(Comma, RightParen, Colon))
            return tree.make<ast::WithItem>({}, manager, variable);
        if (is_diagnosing_) {
            back_to(after_manager + 1);
            if (Expr* invalid = expression(); invalid && at(Comma, RightParen, Colon))
                diagnose_target(invalid, parsing::TargetUse::Assign);
        }
        back_to(after_manager);
    }
    return tree.make<ast::WithItem>({}, manager);
}

// Reads the colon too.
Seq<ast::WithItem*> Parser::with_items() {
    Position start = next_;
    if (accept(LeftParen)) {
        SeqBuilder<ast::WithItem*> items{tree};
        while (items.add_if_any(with_item()) && accept(Comma)) {
        }
        if (!items.empty() && accept(RightParen) && accept(Colon))
            return items.finish();
        back_to(start);
    }
    SeqBuilder<ast::WithItem*> items{tree};
    do {
        if (!items.add_if_any(with_item()))
            return {};
    } while (accept(Comma));
    return accept(Colon) ? items.finish() : Seq<ast::WithItem*>{};
}

Stmt* Parser::with_statement() {
    Position start = next_;
    bool is_async = accept(Async);
    Position keyword = next_++;
    if (is_diagnosing_)
        diagnose_with_head();
    Seq<ast::WithItem*> items = with_items();
    if (items.empty())
        return back_to(start);
    Value comment = type_comment();
    Seq<Stmt*> body = block(comment ? nullptr : keyword, "'with' statement");
    if (body.empty())
        return back_to(start);
    if (!is_async)
        return compound<ast::With>(start, items, body, comment);
    needs_version(5, "Async with statements are");
    return compound<ast::AsyncWith>(start, items, body, comment);
}

ast::ExceptHandler* Parser::except_clause(bool is_star) {
    Position start = accept(Except);
    if (!start)
        return nullptr;
    bool has_star = accept(Star);
    Expr* type = expression();
    Str* variable = type && at_pair(As, Name) ? (++next_, name()) : nullptr;
    if ((type || !has_star) && accept(Colon)) {
        if (has_star != is_star && is_diagnosing_)
            return fail(between(start->span, start[has_star].span),
                        "cannot have both 'except' and 'except*' on the same 'try'");
        if (has_star == is_star) {
            Seq<Stmt*> body = block(start, is_star ? "'except*' statement" : "'except' statement");
            if (!body.empty())
                return compound<ast::ExceptHandler>(start, type, variable, body);
        }
    }
    back_to(start);
    if (is_diagnosing_)
        diagnose_except_clause();
    return nullptr;
}

Stmt* Parser::try_statement() {
    Position start = next_;
    Seq<Stmt*> body = clause(Try, "'try' statement");
    if (body.empty())
        return nullptr;
    if (is_diagnosing_ && !at(Except, Finally))
        return fail_here("expected 'except' or 'finally' block");
    bool is_star = at_pair(Except, Star);
    SeqBuilder<ast::ExceptHandler*> handlers{tree};
    while (handlers.add_if_any(except_clause(is_star))) {
    }
    Seq<Stmt*> otherwise = handlers.empty() ? Seq<Stmt*>{} : clause(Else, "'else' statement");
    Seq<Stmt*> cleanup = clause(Finally, "'finally' statement");
    if (handlers.empty() && cleanup.empty())
        return back_to(start);
    if (!is_star)
        return compound<ast::Try>(start, body, handlers.finish(), otherwise, cleanup);
    needs_version(11, "Except* expressions are");
    return compound<ast::TryStar>(start, body, handlers.finish(), otherwise, cleanup);
}

Stmt* Parser::definition() {
    Position start = next_;
    SeqBuilder<Expr*> decorators{tree};
    while (accept(At)) {
        if (!decorators.add_if_any(named_expression()) || !accept(Newline))
            return back_to(start);
    }
    Stmt* defined = at(Class) ? class_definition(decorators.finish()) : function_definition(decorators.finish());
    return defined ? defined : back_to(start);
}

// It may stand after the colon, or on a line of its own before the body.
Value Parser::function_type_comment() {
    auto is_line_before_body = [&](Position line) {
        return symbol_at(line) == Newline && symbol_at(line + 1) == TypeComment && symbol_at(line + 2) == Newline &&
               symbol_at(line + 3) == Indent;
    };
    if (!options.has(ParseOptions::type_comments))
        return {};
    if (is_line_before_body(next_))
        ++next_;
    else if (is_diagnosing_ && at(TypeComment) && is_line_before_body(next_ + 1))
        fail_here("Cannot have two type comments on def");
    return type_comment();
}

Stmt* Parser::function_definition(Seq<Expr*> decorators) {
    Position start = next_;
    bool is_async = accept(Async);
    Position keyword = accept(Def);
    Str* function_name = keyword ? name() : nullptr;
    if (!function_name)
        return nullptr;
    Seq<ast::TypeParam*> type_params = type_parameters();
    if (!(is_diagnosing_ ? require(LeftParen) : accept(LeftParen) != nullptr))
        return nullptr;
    ast::Arguments* signature = parameters(Signature::Function);
    if (!signature || !accept(RightParen))
        return nullptr;
    Expr* returns = optional(Arrow, &Parser::expression);
    if (!(is_diagnosing_ ? require(Colon) : accept(Colon) != nullptr))
        return nullptr;
    Value comment = function_type_comment();
    Seq<Stmt*> body = block(comment ? nullptr : keyword, "function definition");
    if (body.empty())
        return nullptr;
    if (!is_async)
        return compound<ast::FunctionDef>(start, function_name, signature, body, decorators, returns, comment,
                                          type_params);
    needs_version(5, "Async functions are");
    return compound<ast::AsyncFunctionDef>(start, function_name, signature, body, decorators, returns, comment,
                                           type_params);
}

Stmt* Parser::class_definition(Seq<Expr*> decorators) {
    Position start = next_++;
    Str* class_name = name();
    if (!class_name)
        return nullptr;
    Seq<ast::TypeParam*> type_params = type_parameters();
    CallArguments bases;
    if (accept(LeftParen)) {
        bases = arguments();
        if (!accept(RightParen))
            return nullptr;
    }
    Seq<Stmt*> body = colon_and_block(start, "class definition");
    if (body.empty())
        return nullptr;
    return compound<ast::ClassDef>(start, class_name, bases.positional, bases.keywords, body, decorators, type_params);
}

}  // namespace pycore::descent
