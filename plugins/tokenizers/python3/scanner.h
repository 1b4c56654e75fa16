// Python 3's lexical rules, one token at a time. The tokenizer plugin and the `_tokenize` module both drive it.
//
// The text ends in a zero byte and has no other, so no loop needs a bounds check.
// A line is entered only when its first byte is wanted: at the end, `line_` is still the last real line.
#pragma once

#include "pycore/syntax.h"

namespace pycore::python3 {

// Supplies text that arrives a line at a time.
struct LineReader {
    // Appends one line, with its newline, to the text that is being scanned. Appends nothing at the end.
    virtual Result<void> read_line() = 0;

protected:
    ~LineReader() = default;
};

class Scanner {
public:
    Scanner(Thread& thread, const Source& source, const TokenizeOptions& options, LineReader* reader = nullptr)
        : thread_{&thread}, source_{source}, options_{options}, reader_{reader}, text_{source.text.c_str()} {}

    // On failure, fault() says whether the text is to blame, and `token` is an Error at the place.
    Result<void> next(Token& token);

    void move_to(Thread& thread) { thread_ = &thread; }  // When another thread takes over.
    TokenList::Fault fault() const { return fault_; }
    int line() const { return line_; }
    uint32_t line_start() const { return line_start_; }
    bool is_exhausted() const { return is_exhausted_; }
    bool is_in_fstring() const { return !fstrings_.empty(); }

private:
    using Fault = TokenList::Fault;

    static constexpr size_t max_brackets = 200;
    static constexpr size_t max_indents = 100;
    static constexpr size_t max_fstrings = 150;
    static constexpr int max_field_nesting = 3;

    // Tabs are measured in two ways, which must agree on every comparison.
    struct Indentation {
        int width = 0;
        int width_with_narrow_tabs = 0;
    };
    struct Bracket {
        char opener;
        int line;
        int column;
    };
    struct Quote {
        char mark;
        uint32_t count;
        bool operator==(const Quote&) const = default;
    };
    struct FString {
        Quote quote;
        bool is_raw;
        int line;
        int column;
        bool is_in_text = true;
        bool is_in_format_spec = false;
        int open_brackets = 0;
        int open_fields = 0;

        // Whether the innermost open bracket is the one that began a replacement field.
        bool is_at_top_of_field() const { return open_fields > 0 && open_brackets == open_fields; }
    };

    char peek(uint32_t ahead = 0) const { return text_[position_ + ahead]; }
    int column() const { return static_cast<int>(position_ - line_start_); }
    bool accept(char expected) { return peek() == expected && (++position_, true); }
    void begin(Token& token) const;
    Result<void> finish(Token& token, TokenKind kind) const;
    Result<void> finish_layout(Token& token, TokenKind kind) const;

    Result<void> enter_line();
    Result<void> continue_line();
    Result<void> measure_indentation();
    Result<void> change_indentation(Indentation found);
    Result<void> scan(Token& token);
    Result<void> scan_end(Token& token);
    bool scan_comment(Token& token);
    bool scan_type_comment(Token& token);
    Result<void> scan_name(Token& token);
    Result<void> check_identifier(const Token& token);
    Result<void> scan_operator(Token& token);
    Result<void> open_bracket(Token& token, TokenKind kind);
    Result<void> close_bracket(Token& token, TokenKind kind, char opener);

    // numbers.cpp
    Result<void> scan_number(Token& token);
    Result<void> scan_prefixed_digits(int base, std::string_view name);
    Result<void> scan_decimal_digits();
    Result<void> check_end_of_number(std::string_view name);

    // strings.cpp
    Quote scan_opening_quote();
    bool is_at(Quote quote) const;
    Result<void> skip_string_byte();
    Result<void> scan_string(Token& token);
    Result<void> start_fstring(Token& token, bool is_raw);
    Result<void> scan_fstring_text(Token& token, FString& fstring);
    Result<void> open_field(FString& fstring);
    Raised fail_unterminated(int line, int column, Quote quote, std::string_view what, std::string_view hint = {});

    // Points at the last byte that was taken.
    Raised fail(std::string_view message);
    Raised fail_at(Span span, std::string_view message, Fault fault = Fault::Malformed, Exc kind = Exc::SyntaxError);
    Result<void> warn(std::string_view message);

    Thread* thread_;
    const Source& source_;
    const TokenizeOptions options_;
    LineReader* reader_;
    const char* text_;
    uint32_t position_ = 0;
    uint32_t line_start_ = 0;
    int line_ = 0;
    int pending_indents_ = 0;  // Negative for dedents.
    bool is_at_line_start_ = true;
    bool is_line_blank_ = false;
    bool is_exhausted_ = false;
    Fault fault_ = Fault::None;
    Span fault_span_;
    std::vector<Indentation> indents_{Indentation{}};
    std::vector<Bracket> brackets_;
    std::vector<FString> fstrings_;
};

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii(char c) { return static_cast<uint8_t>(c) < 128; }
constexpr bool may_start_name(char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || !is_ascii(c); }
constexpr bool may_continue_name(char c) { return may_start_name(c) || is_digit(c); }

inline void Scanner::begin(Token& token) const {
    token.offset = position_;
    token.span.line = line_;
    token.span.column = column();
}

inline Result<void> Scanner::finish(Token& token, TokenKind kind) const {
    token.kind = kind;
    token.depth = static_cast<uint8_t>(brackets_.size());
    token.length = position_ - token.offset;
    token.span.end_line = line_;
    token.span.end_column = column();
    return {};
}

}  // namespace pycore::python3
