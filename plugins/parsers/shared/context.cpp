// Gets the tokens, and decides which error a failed parse reports and where.
#include "context.h"

#include <algorithm>

namespace pycore::parsing {
namespace {

ptrdiff_t count_of(TokenKind kind, const std::vector<Token>& tokens) {
    return std::ranges::count(tokens, kind, &Token::kind);
}

// Where the run of lines starts that strings and backslashes join to the last token's. CPython quotes them all.
int first_joined_line(const Source& source, std::span<const Token> tokens) {
    int line = tokens.back().span.line;
    for (size_t position = tokens.size() - 1; position-- > 0;) {
        const Token& token = tokens[position];
        size_t end = token.offset + token.length;
        std::string_view gap = std::string_view{source.text}.substr(end, tokens[position + 1].offset - end);
        bool is_continued = token.kind != TokenKind::Newline && gap.find('#') == std::string_view::npos &&
                            std::ranges::count(gap, '\\') >= line - token.span.end_line;
        if (token.span.end_line < line && !is_continued)
            break;
        line = token.span.line;
    }
    return line;
}

}  // namespace

void Context::end_as_at_empty_line() {
    std::vector<Token>& tokens = list.tokens;
    if (tokens.size() == 1 || tokens.back().kind != TokenKind::End)
        return;
    Token end = tokens.back();
    tokens.pop_back();
    auto open_blocks = count_of(TokenKind::Indent, tokens) - count_of(TokenKind::Dedent, tokens);
    auto add = [&](TokenKind kind, size_t count) {
        end.kind = kind;
        tokens.insert(tokens.end(), count, end);
    };
    add(TokenKind::Newline, 1);
    if (open_blocks > 0 && !options.has(ParseOptions::dont_imply_dedent)) {
        add(TokenKind::Dedent, open_blocks);
        add(TokenKind::Newline, 1);
    }
    add(TokenKind::End, 1);
    furthest = tokens.data();
}

Result<void> Context::tokenize(const Tokenizer& tokenizer, std::span<const std::string_view> extra_operators) {
    list = TRY(tokenizer.tokenize(
        thread, source,
        {.type_comments = options.has(ParseOptions::type_comments), .extra_operators = extra_operators}));
    if (list.tokens.empty() || list.tokens.back().kind != (list.error ? TokenKind::Error : TokenKind::End))
        return thread.raise(Exc::SystemError, "tokenizer '{}' did not end its list of tokens", tokenizer.name);
    if (options.mode == ParseMode::Interactive)
        end_as_at_empty_line();
    // The tree and the later stages take their memory without asking.
    constexpr size_t room_per_token = 320;
    TRY(check_allocation(thread, list.tokens.size(), room_per_token));
    furthest = list.tokens.data();
    return {};
}

// How many bytes of its line had been read when a token was made.
int Context::column_after(const Token& token) const {
    if (token.span.end_column >= 0)
        return token.span.end_column;
    std::string_view line = source.line(token.span.end_line);
    return line.empty() ? 0 : static_cast<int>(source.text.data() + token.offset - line.data());
}

Raised Context::raise(Span span, std::string_view message, Exc kind) {
    // CPython quotes the newline from a file or from the line that it is reading, but not from earlier text.
    bool is_in_file = options.mode == ParseMode::Module && !source.filename->bytes().starts_with('<');
    bool is_being_read = furthest->span.end_line <= span.line;
    int first_line =
        is_being_read && !is_in_file ? first_joined_line(source, {list.tokens.data(), furthest + 1}) : span.line;
    return source.raise_quoting(thread, first_line, span, message, kind, is_in_file || is_being_read);
}

Raised Context::raise_at_token(const Token& token, std::string_view message, Exc kind) {
    if (token.span.column >= 0)
        return raise(token.span, message, kind);
    return raise({token.span.line, column_after(token) - 1, token.span.end_line, -2}, message, kind);
}

Raised Context::raise_at_furthest(std::string_view message, Exc kind) {
    return raise_at_token(*furthest, message, kind);
}

Span Context::from_here_on(Span start) const {
    return {start.line, start.column, furthest->span.end_line, column_after(*furthest) - 1};
}

Raised Context::raise_too_complex() {
    thread.take_exception();
    return thread.raise(Exc::MemoryError, "Parser stack overflowed - Python source too complex to parse");
}

Result<void> Context::require_version(int minor, std::string_view what) {
    if (options.feature_version >= minor)
        return {};
    return raise_at_furthest(std::string{what} + " only supported in Python 3." + std::to_string(minor) +
                             " and greater");
}

Result<void> Context::check_not_equal(const Token& token) {
    bool is_diamond = text_of(token) == "<>";
    if (is_diamond == options.has(ParseOptions::barry_as_bdfl))
        return {};
    return raise(token.span, is_diamond ? "invalid syntax" : "with Barry as BDFL, use '<>' instead of '!='");
}

Result<void> Context::check_single_statement() {
    std::string_view rest = std::string_view{source.text}.substr(furthest->offset + furthest->length);
    for (size_t at = 0; (at = rest.find_first_not_of(" \t\n\f", at)) != std::string_view::npos;
         at = rest.find('\n', at)) {
        if (rest[at] != '#')
            return raise_at_furthest("multiple statements found while compiling a single statement");
    }
    return {};
}

bool Context::is_incomplete() const {
    using enum TokenList::Fault;
    if (!options.has(ParseOptions::allow_incomplete_input))
        return false;
    if (furthest->kind == TokenKind::Error)
        return list.fault == OpenBracket || list.fault == EndOfText || list.fault == OpenString;
    // These are the tokens that can end without a look at the next byte.
    bool is_closed = (furthest->kind == TokenKind::Newline && furthest->length > 0) ||
                     (furthest->kind == TokenKind::String && !text_of(*furthest).ends_with("''") &&
                      !text_of(*furthest).ends_with("\"\"")) ||
                     furthest->kind == TokenKind::FStringEnd;
    return furthest->offset + furthest->length == source.text.size() && !is_closed;
}

Raised Context::raise_incomplete() {
    thread.take_exception();
    if (furthest->kind != TokenKind::Error)
        return raise_at_furthest("incomplete input", Exc::_IncompleteInputError);
    int line = furthest->span.line;
    if (list.fault != TokenList::Fault::OpenString)
        line = static_cast<int>(std::ranges::count(source.text, '\n')) + !source.text.ends_with('\n');
    int column = list.fault == TokenList::Fault::OpenString ? furthest->span.column
                                                            : static_cast<int>(source.line(line).size()) - 1;
    return source.raise(thread, {line, column, line, -2}, "incomplete input", Exc::_IncompleteInputError);
}

Raised Context::settle_failure(const Token& stuck, std::string_view message) {
    using enum TokenList::Fault;
    if (thread.exception && !thread.exception_is(Exc::SyntaxError))
        return Raised{};
    bool was_reached = furthest->kind == TokenKind::Error;
    if (!was_reached && !thread.exception) {
        if (stuck.kind == TokenKind::Indent || stuck.kind == TokenKind::Dedent)
            return raise_at_furthest(stuck.kind == TokenKind::Indent ? "unexpected indent" : "unexpected unindent",
                                     Exc::IndentationError);
        static_cast<void>(raise(stuck.span, message));
    }
    bool is_in_fstring = count_of(TokenKind::FStringStart, list.tokens) > count_of(TokenKind::FStringEnd, list.tokens);
    bool outranks = list.fault == Malformed || list.fault == OpenString ||
                    (list.fault == OpenBracket && furthest->span.line > list.tokens.back().span.line);
    if (was_reached || (outranks && !is_in_fstring)) {
        thread.take_exception();
        return thread.raise_exception(list.error);
    }
    return Raised{};
}

}  // namespace pycore::parsing
