// The `match` statement and its patterns.
#include "parser.h"
#include "pycore/number.h"

namespace pycore::descent {

Stmt* Parser::match_statement() {
    Position start = next_++;
    Expr* subject = tuple_of(&Parser::star_named_expression);
    if (!subject || subject->is<ast::Starred>())
        return back_to(start);
    diagnose_missing_colon();
    if (!accept(Colon) || !accept(Newline))
        return back_to(start);
    if (!accept(Indent)) {
        if (is_diagnosing_) {
            --next_;
            block(start, "'match' statement");
        }
        return back_to(start);
    }
    SeqBuilder<ast::MatchCase*> cases{tree};
    while (cases.add_if_any(case_clause())) {
    }
    if (cases.empty() || !accept(Dedent))
        return back_to(start);
    needs_version(10, "Pattern matching is");
    return compound<ast::Match>(start, subject, cases.finish());
}

ast::MatchCase* Parser::case_clause() {
    if (!at_word("case"))
        return nullptr;
    Position start = next_++;
    Pattern* wanted = open_pattern();
    if (!wanted)
        return back_to(start);
    Expr* guard = optional(If, &Parser::named_expression);
    Seq<Stmt*> body = colon_and_block(start, "'case' statement");
    return body.empty() ? back_to(start) : tree.make<ast::MatchCase>({}, wanted, guard, body);
}

// A pattern, or a sequence of them with no brackets.
Pattern* Parser::open_pattern() {
    Position start = next_;
    Pattern* first = maybe_star_pattern();
    if (first && at(Comma)) {
        Seq<Pattern*> items = pattern_list(first);
        return node<ast::MatchSequence>(start, items);
    }
    return first && first->is<ast::MatchStar>() ? back_to(start) : first;
}

Seq<Pattern*> Parser::pattern_list(Pattern* first) {
    SeqBuilder<Pattern*> items{tree};
    for (Pattern* item = first; items.add_if_any(item) && accept(Comma);)
        item = maybe_star_pattern();
    return items.finish();
}

Str* Parser::capture_name() {
    if (!at(Name) || at_word("_"))
        return nullptr;
    Position start = next_;
    Str* captured = name();
    return at(Dot, LeftParen, Equal) ? back_to(start) : captured;
}

Pattern* Parser::maybe_star_pattern() {
    Position start = accept(Star);
    if (!start)
        return pattern();
    Str* captured = nullptr;
    if (at_word("_"))
        ++next_;
    else if (!(captured = capture_name()))
        return back_to(start);
    return node<ast::MatchStar>(start, captured);
}

Pattern* Parser::pattern() {
    Position start = next_;
    Pattern* inner = or_pattern();
    Position keyword = inner ? accept(As) : nullptr;
    if (!keyword)
        return inner;
    if (Str* captured = capture_name())
        return node<ast::MatchAs>(start, inner, captured);
    if (is_diagnosing_ && at_word("_"))
        return fail(next_->span, "cannot use '_' as a target");
    if (Expr* invalid = is_diagnosing_ && !at(Name) ? expression() : nullptr)
        return fail(invalid->span, "invalid pattern target");
    back_to(keyword);
    return inner;
}

Pattern* Parser::or_pattern() {
    Position start = next_;
    if (thread.check_stack().failed()) [[unlikely]]
        return stop(raise_too_complex());
    SeqBuilder<Pattern*> choices{tree};
    do {
        if (!choices.add_if_any(closed_pattern()))
            return back_to(start);
    } while (accept(Bar));
    return choices.size() == 1 ? choices[0] : node<ast::MatchOr>(start, choices.finish());
}

// A string, None, True, False, or a signed number with an optional imaginary part.
Expr* Parser::literal_in_pattern() {
    if (at(String, FStringStart, None, True, False))
        return atom();
    Position start = next_;
    bool is_negative = accept(Minus);
    Expr* magnitude = at(Number) ? atom() : nullptr;
    if (!magnitude)
        return back_to(start);
    Expr* real = is_negative ? node<ast::UnaryOp>(start, ast::UnaryOperator::USub, magnitude) : magnitude;
    if (!at(Plus, Minus))
        return real;
    if (magnitude->as<ast::Constant>().value.is<Complex>())
        return fail(magnitude->span, "real number required in complex literal");
    ast::Operator op = at(Plus) ? ast::Operator::Add : ast::Operator::Sub;
    ++next_;
    Expr* imaginary = at(Number) ? atom() : nullptr;
    if (!imaginary)
        return back_to(start);
    if (!imaginary->as<ast::Constant>().value.is<Complex>())
        return fail(imaginary->span, "imaginary number required in complex literal");
    return node<ast::BinOp>(start, real, op, imaginary);
}

Expr* Parser::name_or_attribute() {
    Position start = next_;
    Expr* value = name_expression();
    while (value && at_pair(Dot, Name)) {
        ++next_;
        Str* attribute = name();
        value = node<ast::Attribute>(start, value, attribute);
    }
    return value;
}

Pattern* Parser::closed_pattern() {
    Position start = next_;
    if (at(LeftParen, LeftBracket))
        return bracketed_pattern();
    if (at(LeftBrace))
        return mapping_pattern();
    if (at_word("_")) {
        ++next_;
        return node<ast::MatchAs>(start);
    }
    if (Str* captured = capture_name())
        return node<ast::MatchAs>(start, nullptr, captured);
    if (Expr* value = name_or_attribute()) {
        if (at(LeftParen))
            return class_pattern(start, value);
        return at(Dot, Equal) ? back_to(start) : node<ast::MatchValue>(start, value);
    }
    bool is_singleton = at(None, True, False);
    Expr* literal = literal_in_pattern();
    if (!literal)
        return nullptr;
    if (is_singleton)
        return node<ast::MatchSingleton>(start, literal->as<ast::Constant>().value);
    return node<ast::MatchValue>(start, literal);
}

Pattern* Parser::bracketed_pattern() {
    bool is_round = at(LeftParen);
    Position start = next_++;
    Pattern* first = maybe_star_pattern();
    if (is_round && first && !at(Comma))
        return !first->is<ast::MatchStar>() && accept(RightParen) ? first : back_to(start);
    Seq<Pattern*> items = pattern_list(first);
    return accept(is_round ? RightParen : RightBracket) ? node<ast::MatchSequence>(start, items) : back_to(start);
}

Pattern* Parser::mapping_pattern() {
    Position start = next_++;
    SeqBuilder<Expr*> keys{tree};
    SeqBuilder<Pattern*> values{tree};
    Str* rest = nullptr;
    while (!rest && !at(RightBrace)) {
        if (accept(DoubleStar)) {
            if (!(rest = capture_name()))
                return back_to(start);
        } else {
            Expr* key = at(Name) ? name_or_attribute() : literal_in_pattern();
            if (!keys.add_if_any(key) || key->is<ast::Name>() || !accept(Colon) || !values.add_if_any(pattern()))
                return back_to(start);
        }
        if (!accept(Comma))
            break;
    }
    return accept(RightBrace) ? node<ast::MatchMapping>(start, keys.finish(), values.finish(), rest) : back_to(start);
}

// Leaves a last comma unread.
Seq<Pattern*> Parser::positional_patterns() {
    SeqBuilder<Pattern*> items{tree};
    Position end = next_;
    while (items.add_if_any(pattern())) {
        end = next_;
        if (!accept(Comma))
            break;
    }
    back_to(end);
    return items.finish();
}

Pattern* Parser::class_pattern(Position start, Expr* cls) {
    ++next_;
    Seq<Pattern*> positional = positional_patterns();
    SeqBuilder<Str*> attributes{tree};
    SeqBuilder<Pattern*> keyword_patterns{tree};
    for (bool has_more = positional.empty() || accept(Comma); has_more && !at(RightParen); has_more = accept(Comma)) {
        if (!at_pair(Name, Equal)) {
            if (is_diagnosing_ && !attributes.empty())
                diagnose_class_pattern();
            return back_to(start);
        }
        if (!attributes.add_if_any(name()) || !accept(Equal) || !keyword_patterns.add_if_any(pattern()))
            return back_to(start);
    }
    if (!accept(RightParen))
        return back_to(start);
    return node<ast::MatchClass>(start, cls, positional, attributes.finish(), keyword_patterns.finish());
}

}  // namespace pycore::descent
