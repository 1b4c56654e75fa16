// How builders read the concrete tree. A grammar can be edited, so they trust nothing about its shape.
#pragma once

#include "driver.h"

namespace pycore::pgen {

using ast::Expr, ast::Pattern, ast::Seq, ast::Stmt;
using parsing::between, parsing::SeqBuilder;
using Built = Result<ast::Node*>;

class Reader final : public SyntaxReader {
public:
    Reader(parsing::Context& owner, const Concrete& node) : context{owner}, node_{node}, rest_{node.children} {}

    Thread& thread() const override { return context.thread; }
    ast::Tree& tree() const override { return context.tree; }
    Span span() const override { return context.span_of(*node_.first, *node_.last); }
    const Token* accept(std::string_view text) override;
    bool has_more() override;
    Result<Str*> name() override;
    Result<Expr*> expression() override { return part<Expr>(ast::FieldType::Expr); }
    Result<Expr*> target() override;
    Result<Seq<Stmt*>> block() override;
    Raised raise(Span where, std::string_view message) override;

    const Token* accept(TokenKind kind) { return at(kind) ? take().first : nullptr; }
    const Token* accept_any_token() { return at_end() || at_rule() ? nullptr : take().first; }
    Result<const Token*> expect(TokenKind kind);
    bool at(TokenKind kind) const { return !rest_.empty() && !rest_[0].rule && rest_[0].first->kind == kind; }
    bool at_rule(std::string_view rule) const { return at_rule() && rest_[0].rule->name == rule; }
    bool at_rule() const { return !rest_.empty() && rest_[0].rule; }
    bool at_end() const { return rest_.empty(); }
    bool contains(std::string_view text) const;  // Among the tokens that are left.
    const Token* last_read() const { return last_read_; }
    Span span_from(Span start) const { return between(start, last_read_->span); }

    template <class T>
    Result<T*> part(ast::FieldType family) {
        return static_cast<T*>(TRY(build_next(family)));
    }
    // All the parts that are left.
    template <class T>
    Result<Seq<T*>> parts(ast::FieldType family) {
        SeqBuilder<T*> found{tree()};
        while (has_more())
            found.add(TRY(part<T>(family)));
        return found.finish();
    }
    Result<Seq<Expr*>> expressions() { return parts<Expr>(ast::FieldType::Expr); }
    Result<Seq<Stmt*>> statements() { return parts<Stmt>(ast::FieldType::Stmt); }
    Result<Pattern*> pattern() { return part<Pattern>(ast::FieldType::Pattern); }
    Result<Expr*> expression_after(std::string_view introducer) { return accept(introducer) ? expression() : nullptr; }
    Result<Str*> name_after(std::string_view introducer) { return accept(introducer) ? name() : nullptr; }
    Result<Expr*> as_target(Expr* expression, ast::Context use = ast::Context::Store);
    Result<Value> type_comment() { return context.comment_text(accept(TokenKind::TypeComment)); }
    // The next part, unbuilt, for a Reader of its own.
    Result<const Concrete*> next_rule();

    // Runs this rule's builder.
    Built build();
    Result<void> finish();  // Raises if a part that means something is left unread.
    Raised mismatch(std::string_view wanted) const;

    parsing::Context& context;

private:
    const Concrete& take();
    void skip_fixed_tokens();
    Built build_next(ast::FieldType family);

    const Concrete& node_;
    std::span<const Concrete> rest_;
    const Token* last_read_ = node_.first;
};

// The builders of python313.gram, and what they share.

std::span<const Builder> statement_builders();
std::span<const Builder> expression_builders();
std::span<const Builder> pattern_builders();

struct CallArguments {
    Seq<Expr*> positional;
    Seq<ast::Keyword*> keywords;
};
Result<CallArguments> read_arguments(Reader& parent, bool may_be_generator);
Result<ast::Arguments*> read_parameters(Reader& parent);  // Empty ones, if no rule comes next.
std::optional<ast::Operator> binary_operator(std::string_view spelling);

}  // namespace pycore::pgen
