// Names, literals, displays, comprehensions and f-strings.
#include "parser.h"

namespace pycore::descent {

Expr* Parser::atom() {
    auto constant = [&](Value value) { return tree.make<ast::Constant>(next_++->span, value); };
    switch (peek()) {
    case Name:
        return name_expression();
    case Number:
        return check(number(*next_++));
    case String:
    case FStringStart:
        return strings();
    case None:
        return constant(Value::none());
    case True:
        return constant(Value::boolean(true));
    case False:
        return constant(Value::boolean(false));
    case Ellipsis:
        return constant(Value::ellipsis());
    case LeftParen:
        return nested(&Parser::parenthesized);
    case LeftBracket:
        return nested(&Parser::list_display);
    case LeftBrace:
        return nested(&Parser::brace_display);
    default:
        return nullptr;
    }
}

Expr* Parser::name_expression() {
    Position start = next_;
    Str* id = name();
    return id ? tree.make<ast::Name>(start->span, id) : nullptr;
}

Expr* Parser::parenthesized() {
    Position start = next_++;
    if (at(Yield)) {
        Expr* yielded = yield_expression();
        return accept(RightParen) ? yielded : back_to(start);
    }
    Expr* first = star_named_expression();
    if (!first || at(Comma)) {
        Seq<Expr*> elements = elements_after(first, &Parser::star_named_expression);
        if (accept(RightParen))
            return node<ast::Tuple>(start, elements);
    } else if (!first->is<ast::Starred>()) {
        if (accept(RightParen))
            return first;
        if (Seq<ast::Comprehension*> clauses = comprehension_clauses(); !clauses.empty() && accept(RightParen))
            return node<ast::GeneratorExp>(start, first, clauses);
    }
    if (is_diagnosing_) {
        back_to(start + 1);
        diagnose_group();
        diagnose_comprehension();
    }
    return back_to(start);
}

Expr* Parser::list_display() {
    Position start = next_++;
    Expr* first = star_named_expression();
    if (first && !first->is<ast::Starred>() && at(For, Async)) {
        if (Seq<ast::Comprehension*> clauses = comprehension_clauses(); !clauses.empty() && accept(RightBracket))
            return node<ast::ListComp>(start, first, clauses);
    } else if (Seq<Expr*> elements = elements_after(first, &Parser::star_named_expression); accept(RightBracket)) {
        return node<ast::List>(start, elements);
    }
    if (is_diagnosing_) {
        back_to(start + 1);
        diagnose_comprehension();
    }
    return back_to(start);
}

Expr* Parser::brace_display() {
    Position start = next_++;
    if (at(RightBrace, DoubleStar))
        return dict_display(start, nullptr);
    bool may_be_key = !at(Star) && !at_pair(Name, ColonEqual);
    Expr* first = star_named_expression();
    if (first && may_be_key && at(Colon))
        return dict_display(start, first);
    if (first && !first->is<ast::Starred>() && at(For, Async)) {
        if (Seq<ast::Comprehension*> clauses = comprehension_clauses(); !clauses.empty() && accept(RightBrace))
            return node<ast::SetComp>(start, first, clauses);
    } else if (Seq<Expr*> elements = elements_after(first, &Parser::star_named_expression);
               first && accept(RightBrace)) {
        return node<ast::Set>(start, elements);
    }
    if (is_diagnosing_) {
        back_to(start + 1);
        diagnose_comprehension();
    }
    return back_to(start);
}

Expr* Parser::dict_value() {
    Expr* value = optional(Colon, &Parser::expression);
    if (!value)
        diagnose_dict_value();
    return value;
}

// The first key has been read, unless the display is empty or starts with `**`.
Expr* Parser::dict_display(Position start, Expr* first_key) {
    SeqBuilder<Expr*> keys{tree};
    SeqBuilder<Expr*> values{tree};
    for (Expr* key = first_key; key || !at(RightBrace); key = nullptr) {
        if (!key && !at(DoubleStar) && !(key = expression()))
            return back_to(start);
        if (key && !at(Colon))
            return fail({key->span.line, key->span.end_column - 1, key->span.end_line, -1},
                        "':' expected after dictionary key");
        if (!values.add_if_any(key ? dict_value() : optional(DoubleStar, &Parser::bitwise_or)))
            return back_to(start);
        keys.add(key);
        if (keys.size() == 1 && (key || is_diagnosing_) && at(For, Async)) {
            Seq<ast::Comprehension*> clauses = comprehension_clauses();
            if (clauses.empty() || !accept(RightBrace))
                return back_to(start);
            if (!key)
                return fail(start[1].span, "dict unpacking cannot be used in dict comprehension");
            return node<ast::DictComp>(start, key, values[0], clauses);
        }
        if (!accept(Comma))
            break;
    }
    return accept(RightBrace) ? node<ast::Dict>(start, keys.finish(), values.finish()) : back_to(start);
}

Seq<ast::Comprehension*> Parser::comprehension_clauses() {
    SeqBuilder<ast::Comprehension*> clauses{tree};
    while (clauses.add_if_any(comprehension_clause())) {
    }
    return clauses.finish();
}

ast::Comprehension* Parser::comprehension_clause() {
    Position start = next_;
    bool is_async = accept(Async);
    Position keyword = accept(For);
    if (!keyword)
        return back_to(start);
    Expr* variables = star_targets();
    if (!variables || !accept(In)) {
        if (is_diagnosing_) {
            back_to(keyword + 1);
            diagnose_loop_variables();
        }
        return back_to(start);
    }
    Expr* iterable = disjunction();
    if (!iterable)
        return back_to(start);
    SeqBuilder<Expr*> conditions{tree};
    while (conditions.add_if_any(optional(If, &Parser::disjunction))) {
    }
    if (is_async)
        needs_version(6, "Async comprehensions are");
    return tree.make<ast::Comprehension>({}, variables, iterable, conditions.finish(), int32_t{is_async});
}

Expr* Parser::strings() {
    Position start = next_;
    SeqBuilder<Expr*> parts{tree};
    while (at(String, FStringStart) &&
           parts.add_if_any(at(String) ? check(string(*next_++)) : nested(&Parser::fstring))) {
    }
    if (parts.empty() || has_stopped_)
        return back_to(start);
    if (parts.size() == 1 && parts[0]->is<ast::Constant>())
        return parts[0];
    return check(concatenate(parts.finish(), span_from(start)));
}

void Parser::fstring_parts(SeqBuilder<Expr*>& parts, bool is_raw) {
    while (at(FStringMiddle) ? check(add_fstring_text(parts, *next_++, is_raw)) : replacement_field(parts)) {
    }
}

Expr* Parser::fstring() {
    Position start = next_++;
    SeqBuilder<Expr*> parts{tree};
    fstring_parts(parts, is_raw(*start));
    return accept(FStringEnd) ? node<ast::JoinedStr>(start, parts.finish()) : back_to(start);
}

bool Parser::replacement_field(SeqBuilder<Expr*>& parts) {
    parsing::ReplacementField field{.open = accept(LeftBrace)};
    if (!field.open)
        return false;
    auto give_up = [&](std::string_view message) {
        if (is_diagnosing_ && !has_stopped_)
            stop(raise_at_token(*next_, "f-string: " + std::string{message}));
        back_to(field.open);
        return false;
    };
    if (at(Equal, Exclamation, Colon, RightBrace))
        return give_up("valid expression required before '" + std::string{text_of(*next_)} + "'");
    if (!(field.value = assigned_value()))
        return give_up("expecting a valid expression after '{'");
    field.equal = accept(Equal);
    if (!at(Exclamation, Colon, RightBrace))
        return give_up(field.equal ? "expecting '!', or ':', or '}'" : "expecting '=', or '!', or ':', or '}'");
    if (accept(Exclamation)) {
        if (!(field.conversion = accept(Name)))
            return give_up(at(Colon, RightBrace) ? "missing conversion character" : "invalid conversion character");
        if (!check(check_conversion_position(*field.conversion)) || !at(Colon, RightBrace))
            return give_up("expecting ':' or '}'");
    }
    if (Position colon = accept(Colon)) {
        SeqBuilder<Expr*> specification{tree};
        fstring_parts(specification, false);
        if (has_stopped_ || !(field.format_spec = check(format_spec(specification.finish(), span_from(colon)))))
            return false;
    }
    if (!(field.close = accept(RightBrace)))
        return give_up("expecting '}', or format specs");
    return check(add_field(parts, field));
}

}  // namespace pycore::descent
