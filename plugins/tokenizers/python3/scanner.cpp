// Lines, indentation, comments, names and operators.
#include "scanner.h"

#include <array>
#include <cstdio>
#include <cstring>

#include "pycore/codecs.h"
#include "pycore/operations.h"
#include "pycore/unicode.h"

namespace pycore::python3 {
namespace {

constexpr int tab_width = 8;

constexpr auto name_bytes = [] {
    std::array<bool, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte)
        table[byte] = may_continue_name(static_cast<char>(byte));
    return table;
}();

std::string code_point_label(CodePoint code_point) {
    char label[16];
    std::snprintf(label, sizeof(label), "U+%04X", static_cast<unsigned>(code_point));
    return label;
}

std::string quoted(char c) { return {'\'', c, '\''}; }

}  // namespace

Raised Scanner::fail_at(Span span, std::string_view message, Fault fault, Exc kind) {
    bool quotes_newline = fault != Fault::Malformed && fault != Fault::OpenString;
    if (fault == Fault::OpenBracket)
        quotes_newline = span.line == line_ || source_.is_script;
    fault_ = fault == Fault::Malformed && !fstrings_.empty() ? Fault::Misplaced : fault;
    fault_span_ = span;
    return source_.raise(*thread_, span, message, kind, quotes_newline);
}

Raised Scanner::fail(std::string_view message) { return fail_at({line_, column() - 1, line_, column() - 1}, message); }

Result<void> Scanner::warn(std::string_view message) {
    if (warn_at(*thread_, Exc::SyntaxWarning, message, *source_.filename, line_).ok())
        return {};
    return thread_->catch_exception(Exc::SyntaxWarning) ? fail(message) : Raised{};
}

Result<void> Scanner::finish_layout(Token& token, TokenKind kind) const {
    begin(token);
    if (!options_.keeps_trivia) {
        token = {kind, static_cast<uint8_t>(brackets_.size()), 0, position_, 0, {line_, -1, line_, -1}};
        return {};
    }
    if (kind == TokenKind::Indent) {
        token.offset = line_start_;
        token.span.column = 0;
    }
    return finish(token, kind);
}

Result<void> Scanner::enter_line() {
    if (peek() == '\0') [[unlikely]] {
        if (reader_ && !is_exhausted_) {
            TRY(reader_->read_line());
            text_ = source_.text.c_str();
        }
        is_exhausted_ = peek() == '\0';
        if (is_exhausted_)
            return {};
    }
    ++line_;
    line_start_ = position_;
    return {};
}

// After a backslash.
Result<void> Scanner::continue_line() {
    accept('\r');
    if (!accept('\n'))
        return fail_at({line_, column() - (peek() == '\0'), line_, -1},
                       "unexpected character after line continuation character", Fault::Misplaced);
    TRY(enter_line());
    if (is_exhausted_ && brackets_.empty())
        return fail_at({line_, column() - 1, line_, -2}, "unexpected EOF while parsing", Fault::EndOfText);
    return {};
}

Result<void> Scanner::measure_indentation() {
    TRY(enter_line());
    Indentation found;
    int width_at_backslash = 0;  // Indentation cannot be split across lines, so the first backslash ends it.
    for (;;) {
        uint32_t start = position_;
        while (peek() == ' ')
            ++position_;
        found.width += static_cast<int>(position_ - start);
        found.width_with_narrow_tabs += static_cast<int>(position_ - start);
        if (accept('\t')) {
            found.width = (std::min(found.width, INT32_MAX / 2) / tab_width + 1) * tab_width;
            ++found.width_with_narrow_tabs;
        } else if (accept('\f')) {
            found = {};
        } else if (accept('\\')) {
            width_at_backslash = width_at_backslash ? width_at_backslash : found.width;
            TRY(continue_line());
        } else {
            break;
        }
    }
    is_line_blank_ = peek() == '#' || peek() == '\n' || peek() == '\r';
    if (is_line_blank_ || !brackets_.empty())
        return {};
    return change_indentation(width_at_backslash ? Indentation{width_at_backslash, width_at_backslash} : found);
}

Result<void> Scanner::change_indentation(Indentation found) {
    bool is_consistent;
    if (found.width > indents_.back().width) {
        if (indents_.size() >= max_indents)
            return fail_at({line_, 0, line_, -1}, "too many levels of indentation", Fault::Misplaced,
                           Exc::IndentationError);
        is_consistent = found.width_with_narrow_tabs > indents_.back().width_with_narrow_tabs;
        indents_.push_back(found);
        ++pending_indents_;
    } else {
        for (; found.width < indents_.back().width; indents_.pop_back())
            --pending_indents_;
        if (found.width != indents_.back().width) {
            int last_column = static_cast<int>(source_.line(line_).size()) - 1;
            return fail_at({line_, last_column, line_, -2}, "unindent does not match any outer indentation level",
                           Fault::Misplaced, Exc::IndentationError);
        }
        is_consistent = found.width_with_narrow_tabs == indents_.back().width_with_narrow_tabs;
    }
    if (!is_consistent)
        return fail_at({line_, 0, line_, -1}, "inconsistent use of tabs and spaces in indentation", Fault::Misplaced,
                       Exc::TabError);
    return {};
}

Result<void> Scanner::next(Token& token) {
    bool is_in_text = !fstrings_.empty() && fstrings_.back().is_in_text;
    if ((is_in_text ? scan_fstring_text(token, fstrings_.back()) : scan(token)).ok()) [[likely]]
        return {};
    token = {TokenKind::Error, static_cast<uint8_t>(brackets_.size()), 0, position_, 0, fault_span_};
    return Raised{};
}

Result<void> Scanner::scan(Token& token) {
    for (;;) {
        if (is_at_line_start_) {
            is_at_line_start_ = false;
            TRY(measure_indentation());
        }
        if (pending_indents_ != 0) {
            bool is_deeper = pending_indents_ > 0;
            pending_indents_ += is_deeper ? -1 : 1;
            return finish_layout(token, is_deeper ? TokenKind::Indent : TokenKind::Dedent);
        }
        while (peek() == ' ' || peek() == '\t' || peek() == '\f')
            ++position_;
        begin(token);
        if (may_start_name(peek()))
            return scan_name(token);
        if (peek() == '#' && scan_comment(token))
            return {};
        accept('\r');
        switch (char first = peek()) {
        case '\0':
            return scan_end(token);
        case '\n':
            ++position_;
            is_at_line_start_ = true;
            if (!is_line_blank_ && brackets_.empty())
                return finish(token, TokenKind::Newline);
            if (options_.keeps_trivia)
                return finish(token, TokenKind::BlankLine);
            break;
        case '\\':
            ++position_;
            TRY(continue_line());
            break;
        case '"':
        case '\'':
            return scan_string(token);
        default:
            if (is_digit(first) || (first == '.' && is_digit(peek(1))))
                return scan_number(token);
            return scan_operator(token);
        }
    }
}

Result<void> Scanner::scan_end(Token& token) {
    is_exhausted_ = true;
    if (brackets_.empty())
        return finish_layout(token, TokenKind::End);
    Bracket open = brackets_.back();
    return fail_at({open.line, open.column, open.line, -1}, quoted(open.opener) + " was never closed",
                   Fault::OpenBracket);
}

// Gives true if the comment is a token. Otherwise the Newline that follows starts where the comment does.
bool Scanner::scan_comment(Token& token) {
    position_ += std::strcspn(text_ + position_, "\r\n");
    if (options_.type_comments && scan_type_comment(token))
        return true;
    return options_.keeps_trivia && finish(token, TokenKind::Comment).ok();
}

bool Scanner::scan_type_comment(Token& token) {
    std::string_view rest{text_ + token.offset + 1, text_ + position_};
    auto skip_blanks = [&] { rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size())); };
    auto skip = [&](std::string_view word) {
        return rest.starts_with(word) && (rest.remove_prefix(word.size()), true);
    };
    skip_blanks();
    if (!skip("type:"))
        return false;
    skip_blanks();
    constexpr std::string_view ignore = "ignore";
    bool is_ignore = rest.starts_with(ignore) &&
                     (rest == ignore || rest[ignore.size()] == '_' || !may_continue_name(rest[ignore.size()]));
    if (is_ignore)
        skip(ignore);
    else
        is_line_blank_ = false;
    token.offset = static_cast<uint32_t>(rest.data() - text_);
    token.span.column = static_cast<int>(token.offset - line_start_);
    return finish(token, is_ignore ? TokenKind::TypeIgnore : TokenKind::TypeComment).ok();
}

Result<void> Scanner::scan_name(Token& token) {
    const char* start = text_ + position_;
    const char* end = start;
    char all_bits = 0;
    while (name_bytes[static_cast<uint8_t>(*end)])
        all_bits |= *end++;
    position_ += static_cast<uint32_t>(end - start);

    if ((*end == '"' || *end == '\'') && end - start <= 2) {
        char first = static_cast<char>(start[0] | 32);
        char last = static_cast<char>(end[-1] | 32);
        bool is_raw = first == 'r' || last == 'r';
        char other = first == 'r' ? last : first;
        bool is_single = end - start == 1;
        if (other == 'f' && (is_single || is_raw))
            return start_fstring(token, is_raw);
        if (is_single ? other == 'b' || other == 'u' || is_raw : other == 'b' && is_raw)
            return scan_string(token);
    }
    if (!is_ascii(all_bits) && !options_.keeps_trivia)
        TRY(check_identifier(token));
    return finish(token, TokenKind::Name);
}

Result<void> Scanner::check_identifier(const Token& token) {
    Result<Ref<Str>> decoded = decode_utf8(*thread_, {text_ + token.offset, text_ + position_});
    if (decoded.failed()) {
        if (!thread_->exception_is(Exc::UnicodeDecodeError))
            return Raised{};
        Ref<Exception> error = thread_->take_exception();
        return fail_at({line_, column() - 1, line_, -2}, "(unicode error) " + TRY(to_str(*thread_, error))->utf8());
    }
    const Str& name = *decoded.value();
    position_ = token.offset;
    for (Index at = 0; at < name.length(); ++at) {
        CodePoint code_point = name[at];
        std::string character = Str::from_code_point(*thread_, code_point)->utf8();
        position_ += static_cast<uint32_t>(character.size());
        if (at == 0 ? unicode::is_identifier_start(code_point) : unicode::is_identifier_part(code_point))
            continue;
        if (!unicode::is_printable(code_point))
            return fail("invalid non-printable character " + code_point_label(code_point));
        return fail("invalid character '" + character + "' (" + code_point_label(code_point) + ")");
    }
    return {};
}

Result<void> Scanner::scan_operator(Token& token) {
    using enum TokenKind;
    if (peek() == ':' && !fstrings_.empty() && fstrings_.back().is_at_top_of_field()) {
        ++position_;
        fstrings_.back().is_in_text = fstrings_.back().is_in_format_spec = true;
        return finish(token, Colon);
    }
    for (std::string_view extra : options_.extra_operators) {
        if (std::strncmp(text_ + position_, extra.data(), extra.size()) == 0) {
            position_ += static_cast<uint32_t>(extra.size());
            return finish(token, Operator);
        }
    }
    auto plain_or_equal = [&](TokenKind plain, TokenKind with_equal) {
        TokenKind kind = accept('=') ? with_equal : plain;
        return finish(token, kind);
    };
    switch (char first = text_[position_++]) {
    case '(':
        return open_bracket(token, LeftParen);
    case '[':
        return open_bracket(token, LeftBracket);
    case '{':
        return open_bracket(token, LeftBrace);
    case ')':
        return close_bracket(token, RightParen, '(');
    case ']':
        return close_bracket(token, RightBracket, '[');
    case '}':
        return close_bracket(token, RightBrace, '{');
    case ',':
        return finish(token, Comma);
    case ';':
        return finish(token, Semicolon);
    case '~':
        return finish(token, Tilde);
    case '.':
        if (peek() != '.' || peek(1) != '.')
            return finish(token, Dot);
        position_ += 2;
        return finish(token, Ellipsis);
    case ':':
        return plain_or_equal(Colon, ColonEqual);
    case '=':
        return plain_or_equal(Equal, EqualEqual);
    case '!':
        return plain_or_equal(Exclamation, NotEqual);
    case '+':
        return plain_or_equal(Plus, PlusEqual);
    case '%':
        return plain_or_equal(Percent, PercentEqual);
    case '&':
        return plain_or_equal(Ampersand, AmpersandEqual);
    case '|':
        return plain_or_equal(Bar, BarEqual);
    case '^':
        return plain_or_equal(Caret, CaretEqual);
    case '@':
        return plain_or_equal(At, AtEqual);
    case '-':
        return accept('>') ? finish(token, Arrow) : plain_or_equal(Minus, MinusEqual);
    case '*':
        return accept('*') ? plain_or_equal(DoubleStar, DoubleStarEqual) : plain_or_equal(Star, StarEqual);
    case '/':
        return accept('/') ? plain_or_equal(DoubleSlash, DoubleSlashEqual) : plain_or_equal(Slash, SlashEqual);
    case '>':
        return accept('>') ? plain_or_equal(ShiftRight, ShiftRightEqual) : plain_or_equal(Greater, GreaterEqual);
    case '<':
        if (accept('>'))
            return finish(token, NotEqual);
        return accept('<') ? plain_or_equal(ShiftLeft, ShiftLeftEqual) : plain_or_equal(Less, LessEqual);
    default:
        if (may_start_name(first))  // After a stray carriage return, which only `_tokenize` lets through.
            return scan_name(token);
        if (!unicode::is_printable(static_cast<CodePoint>(first)))
            return fail("invalid non-printable character " + code_point_label(static_cast<CodePoint>(first)));
        return finish(token, Operator);
    }
}

Result<void> Scanner::open_bracket(Token& token, TokenKind kind) {
    if (brackets_.size() >= max_brackets)
        return fail("too many nested parentheses");
    brackets_.push_back({text_[position_ - 1], line_, column() - 1});
    if (!fstrings_.empty())
        ++fstrings_.back().open_brackets;
    return finish(token, kind);
}

// The `tokenize` module accepts brackets that do not pair up.
Result<void> Scanner::close_bracket(Token& token, TokenKind kind, char opener) {
    char closer = text_[position_ - 1];
    FString* fstring = fstrings_.empty() ? nullptr : &fstrings_.back();
    if (fstring && fstring->open_brackets == 0 && closer == '}')
        return fail("f-string: single '}' is not allowed");
    if (!brackets_.empty()) {
        Bracket open = brackets_.back();
        brackets_.pop_back();
        if (open.opener != opener && !options_.keeps_trivia) {
            if (fstring && open.opener == '{' && fstring->is_at_top_of_field())
                return fail("f-string: unmatched " + quoted(closer));
            return fail("closing parenthesis " + quoted(closer) + " does not match opening parenthesis " +
                        quoted(open.opener) + (open.line == line_ ? "" : " on line " + std::to_string(open.line)));
        }
    } else if (!options_.keeps_trivia) {
        return fail("unmatched " + quoted(closer));
    }
    if (fstring) {
        if (closer == '}' && fstring->is_at_top_of_field()) {
            --fstring->open_fields;
            fstring->is_in_text = true;
            fstring->is_in_format_spec = false;
        }
        if (--fstring->open_brackets < 0)
            return fail("f-string: unmatched " + quoted(closer));
    }
    return finish(token, kind);
}

}  // namespace pycore::python3
