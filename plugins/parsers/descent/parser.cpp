// The two passes, the start rules, and the plugin's entry point.
#include "parser.h"

#include <array>

#include "pycore/plugin.h"

namespace pycore::descent {
namespace {

struct Keyword {
    std::string_view text;
    Symbol symbol = Symbol::Name;
};

// Chosen so that no two keywords collide, which the table's constructor checks.
constexpr size_t keyword_hash(std::string_view word) {
    return (static_cast<uint8_t>(word.front()) * 1 + static_cast<uint8_t>(word.back()) * 11 + word.size()) % 128;
}

constexpr auto keyword_table = [] {
#define PYCORE_KEYWORD_ENTRY(enumerator, text) Keyword{text, Symbol::enumerator},
    std::array<Keyword, 128> table{};
    for (Keyword keyword : {PYCORE_KEYWORDS(PYCORE_KEYWORD_ENTRY)}) {
        if (!table[keyword_hash(keyword.text)].text.empty())
            __builtin_trap();
        table[keyword_hash(keyword.text)] = keyword;
    }
    return table;
}();

Result<void> parse(Thread& thread, const Source& source, const ParseOptions& options, const Tokenizer& tokenizer,
                   ast::Tree& tree) {
    return Parser{thread, source, options, tree}.parse(tokenizer);
}

constexpr pycore::Parser description{.name = "descent", .parse = parse};

}  // namespace

void Parser::classify_tokens() {
    for (Token& token : list.tokens) {
        token.symbol = static_cast<uint16_t>(token.kind);
        if (token.kind != TokenKind::Name)
            continue;
        std::string_view word = text_of(token);
        if (const Keyword& keyword = keyword_table[keyword_hash(word)]; keyword.text == word)
            token.symbol = static_cast<uint16_t>(keyword.symbol);
    }
}

Result<void> Parser::parse(const Tokenizer& tokenizer) {
    TRY(tokenize(tokenizer));
    classify_tokens();
    next_ = list.tokens.data();
    tree.root = root();
    if (tree.root && !has_stopped_ && furthest->kind != TokenKind::Error)
        return options.mode == ParseMode::Interactive ? check_single_statement() : Result<void>{};

    if (has_stopped_)
        furthest = furthest_when_stopped_;
    if (is_incomplete())
        return raise_incomplete();
    Position stuck = furthest;
    if (!has_stopped_ && stuck->kind != TokenKind::Error) {
        memories_.resize(list.tokens.size() * static_cast<size_t>(Remembered::Count));
        is_diagnosing_ = true;
        next_ = list.tokens.data();
        root();
        if (has_stopped_)
            furthest = furthest_when_stopped_;
    }
    return settle_failure(*stuck);
}

ast::Mod* Parser::root() {
    if (options.mode == ParseMode::Interactive)
        return interactive();
    if (options.mode == ParseMode::FunctionType)
        return function_type();
    if (options.mode == ParseMode::Expression) {
        Expr* body = tuple_of(&Parser::expression);
        return body && at_end_of_expression_input() ? tree.make<ast::Expression>({}, body) : nullptr;
    }
    SeqBuilder<Stmt*> body{tree};
    while (statement(body)) {
    }
    return at(End) ? tree.make<ast::Module>({}, body.finish(), check(type_ignores())) : nullptr;
}

bool Parser::at_end_of_expression_input() {
    while (accept(Newline)) {
    }
    return at(End);
}

ast::Mod* Parser::interactive() {
    Position start = next_;
    SeqBuilder<Stmt*> body{tree};
    if (accept(Newline)) {
        body.add(node<ast::Pass>(start));
    } else if (body.add_if_any(compound_statement())) {
        if (!accept(Newline))
            return nullptr;
    } else if (!simple_statements(body)) {
        return nullptr;
    }
    return tree.make<ast::Interactive>({}, body.finish());
}

// The stars in `(int, *str, **bytes) -> None` must be in order, but leave no mark on the tree.
ast::Mod* Parser::function_type() {
    if (!accept(LeftParen))
        return nullptr;
    SeqBuilder<Expr*> types{tree};
    for (int last_stars = 0; !at(RightParen) && last_stars < 2;) {
        if (!types.empty() && !accept(Comma))
            return nullptr;
        int stars = at(DoubleStar) ? 2 : at(Star) ? 1 : 0;
        if (last_stars > 0 && stars <= last_stars)
            return nullptr;
        next_ += stars > 0;
        if (!types.add_if_any(expression()))
            return nullptr;
        last_stars = stars;
    }
    Expr* returns = accept(RightParen) ? optional(Arrow, &Parser::expression) : nullptr;
    return returns && at_end_of_expression_input() ? tree.make<ast::FunctionType>({}, types.finish(), returns)
                                                   : nullptr;
}

std::nullptr_t Parser::stop(Raised) {
    if (!std::exchange(has_stopped_, true)) {
        furthest_when_stopped_ = furthest;
        for (Token& token : list.tokens)
            token.symbol = static_cast<uint16_t>(Error);
    }
    return nullptr;
}

std::nullptr_t Parser::fail(Span span, std::string_view message) {
    return has_stopped_ ? nullptr : stop(raise(span, message));
}

std::nullptr_t Parser::fail_here(std::string_view message, Exc kind) {
    return has_stopped_ ? nullptr : stop(raise_at_furthest(message, kind));
}

bool Parser::require(Symbol symbol) {
    if (accept(symbol))
        return true;
    fail(next_->span, "expected '" + std::string{spelling_of(static_cast<TokenKind>(symbol))} + "'");
    return false;
}

// Every cycle of rules passes through here, but for those of blocks and patterns, which the tokenizer bounds.
Expr* Parser::nested(ExprRule rule) {
    if (has_stopped_)
        return nullptr;
    if (depth_ >= max_depth || thread.check_stack().failed()) [[unlikely]]
        return stop(raise_too_complex());
    ++depth_;
    Expr* result = (this->*rule)();
    --depth_;
    return result;
}

Expr* Parser::remembered(Remembered which, ExprRule rule) {
    if (has_stopped_)
        return nullptr;
    Memory& memory =
        memories_[(next_ - list.tokens.data()) * static_cast<size_t>(Remembered::Count) + static_cast<size_t>(which)];
    if (!memory.end) {
        Expr* result = (this->*rule)();
        memory = {result, next_};
    }
    next_ = memory.end;
    return memory.result;
}

Str* Parser::name() { return at(Name) ? check(identifier(*next_++)) : nullptr; }

}  // namespace pycore::descent

PYCORE_PLUGIN(
        .name = "descent", .summary = "A hand-written parser for Python 3.13, with CPython's error messages.",
        .install = [](pycore::Registry& registry) { return registry.add(pycore::descent::description); })
