// What every parser needs besides a grammar: tokens, names, literals, targets, and the ranking of errors.
#pragma once

#include <optional>

#include "pycore/syntax.h"

namespace pycore::parsing {

constexpr Span between(Span first, Span last) { return {first.line, first.column, last.end_line, last.end_column}; }

// Collects a Seq of unknown length. Short ones, which are most, waste no arena space.
template <class T>
class SeqBuilder {
public:
    explicit SeqBuilder(ast::Tree& tree) : tree_{tree} {}
    SeqBuilder(const SeqBuilder&) = delete;
    SeqBuilder& operator=(const SeqBuilder&) = delete;

    void add(T item) {
        if (size_ == capacity_) [[unlikely]] {
            capacity_ *= 2;
            items_ =
                static_cast<T*>(__builtin_memcpy(tree_.allocate(capacity_ * sizeof(T)), items_, size_ * sizeof(T)));
        }
        items_[size_++] = item;
    }
    // Gives false, and adds nothing, for null.
    bool add_if_any(T item) { return item && (add(item), true); }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T operator[](size_t position) const { return items_[position]; }
    T back() const { return items_[size_ - 1]; }
    ast::Seq<T> finish() const {
        return items_ == first_ ? tree_.copy<T>({items_, size_}) : ast::Seq<T>{items_, size_};
    }

private:
    ast::Tree& tree_;
    T first_[8];
    T* items_ = first_;
    size_t size_ = 0;
    size_t capacity_ = std::size(first_);
};

// `{value=!conversion:format_spec}` in an f-string. The optional parts are null if absent.
struct ReplacementField {
    const Token* open = nullptr;
    ast::Expr* value = nullptr;
    const Token* equal = nullptr;
    const Token* conversion = nullptr;  // The name, which follows the `!`.
    ast::Expr* format_spec = nullptr;
    const Token* close = nullptr;
};

class Context {
public:
    Context(Thread& owner, const Source& text, const ParseOptions& chosen, ast::Tree& result)
        : thread{owner}, source{text}, options{chosen}, tree{result} {}

    Result<void> tokenize(const Tokenizer& tokenizer, std::span<const std::string_view> extra_operators = {});
    void end_as_at_empty_line();  // Ends the last line and, unless the flags forbid it, the blocks that are open.
    std::string_view text_of(const Token& token) const { return token.text_in(source.text); }
    // The span from one token to another, leaving out any Newline, Indent or Dedent at the end.
    static Span span_of(const Token& first, const Token& last) {
        const Token* end = &last;
        while (end > &first && end->kind >= TokenKind::Newline && end->kind <= TokenKind::Dedent)
            --end;
        return between(first.span, end->span);
    }

    // literals.cpp
    Result<Str*> identifier(const Token& name);
    Result<ast::Expr*> number(const Token& token);
    Result<ast::Expr*> string(const Token& token);
    Result<Value> comment_text(const Token* type_comment);  // Empty for null.
    Result<ast::Seq<ast::TypeIgnore*>> type_ignores();
    Result<void> add_fstring_text(SeqBuilder<ast::Expr*>& parts, const Token& text, bool is_raw);
    Result<void> add_field(SeqBuilder<ast::Expr*>& parts, const ReplacementField& field);
    Result<void> check_conversion_position(const Token& name);
    Result<ast::Expr*> format_spec(ast::Seq<ast::Expr*> parts, Span span);
    // Joins adjacent Constants and JoinedStrs into one expression.
    Result<ast::Expr*> concatenate(ast::Seq<ast::Expr*> parts, Span span);
    bool is_raw(const Token& fstring_start) const {
        return text_of(fstring_start).find_first_of("rR") != std::string_view::npos;
    }

    // context.cpp
    Raised raise(Span span, std::string_view message, Exc kind = Exc::SyntaxError);
    Raised raise_at_token(const Token& token, std::string_view message, Exc kind = Exc::SyntaxError);
    Raised raise_at_furthest(std::string_view message, Exc kind = Exc::SyntaxError);
    Span from_here_on(Span start) const;  // From `start` to as far as has been read.
    Raised raise_too_complex();
    // `what` is a subject and its verb: "Pattern matching is".
    Result<void> require_version(int minor, std::string_view what);
    Result<void> check_not_equal(const Token& token);  // `!=` or `<>`, whichever is in force.
    Result<void> check_single_statement();
    // Whether more text could mend the failure, and the caller asked to be told.
    bool is_incomplete() const;
    Raised raise_incomplete();
    // Ends a parse that failed. The error is the tokenizer's if that outranks the pending one.
    // With none pending, it is a general one at `stuck`.
    Raised settle_failure(const Token& stuck, std::string_view message = "invalid syntax");

    Thread& thread;
    const Source& source;
    const ParseOptions options;
    ast::Tree& tree;
    TokenList list;
    const Token* furthest = nullptr;  // The last token that the parser has looked at. It keeps this up to date.

    uint32_t features = 0;             // Of `from __future__`, in a dialect where they change how text is read.
    std::string_view unreserved_word;  // A keyword that is a name in this text.

private:
    struct KnownName {
        const char* text;
        size_t length;
        Str* name;
    };
    static constexpr size_t known_name_count = 512;

    Result<Str*> new_identifier(std::string_view text);
    Result<Owned> decode_text(const Token& token, std::string_view body, bool is_raw);
    Result<Owned> decode_bytes(const Token& token, std::string_view body, bool is_raw);
    Result<void> warn_of_escape(const Token& token, std::string_view escape);
    Result<ast::Expr*> merge_constants(ast::Seq<ast::Expr*> constants, Span span);
    Span place_of(const Token& literal) const;
    Raised blame_literal();
    int column_after(const Token& token) const;

    KnownName known_names_[known_name_count]{};
    const Token* last_warned_ = nullptr;  // A parser that backtracks may decode a literal twice.
};

// targets.cpp

enum class TargetUse : uint8_t { Assign, Delete, Loop };

// What messages call an expression: "function call", "literal".
const char* description_of(const ast::Expr& expression);
// The first part of an expression that cannot be a target, or null.
ast::Expr* find_invalid_target(ast::Expr& expression, TargetUse use);
bool is_single_target(const ast::Expr& expression);
// Gives false, and changes nothing, if it cannot be a target. The context is Store or Del.
bool make_target(ast::Expr& expression, ast::Context context);

}  // namespace pycore::parsing
