// String literals, and the text between the replacement fields of f-strings (PEP 701).
#include "scanner.h"

namespace pycore::python3 {

Scanner::Quote Scanner::scan_opening_quote() {
    Quote quote{peek(), 3};
    if (!is_at(quote))
        quote.count = 1;
    position_ += quote.count;
    return quote;
}

bool Scanner::is_at(Quote quote) const {
    return peek() == quote.mark && (quote.count == 1 || (peek(1) == quote.mark && peek(2) == quote.mark));
}

Result<void> Scanner::skip_string_byte() {
    if (peek() != '\0' && text_[position_++] == '\n')
        return enter_line();
    return {};
}

Raised Scanner::fail_unterminated(int line, int column, Quote quote, std::string_view what, std::string_view hint) {
    std::string message = quote.count == 3 ? "unterminated triple-quoted " : "unterminated ";
    message.append(what).append(" literal (detected at line " + std::to_string(line_) + ")").append(hint);
    return fail_at({line, column, line, column}, message, peek() == '\0' ? Fault::OpenString : Fault::Malformed);
}

Result<void> Scanner::scan_string(Token& token) {
    Quote quote = scan_opening_quote();
    bool has_escaped_quote = false;
    for (;;) {
        const char* at = text_ + position_;
        while (*at != quote.mark && *at != '\\' && *at != '\n' && *at != '\0')
            ++at;
        position_ = static_cast<uint32_t>(at - text_);
        if (is_at(quote)) {
            position_ += quote.count;
            return finish(token, TokenKind::String);
        }
        if (peek() == '\0' || (peek() == '\n' && quote.count == 1))
            break;
        if (accept('\\')) {
            has_escaped_quote |= peek() == quote.mark;
            accept('\r');
        }
        TRY(skip_string_byte());
    }
    Span start{token.span.line, token.span.column, token.span.line, token.span.column};
    if (!fstrings_.empty() && fstrings_.back().quote == quote)
        return fail_at(start, "f-string: expecting '}'");
    return fail_unterminated(start.line, start.column, quote, "string",
                             has_escaped_quote && quote.count == 1 ? "; perhaps you escaped the end quote?" : "");
}

Result<void> Scanner::start_fstring(Token& token, bool is_raw) {
    Quote quote = scan_opening_quote();
    if (fstrings_.size() + 1 >= max_fstrings)
        return fail("too many nested f-strings");
    fstrings_.push_back({quote, is_raw, token.span.line, token.span.column});
    return finish(token, TokenKind::FStringStart);
}

Result<void> Scanner::open_field(FString& fstring) {
    if (++fstring.open_fields > max_field_nesting)
        return fail("f-string: expressions nested too deeply");
    fstring.is_in_text = fstring.is_in_format_spec = false;
    return {};
}

Result<void> Scanner::scan_fstring_text(Token& token, FString& fstring) {
    if (peek() == '{' && peek(1) != '{') {
        TRY(open_field(fstring));
        return scan(token);
    }
    begin(token);
    if (is_at(fstring.quote)) {
        position_ += fstring.quote.count;
        fstrings_.pop_back();
        return finish(token, TokenKind::FStringEnd);
    }

    auto finish_text = [&] { return finish(token, TokenKind::FStringMiddle); };
    // The token's span covers both braces, and its text only the first.
    auto finish_with_doubled_brace = [&]() -> Result<void> {
        position_ += 2;
        TRY(finish_text());
        --token.length;
        return {};
    };
    bool is_in_character_name = false;
    while (!is_at(fstring.quote)) {
        char c = peek();
        bool ends_line = c == '\n' && fstring.quote.count == 1;
        if (c == '\0' || (ends_line && !fstring.is_in_format_spec))
            return fail_unterminated(fstring.line, fstring.column, fstring.quote, "f-string");
        if (c == '{') {
            if (peek(1) == '{' && !fstring.is_in_format_spec)
                return finish_with_doubled_brace();
            TRY(open_field(fstring));
            break;
        }
        if (c == '}' && is_in_character_name) {
            ++position_;
            break;
        }
        if (c == '}' && peek(1) == '}' && fstring.open_fields == 0)
            return finish_with_doubled_brace();
        if (c == '}' || ends_line) {
            fstring.is_in_text = fstring.is_in_format_spec = false;
            break;
        }
        if (accept('\\')) {
            accept('\r');
            if (char brace = peek(); brace == '{' || brace == '}') {
                if (!fstring.is_raw) {
                    ++position_;
                    TRY(warn(std::string{"invalid escape sequence '\\"} + brace + "'"));
                    --position_;
                }
                continue;
            }
            if (!fstring.is_raw && peek() == 'N' && peek(1) == '{') {
                is_in_character_name = true;
                ++position_;
            }
        }
        TRY(skip_string_byte());
    }
    return finish_text();
}

}  // namespace pycore::python3
