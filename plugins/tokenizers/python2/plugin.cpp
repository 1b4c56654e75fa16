// Python 2.7's lexical rules. Names are ASCII, a tab goes to the next multiple of 8, and brackets need not pair up:
// that is left to the parser. The text ends in a zero byte and has no other, so no loop needs a bounds check.
#include "pycore/plugin.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "pycore/syntax.h"

namespace pycore::python2 {
namespace {

using enum TokenKind;

constexpr int tab_width = 8;
constexpr size_t max_indents = 100;

constexpr char lowered(char c) { return static_cast<char>(c | 32); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }
constexpr bool may_start_name(char c) { return (lowered(c) >= 'a' && lowered(c) <= 'z') || c == '_'; }
constexpr bool is_digit_in(int base, char c) {
    return base == 16 ? is_digit(c) || (lowered(c) >= 'a' && lowered(c) <= 'f') : c >= '0' && c < '0' + base;
}

struct Spelling {
    std::string_view text;
    TokenKind kind = Operator;
};

// By first byte, longest first. No byte starts more than five.
constexpr auto operators = [] {
    constexpr Spelling all[] = {
#define PYCORE_SPELLING(enumerator, name, spelling) {spelling, enumerator},
        PYCORE_TOKENS(PYCORE_SPELLING)
#undef PYCORE_SPELLING
            {"<>", NotEqual}};
    std::array<std::array<Spelling, 5>, 128> table{};
    std::array<size_t, 128> counts{};
    for (size_t length = 3; length > 0; --length) {
        for (Spelling each : all) {
            bool came_later = each.kind >= AtEqual;
            if (each.text.size() == length && !came_later)
                table[each.text[0]][counts[each.text[0]]++] = each;
        }
    }
    return table;
}();

class Scanner {
public:
    Scanner(Thread& thread, const Source& source, const TokenizeOptions& options)
        : thread_{thread}, source_{source}, options_{options}, text_{source.text.c_str()} {}

    Result<TokenList> run() {
        constexpr size_t usual_bytes_per_token = 6;
        list_.tokens.reserve(source_.text.size() / usual_bytes_per_token + 8);
        while (list_.tokens.empty() || list_.tokens.back().kind != End) {
            if (scan_line().ok())
                continue;
            if (list_.fault == TokenList::Fault::None)
                return Raised{};
            list_.error = thread_.take_exception();
            break;
        }
        return std::move(list_);
    }

private:
    char peek(uint32_t ahead = 0) const { return text_[position_ + ahead]; }
    int column() const { return static_cast<int>(position_ - line_start_); }
    bool accept(char expected) { return peek() == expected && (++position_, true); }
    bool accept_letter(char letter) { return lowered(peek()) == letter && (++position_, true); }
    void skip_digits(int base = 10) {
        while (is_digit_in(base, peek()))
            ++position_;
    }

    // At the end of the text, the last real line stays the current one.
    void enter_line() {
        if (peek() != '\0') {
            ++line_;
            line_start_ = position_;
        }
    }
    void begin() { token_ = {.offset = position_, .span = {line_, column()}}; }
    void add(TokenKind kind) {
        token_.kind = kind;
        token_.depth = static_cast<uint8_t>(std::clamp(depth_, 0, UINT8_MAX));
        token_.length = position_ - token_.offset;
        token_.span.end_line = line_;
        token_.span.end_column = column();
        list_.tokens.push_back(token_);
    }
    void add_layout(TokenKind kind) { list_.tokens.push_back({kind, 0, 0, position_, 0, {line_, -1, line_, -1}}); }
    Raised fail(std::string_view message, Exc kind = Exc::SyntaxError) {
        list_.fault = TokenList::Fault::Misplaced;
        begin();
        add(Error);
        return source_.raise(thread_, list_.tokens.back().span, message, kind);
    }
    Raised fail_at_end_of_line(std::string_view message, Exc kind = Exc::SyntaxError) {
        position_ += std::strcspn(text_ + position_, "\n");
        accept('\n');
        return fail(message, kind);
    }

    int measure_indentation() {
        for (int width = 0;;) {
            if (accept(' '))
                ++width;
            else if (accept('\t'))
                width = (std::min(width, INT32_MAX / 2) / tab_width + 1) * tab_width;
            else if (accept('\f'))
                width = 0;
            else
                return width;
        }
    }

    Result<void> change_indentation(int width) {
        if (width > indents_.back()) {
            if (indents_.size() >= max_indents)
                return fail_at_end_of_line("too many levels of indentation", Exc::IndentationError);
            indents_.push_back(width);
            add_layout(Indent);
            return {};
        }
        if (!std::ranges::binary_search(indents_, width))
            return fail_at_end_of_line("unindent does not match any outer indentation level", Exc::IndentationError);
        for (; width < indents_.back(); indents_.pop_back())
            add_layout(Dedent);
        return {};
    }

    // One line, with those that backslashes and strings join to it.
    Result<void> scan_line() {
        enter_line();
        int width = measure_indentation();
        bool is_blank = peek() == '#' || peek() == '\n';
        if (!is_blank && depth_ == 0)
            TRY(change_indentation(width));
        for (;;) {
            while (peek() == ' ' || peek() == '\t' || peek() == '\f')
                ++position_;
            begin();
            if (peek() == '#') {
                position_ += std::strcspn(text_ + position_, "\n");
                if (options_.keeps_trivia)
                    add(Comment);
                begin();
            }
            if (peek() == '\0') {
                add_layout(End);
                return {};
            }
            if (accept('\n')) {
                if (!is_blank && depth_ == 0)
                    add(Newline);
                else if (options_.keeps_trivia)
                    add(BlankLine);
                return {};
            }
            TRY(scan_token());
        }
    }

    Result<void> scan_token() {
        if (accept('\\')) {
            if (!accept('\n'))
                return fail_at_end_of_line("unexpected character after line continuation character");
            enter_line();
            return {};
        }
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1))))
            return scan_number();
        if (!may_start_name(peek()) && !is_quote(peek())) {
            add(scan_operator());
            return {};
        }
        static_cast<void>(accept_letter('b') || accept_letter('u'));
        accept_letter('r');
        if (is_quote(peek()))
            return scan_string();
        while (may_start_name(peek()) || is_digit(peek()))
            ++position_;
        add(Name);
        return {};
    }

    bool accept_text(std::string_view expected) {
        bool is_next = !expected.empty() && std::strncmp(text_ + position_, expected.data(), expected.size()) == 0;
        position_ += is_next ? expected.size() : 0;
        return is_next;
    }

    TokenKind scan_operator() {
        for (std::string_view extra : options_.extra_operators) {
            if (accept_text(extra))
                return Operator;
        }
        for (auto [spelling, kind] : operators[peek() & 127]) {
            if (accept_text(spelling)) {
                depth_ += kind == LeftParen || kind == LeftBracket || kind == LeftBrace;
                depth_ -= kind == RightParen || kind == RightBracket || kind == RightBrace;
                return kind;
            }
        }
        ++position_;
        return Operator;
    }

    Result<void> scan_string() {
        std::string_view quote{text_ + position_, peek(1) == peek() && peek(2) == peek() ? 3U : 1U};
        position_ += quote.size();
        while (!accept_text(quote)) {
            bool is_escaped = accept('\\');
            if (peek() == '\0' && quote.size() == 3)
                return fail("EOF while scanning triple-quoted string literal");
            if (peek() == '\0' || (peek() == '\n' && quote.size() == 1 && !is_escaped))
                return fail("EOL while scanning string literal");
            if (text_[position_++] == '\n')
                enter_line();
        }
        add(String);
        return {};
    }

    Result<void> scan_number() {
        char letter = peek() == '0' ? lowered(peek(1)) : '\0';
        if (int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0) {
            position_ += 2;
            if (!is_digit_in(base, peek()))
                return fail("invalid token");
            skip_digits(base);
            accept_letter('l');
            add(Number);
            return {};
        }
        skip_digits();
        std::string_view whole{text_ + token_.offset, text_ + position_};
        if (accept('.'))
            skip_digits();
        // In `1else`, the number ends before the `e`.
        bool is_signed = lowered(peek()) == 'e' && (peek(1) == '+' || peek(1) == '-');
        if (is_signed || (lowered(peek()) == 'e' && is_digit(peek(1)))) {
            position_ += is_signed ? 2 : 1;
            if (!is_digit(peek()))
                return fail("invalid token");
            skip_digits();
        }
        if (!accept_letter('j') && position_ == token_.offset + whole.size()) {
            if (whole.starts_with('0') && whole.find_first_of("89") != std::string_view::npos)
                return fail("invalid token");
            accept_letter('l');
        }
        add(Number);
        return {};
    }

    Thread& thread_;
    const Source& source_;
    const TokenizeOptions& options_;
    const char* text_;
    uint32_t position_ = 0;
    uint32_t line_start_ = 0;
    int line_ = 0;
    int depth_ = 0;  // Of brackets.
    std::vector<int> indents_{0};
    Token token_;
    TokenList list_;
};

Result<TokenList> tokenize(Thread& thread, const Source& source, const TokenizeOptions& options) {
    return Scanner{thread, source, options}.run();
}

constexpr Tokenizer tokenizer{.name = "python2", .tokenize = tokenize};

}  // namespace
}  // namespace pycore::python2

PYCORE_PLUGIN(
        .name = "python2", .summary = "The tokenizer for Python 2.7.",
        .install = [](pycore::Registry& registry) { return registry.add(pycore::python2::tokenizer); })
