// Numeric literals.
#include <cstring>

#include "scanner.h"

namespace pycore::python3 {
namespace {

bool is_digit_of(char c, int base) {
    return base == 16 ? is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f') : c >= '0' && c < '0' + base;
}

// Whether a keyword that valid code can put straight after a number starts here, as in `1if x else 2`.
bool starts_keyword(const char* text) {
    if (text[0] == 'i')
        return text[1] == 'f' || text[1] == 'n' || text[1] == 's';
    for (std::string_view keyword : {"and", "else", "for", "or", "not"}) {
        if (std::strncmp(text, keyword.data(), keyword.size()) == 0)
            return !may_continue_name(text[keyword.size()]);
    }
    return false;
}

std::string invalid_literal(std::string_view name) { return "invalid " + std::string{name} + " literal"; }

}  // namespace

Result<void> Scanner::check_end_of_number(std::string_view name) {
    if (!may_continue_name(peek()) || !is_ascii(peek()) || options_.keeps_trivia)
        return {};
    if (starts_keyword(text_ + position_))
        return warn(invalid_literal(name));
    return fail(invalid_literal(name));
}

Result<void> Scanner::scan_prefixed_digits(int base, std::string_view name) {
    position_ += 2;
    bool has_digits;
    do {
        accept('_');
        has_digits = is_digit_of(peek(), base);
        while (is_digit_of(peek(), base))
            ++position_;
    } while (has_digits && peek() == '_');
    if (is_digit(peek()))
        return fail(std::string{"invalid digit '"} + text_[position_++] + "' in " + std::string{name} + " literal");
    if (!has_digits)
        return fail(invalid_literal(name));
    return check_end_of_number(name);
}

Result<void> Scanner::scan_decimal_digits() {
    while (is_digit(peek())) {
        ++position_;
        if (accept('_') && !is_digit(peek()))
            return fail(invalid_literal("decimal"));
    }
    return {};
}

Result<void> Scanner::scan_number(Token& token) {
    if (char prefix = peek() == '0' ? static_cast<char>(peek(1) | 32) : '\0';
        prefix == 'x' || prefix == 'o' || prefix == 'b') {
        TRY(prefix == 'x'   ? scan_prefixed_digits(16, "hexadecimal")
            : prefix == 'o' ? scan_prefixed_digits(8, "octal")
                            : scan_prefixed_digits(2, "binary"));
        return finish(token, TokenKind::Number);
    }

    TRY(scan_decimal_digits());
    uint32_t end_of_integer = position_;
    if (accept('.'))
        TRY(scan_decimal_digits());
    bool has_exponent_mark = (peek() | 32) == 'e';
    if (has_exponent_mark) {
        bool has_sign = peek(1) == '+' || peek(1) == '-';
        if (has_sign || is_digit(peek(1))) {
            position_ += 1 + has_sign;
            if (!is_digit(peek()))
                return fail(invalid_literal("decimal"));
            TRY(scan_decimal_digits());
        }
    }
    bool is_imaginary = accept('j') || accept('J');
    if (text_[token.offset] == '0' && position_ == end_of_integer && !has_exponent_mark && !options_.keeps_trivia) {
        auto zeros = static_cast<uint32_t>(std::strspn(text_ + token.offset, "0_"));
        if (token.offset + zeros < position_)
            return fail_at({line_, token.span.column, line_, token.span.column + static_cast<int>(zeros)},
                           "leading zeros in decimal integer literals are not permitted; "
                           "use an 0o prefix for octal integers");
    }
    TRY(check_end_of_number(is_imaginary ? "imaginary" : "decimal"));
    return finish(token, TokenKind::Number);
}

}  // namespace pycore::python3
