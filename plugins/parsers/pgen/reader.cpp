#include "reader.h"

#include <algorithm>

#include "pycore/interpreter.h"

namespace pycore::pgen {
namespace {

// Whether the grammar alone says what the token's text is.
bool is_fixed(const Concrete& part) {
    using enum TokenKind;
    TokenKind kind = part.first->kind;
    bool is_keyword = part.first->symbol >= static_cast<Terminal>(Count);
    return !part.rule && (is_keyword || kind == End || (kind >= Newline && kind <= Operator));
}

bool is_punctuation(const Concrete& part) {
    using enum TokenKind;
    TokenKind kind = part.first->kind;
    return !part.rule && (kind == End || (kind >= Newline && kind <= RightBracket) || kind == Comma ||
                          kind == Semicolon || kind == LeftBrace || kind == RightBrace);
}

}  // namespace

const Concrete& Reader::take() {
    const Concrete& taken = rest_[0];
    rest_ = rest_.subspan(1);
    last_read_ = taken.last;
    return taken;
}

void Reader::skip_fixed_tokens() {
    while (!rest_.empty() && is_fixed(rest_[0]))
        take();
}

const Token* Reader::accept(std::string_view text) {
    return !rest_.empty() && is_fixed(rest_[0]) && context.text_of(*rest_[0].first) == text ? take().first : nullptr;
}

bool Reader::contains(std::string_view text) const {
    return std::ranges::any_of(
        rest_, [&](const Concrete& part) { return is_fixed(part) && context.text_of(*part.first) == text; });
}

bool Reader::has_more() {
    while (!rest_.empty() && is_punctuation(rest_[0]))
        take();
    return !rest_.empty();
}

Raised Reader::mismatch(std::string_view wanted) const {
    return thread().raise(plugin_error(thread()),
                          "{}: rule '{}' does not suit its builder, which expected {} on line {} of {}",
                          node_.rule->place, node_.rule->name, wanted, last_read_->span.line, *context.source.filename);
}

Raised Reader::raise(Span where, std::string_view message) { return context.raise(where, message); }

Result<const Token*> Reader::expect(TokenKind kind) {
    while (!rest_.empty() && is_fixed(rest_[0]) && !(at(kind) && kind != TokenKind::Name))
        take();
    if (const Token* token = accept(kind))
        return token;
    return mismatch(name_of(kind));
}

Result<Str*> Reader::name() { return context.identifier(*TRY(expect(TokenKind::Name))); }

Result<const Concrete*> Reader::next_rule() {
    skip_fixed_tokens();
    return at_rule() ? Result<const Concrete*>{&take()} : mismatch("a rule");
}

Result<void> Reader::finish() {
    skip_fixed_tokens();
    return rest_.empty() ? Result<void>{} : mismatch("nothing more");
}

Built Reader::build() {
    if (thread().check_stack().failed())
        return context.raise_too_complex();
    const std::optional<Builder>& builder = node_.rule->builder;
    if (!builder || (!builder->own && !builder->from_plugin))
        return mismatch("another rule around it");
    context.furthest = node_.last;
    ast::Node* built = TRY(builder->own ? builder->own(*this) : builder->from_plugin(*this));
    TRY(finish());
    return built ? Built{built} : mismatch("to give a node");
}

Built Reader::build_next(ast::FieldType family) {
    ast::Node* built = TRY(Reader{context, *TRY(next_rule())}.build());
    return ast::describe(built->node_kind).family == family ? Built{built} : mismatch(ast::name_of(family));
}

Result<Expr*> Reader::as_target(Expr* expression, ast::Context use) {
    if (parsing::make_target(*expression, use))
        return expression;
    bool is_deletion = use == ast::Context::Del;
    Expr& invalid = *parsing::find_invalid_target(*expression, is_deletion ? parsing::TargetUse::Delete
                                                                           : parsing::TargetUse::Assign);
    return raise(invalid.span,
                 std::string{is_deletion ? "cannot delete " : "cannot assign to "} + parsing::description_of(invalid));
}

Result<Expr*> Reader::target() { return as_target(TRY(expression())); }

Result<Seq<Stmt*>> Reader::block() {
    Seq<Stmt*> body = TRY(Reader{context, *TRY(next_rule())}.statements());
    return body.empty() ? mismatch("a statement") : Result<Seq<Stmt*>>{body};
}

}  // namespace pycore::pgen
