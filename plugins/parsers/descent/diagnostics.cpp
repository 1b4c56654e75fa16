// Common mistakes, and what to say of each. These run only on text that is known to be invalid.
#include <algorithm>

#include "parser.h"

namespace pycore::descent {
namespace {

using parsing::description_of;

constexpr std::string_view meant_comparison = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?";
constexpr std::string_view bare_generator = "Generator expression must be parenthesized";

// Puts the cursor back when a diagnosis ends.
class Rewind {
public:
    explicit Rewind(const Token*& cursor) : start{cursor}, cursor_{cursor} {}
    Rewind(const Rewind&) = delete;
    Rewind& operator=(const Rewind&) = delete;
    ~Rewind() { again(); }
    void again() { cursor_ = start; }

    const Token* const start;

private:
    const Token*& cursor_;
};

bool was_statement_in_python2(const Expr& expression) {
    auto* name = expression.as_if<ast::Name>();
    return name && (name->id->equals("print") || name->id->equals("exec"));
}

// CPython takes any start of a soft keyword for the whole word.
bool resembles_soft_keyword(std::string_view word) {
    return std::ranges::any_of(std::initializer_list<std::string_view>{"_", "case", "match", "type"},
                               [&](std::string_view keyword) { return keyword.starts_with(word); });
}

Span up_to_last_clause(const Expr& element, Seq<ast::Comprehension*> clauses) {
    const ast::Comprehension& last = *clauses.back();
    return between(element.span, (last.ifs.empty() ? last.iter : last.ifs.back())->span);
}

}  // namespace

void Parser::diagnose_missing_colon() {
    if (is_diagnosing_ && at(Newline))
        fail_here("expected ':'");
}

Expr* Parser::diagnosed_expression() {
    diagnose_missing_comma();
    if (Rewind rewind{next_}; Expr* body = disjunction()) {
        if (Expr* test = optional(If, &Parser::disjunction); test && !at(Else, Colon))
            return fail(between(body->span, test->span), "expected 'else' after 'if' expression");
    }
    diagnose_print_statement();
    return conditional();
}

Expr* Parser::undiagnosed_expression() {
    is_diagnosing_ = false;
    is_probing_ = true;
    Expr* result = conditional();
    is_probing_ = false;
    is_diagnosing_ = true;
    return result;
}

void Parser::diagnose_missing_comma() {
    if (at_pair(Name, String) || (at(Name) && resembles_soft_keyword(text_of(*next_))))
        return;
    Rewind rewind{next_};
    Expr* first = disjunction();
    Expr* second = first ? undiagnosed_expression() : nullptr;
    if (second && !was_statement_in_python2(*first) && next_[-1].depth > 0)
        fail(between(first->span, second->span), "invalid syntax. Perhaps you forgot a comma?");
}

void Parser::diagnose_print_statement() {
    Rewind rewind{next_};
    Expr* word = name_expression();
    Expr* rest = word && !at(LeftParen) ? nested(&Parser::star_expressions) : nullptr;
    if (!rest || !was_statement_in_python2(*word))
        return;
    std::string function = word->as<ast::Name>().id->utf8();
    fail(between(word->span, rest->span),
         "Missing parentheses in call to '" + function + "'. Did you mean " + function + "(...)?");
}

void Parser::diagnose_named_expression() {
    Rewind rewind{next_};
    if (Expr* variable = expression(); variable && optional(ColonEqual, &Parser::expression))
        fail(variable->span, std::string{"cannot use assignment expressions with "} + description_of(*variable));
    rewind.again();
    if (at(True, False, None))
        return;
    if (at(LeftParen, LeftBracket)) {
        Expr* display = remembered(Remembered::Display, &Parser::atom);
        bool is_own_brackets = display && display->span == span_from(rewind.start);
        if (is_own_brackets && !display->is<ast::ListComp>())
            return;
        rewind.again();
    }
    Expr* left = bitwise_or();
    bool is_bare_name = next_ == rewind.start + 1 && left && left->is<ast::Name>();
    Expr* right = left ? optional(Equal, &Parser::bitwise_or) : nullptr;
    if (!right || at(Equal, ColonEqual))
        return;
    if (is_bare_name)
        fail(between(left->span, right->span), meant_comparison);
    fail(left->span,
         std::string{"cannot assign to "} + description_of(*left) + " here. Maybe you meant '==' instead of '='?");
}

void Parser::diagnose_misplaced_not() {
    Rewind rewind{next_};
    if (Expr* operand = optional(Not, &Parser::inversion))
        fail(between(rewind.start->span, operand->span), "'not' after an operator must be parenthesized");
}

void Parser::diagnose_target(Expr* expression, parsing::TargetUse use) {
    if (Expr* invalid = expression ? parsing::find_invalid_target(*expression, use) : nullptr)
        fail(invalid->span, std::string{use == parsing::TargetUse::Delete ? "cannot delete " : "cannot assign to "} +
                                description_of(*invalid));
}

Expr* Parser::display_as_annotated_target() {
    Expr* display = at(LeftParen, LeftBracket) ? atom() : nullptr;
    return display && (display->is<ast::List>() || display->is<ast::Tuple>()) ? display : nullptr;
}

void Parser::diagnose_assignment() {
    Rewind rewind{next_};
    auto is_annotated = [&] { return optional(Colon, &Parser::expression) != nullptr; };
    if (Expr* display = display_as_annotated_target(); display && is_annotated())
        fail(display->span, std::string{"only single target (not "} + description_of(*display) + ") can be annotated");
    rewind.again();
    if (Expr* first = star_named_expression(); first && accept(Comma)) {
        while (!elements_after(star_named_expression(), &Parser::star_named_expression).empty()) {
        }
        if (is_annotated())
            fail(first->span, "only single target (not tuple) can be annotated");
    }
    rewind.again();
    if (Expr* annotated = expression(); annotated && is_annotated())
        fail(annotated->span, "illegal target for annotation");

    rewind.again();
    for (bool is_yield = at(Yield); Expr* value = assigned_value(); is_yield = at(Yield)) {
        if (!accept(Equal))
            break;
        if (is_yield)
            fail(value->span, "assignment to yield expression not possible");
        diagnose_target(value, parsing::TargetUse::Assign);
    }
    rewind.again();
    if (Expr* left = star_expressions();
        left && augmented_operator(peek()) && optional(peek(), &Parser::assigned_value))
        fail(left->span,
             std::string{"'"} + description_of(*left) + "' is an illegal expression for augmented assignment");
}

void Parser::diagnose_arguments() {
    Rewind rewind{next_};
    CallArguments valid = argument_list();
    Position after_valid = next_;
    if (Position comma = valid.keywords.empty() ? nullptr : accept(Comma); comma && unpacked_argument() && !at(Equal)) {
        while (at_pair(Comma, Star) && accept(Comma) && unpacked_argument()) {
        }
        fail(from_here_on(comma->span), "iterable argument unpacking follows keyword argument unpacking");
    }

    rewind.again();
    if (Expr* element = expression()) {
        if (Seq<ast::Comprehension*> clauses = comprehension_clauses(); !clauses.empty() && accept(Comma)) {
            argument_list();
            fail(up_to_last_clause(*element, clauses), bare_generator);
        }
    }
    if (valid.empty())
        return;

    back_to(after_valid);
    if (Seq<ast::Comprehension*> clauses = comprehension_clauses(); !clauses.empty() && valid.positional.size() > 1)
        fail(up_to_last_clause(*valid.positional.back(), clauses), bare_generator);

    back_to(after_valid);
    if (!accept(Comma))
        return;
    if (Expr* element = expression()) {
        if (Seq<ast::Comprehension*> clauses = comprehension_clauses(); !clauses.empty())
            fail(up_to_last_clause(*element, clauses), bare_generator);
    }
    back_to(after_valid + 1);
    if (!argument_list().empty())
        fail_here(std::ranges::all_of(valid.keywords, &ast::Keyword::arg)
                      ? "positional argument follows keyword argument"
                      : "positional argument follows keyword argument unpacking");
}

void Parser::diagnose_keyword_argument() {
    Rewind rewind{next_};
    Position start = next_;
    if (at(True, False, None, Name) && symbol_at(start + 1) == Equal) {
        Span head = between(start->span, start[1].span);
        if (!at(Name))
            fail(head, "cannot assign to " + std::string{text_of(*start)});
        next_ += 2;
        if (at(Comma, RightParen))
            fail(head, "expected argument value expression");
        if (expression() && !comprehension_clauses().empty())
            fail(head, meant_comparison);
    } else if (Expr* keyword = expression(); keyword && at(Equal)) {
        fail(between(keyword->span, next_->span), "expression cannot contain assignment, perhaps you meant \"==\"?");
    } else if (!keyword && optional(DoubleStar, &Parser::expression)) {
        if (Expr* value = optional(Equal, &Parser::expression))
            fail(between(start->span, value->span), "cannot assign to keyword argument unpacking");
    }
}

void Parser::diagnose_group() {
    Rewind rewind{next_};
    if (Expr* unpacked = unpacked_argument(); unpacked && at(RightParen))
        fail(unpacked->span, "cannot use starred expression here");
    rewind.again();
    if (optional(DoubleStar, &Parser::expression) && at(RightParen))
        fail(rewind.start->span, "cannot use double starred expression here");
}

// Just after an opening bracket.
void Parser::diagnose_comprehension() {
    Rewind rewind{next_};
    if (Expr* unpacked = unpacked_argument(); unpacked && !comprehension_clauses().empty())
        fail(unpacked->span, "iterable unpacking cannot be used in comprehension");
    rewind.again();
    if (next_[-1].kind == TokenKind::LeftParen)
        return;
    Expr* first = star_named_expression();
    if (!first || !at(Comma))
        return;
    Span comma = next_->span;
    Seq<Expr*> elements = elements_after(first, &Parser::star_named_expression);
    if (!comprehension_clauses().empty())
        fail(between(first->span, elements.size() > 1 ? elements.back()->span : comma),
             "did you forget parentheses around the comprehension target?");
}

void Parser::diagnose_loop_variables() {
    Rewind rewind{next_};
    if (tuple_of(&Parser::bitwise_or) && !at(In))
        fail_here("'in' expected after for-loop variables");
    rewind.again();
    diagnose_target(star_expressions(), parsing::TargetUse::Loop);
}

void Parser::diagnose_dict_value() {
    Rewind rewind{next_};
    if (!accept(Colon))
        return;
    if (Expr* unpacked = starred(&Parser::bitwise_or))
        fail(from_here_on(unpacked->span), "cannot use a starred expression in a dictionary value");
    else if (at(RightBrace, Comma))
        fail(rewind.start->span, "expression expected after dictionary key and ':'");
}

void Parser::diagnose_parameters(Signature signature) {
    Rewind rewind{next_};
    if (at_pair(Slash, Comma))
        fail(next_->span, "at least one argument must precede /");

    // Reads on through parameters that are out of order, since a misplaced slash is reported first.
    ast::Arg* lacks_default = nullptr;
    bool has_default = false;
    bool has_slash = false;
    for (;;) {
        if (Parameter found = parameter(signature); found.name) {
            if (has_default && !found.default_value && !lacks_default)
                lacks_default = found.name;
            has_default |= found.default_value != nullptr;
        } else if (at(Slash) && has_slash) {
            fail(next_->span, "/ may appear only once");
        } else if (at_pair(Slash, Comma) && !lacks_default) {
            next_ += 2;
            has_slash = true;
        } else {
            break;
        }
    }
    if (lacks_default)
        fail(lacks_default->span, "parameter without a default follows parameter with a default");

    if (Position open = has_default || has_slash ? nullptr : accept(LeftParen)) {
        bool is_lambda = signature == Signature::Lambda;
        while (is_lambda ? parameter_name(signature) && accept(Comma) : parameter(signature, false).name != nullptr) {
        }
        if (next_ > open + 1 && at(RightParen))
            fail(between(open->span, next_->span), is_lambda ? "Lambda expression parameters cannot be parenthesized"
                                                             : "Function parameters cannot be parenthesized");
    } else if (accept(Star)) {
        if (!accept(Comma) && !parameter(signature, false).name)
            return;
        while (parameter(signature).name) {
        }
        if (at(Slash))
            fail(next_->span, "/ must be ahead of *");
    } else if (next_ > rewind.start && at_pair(Slash, Star)) {
        fail(next_[1].span, "expected comma between / and *");
    }
}

void Parser::diagnose_star_parameter(Signature signature) {
    Rewind rewind{next_};
    Position star = accept(Star);
    if (!star)
        return;
    bool has_comma = accept(Comma);
    if (at_end_of_parameters(signature) || (has_comma && at(DoubleStar)))
        fail(signature == Signature::Lambda ? furthest->span : star->span, "named arguments must follow bare *");
    if (has_comma && at(TypeComment))
        fail_here("bare * has associated type comment");
    if (!has_comma) {
        if (parameter_name(signature) && at(Equal))
            fail(next_->span, "var-positional argument cannot have default value");
        back_to(star + 1);
        if (!parameter(signature, false).name)
            return;
    }
    while (parameter(signature).name) {
    }
    if (Position second = accept(Star); second && (at(Comma) || parameter(signature, false).name))
        fail(second->span, "* argument may appear only once");
}

void Parser::diagnose_double_star_parameter(Signature signature) {
    constexpr std::string_view message = "arguments cannot follow var-keyword argument";
    Rewind rewind{next_};
    if (!accept(DoubleStar) || !parameter_name(signature))
        return;
    if (at(Equal))
        fail(next_->span, "var-keyword argument cannot have default value");
    if (!accept(Comma))
        return;
    if (ast::Arg* follower = parameter_name(signature))
        fail(follower->span, message);
    else if (at(Star, DoubleStar, Slash))
        fail(next_->span, message);
}

void Parser::diagnose_with_head() {
    Rewind rewind{next_};
    for (bool is_bracketed : {false, true}) {
        rewind.again();
        if (is_bracketed && !accept(LeftParen))
            return;
        bool is_whole = false;
        while ((is_bracketed ? tuple_of(&Parser::expression) : expression())) {
            optional(As, &Parser::star_target);
            is_whole = !accept(Comma);
            if (is_whole)
                break;
        }
        if (is_bracketed ? next_ > rewind.start + 1 && accept(RightParen) : is_whole)
            diagnose_missing_colon();
    }
}

void Parser::diagnose_except_clause() {
    Rewind rewind{next_};
    ++next_;
    bool has_star = accept(Star);
    Expr* type = expression();
    if (!type && has_star && at(Newline, Colon))
        fail_here("expected one or more exception types");
    bool has_several = type && accept(Comma);
    if (has_several && !tuple_of(&Parser::expression))
        return;
    if (type && at_pair(As, Name))
        next_ += 2;
    if (!has_several)
        diagnose_missing_colon();
    else if (at(Colon))
        fail(from_here_on(type->span), "multiple exception types must be parenthesized");
}

void Parser::diagnose_class_pattern() {
    Rewind rewind{next_};
    if (Seq<Pattern*> misplaced = positional_patterns(); !misplaced.empty())
        fail(between(misplaced.front()->span, misplaced.back()->span), "positional patterns follow keyword patterns");
}

}  // namespace pycore::descent
