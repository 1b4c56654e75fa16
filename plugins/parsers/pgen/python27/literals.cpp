// The values of 2.7's numbers and strings.
#include "builders.h"
#include "pycore/codecs.h"
#include "pycore/escapes.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"
#include "pycore/unicode.h"

namespace pycore::pgen::python27 {
namespace {

constexpr size_t npos = std::string_view::npos;

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
}

struct StringToken {
    StringToken(std::string_view text, bool is_unicode_by_default) : is_unicode{is_unicode_by_default} {
        for (; text[0] != '"' && text[0] != '\''; text.remove_prefix(1)) {
            char letter = static_cast<char>(text[0] | 32);
            is_raw |= letter == 'r';
            is_unicode = letter == 'r' ? is_unicode : letter == 'u';
        }
        size_t quotes = text.size() >= 6 && text[1] == text[0] && text[2] == text[0] ? 3 : 1;
        body = text.substr(quotes, text.size() - 2 * quotes);
    }

    bool is_unicode;
    bool is_raw = false;
    std::string_view body;
};

// The source's text is the file's own bytes if those are UTF-8, Latin-1 or of no declared encoding, and otherwise has
// been turned into UTF-8. A str holds the bytes that the file had.
class StringJoiner {
public:
    StringJoiner(parsing::Context& context, Span span)
        : context_{context}, thread_{context.thread}, encoding_{context.source.encoding}, span_{span}, text_{thread_} {}

    Result<void> add(const StringToken& token) {
        if (!token.is_unicode) {
            TRY(add_bytes(token));
            return is_unicode_ ? promote() : Result<void>{};
        }
        is_unicode_ = true;
        TRY(promote());
        return add_text(token);
    }

    Result<Owned> finish() {
        return is_unicode_ ? as_wide_str(thread_, TRY(text_.finish())) : Str::from_latin1(thread_, bytes_);
    }

    Raised blame_literal() {
        if (!thread_.exception_is(Exc::UnicodeError))
            return Raised{};
        Ref<Exception> error = thread_.take_exception();
        return reject_node(context_, span_, "(unicode error) " + TRY(to_str(thread_, error))->utf8());
    }

private:
    bool is_latin1() const { return encoding_.empty() || encoding_ == "iso-8859-1"; }

    Result<void> promote() {
        if (!bytes_.empty())
            TRY(text_.append(*TRY(decode(thread_, std::exchange(bytes_, {}), "ascii"))));
        return {};
    }

    Result<void> add_plain_bytes(std::string_view piece) {
        if (is_latin1() || encoding_ == "utf-8" || is_ascii(piece))
            bytes_ += piece;
        else
            bytes_ +=
                TRY(encode(thread_, *TRY(as_wide_str(thread_, TRY(decode_utf8(thread_, piece)))), encoding_))->view();
        return {};
    }

    Result<void> add_bytes(const StringToken& token) {
        size_t done = 0;
        for (size_t at; !token.is_raw && (at = token.body.find('\\', done)) != npos;) {
            TRY(add_plain_bytes(token.body.substr(done, at - done)));
            Escape escape = read_escape(token.body.substr(at));
            if (escape.value == Escape::truncated)
                return thread_.raise(Exc::ValueError, "invalid \\x escape");
            if (escape.value != Escape::nothing)
                bytes_.push_back(static_cast<char>(escape.value == Escape::unknown ? '\\' : escape.value));
            done = at + escape.length;
        }
        return add_plain_bytes(token.body.substr(done));
    }

    Result<void> add_plain_text(std::string_view piece) {
        return text_.append(*TRY(is_latin1() ? Str::from_latin1(thread_, piece) : decode_utf8(thread_, piece)));
    }

    // Even a raw string has \u and \U.
    Result<Escape> escape_at(const StringToken& token, size_t at) {
        auto fail = [&](size_t length, std::string_view reason) {
            return thread_.raise(Exc::UnicodeError, "'{}unicodeescape' codec can't decode bytes in position {}-{}: {}",
                                 token.is_raw ? "raw" : "", at, at + length - 1, reason);
        };
        std::string_view rest = token.body.substr(at);
        char letter = rest.size() > 1 ? rest[1] : '\0';
        if (token.is_raw && (letter | 32) != 'u') {
            TRY(text_.append(U'\\', letter == '\\'));
            return Escape{'\\', letter == '\\' ? 2U : 1U};
        }
        if (letter == 'N') {
            size_t close = rest.substr(2).starts_with('{') ? std::min(rest.find('}'), rest.size()) : 2;
            if (close <= 3 || close == rest.size())
                return fail(close, "malformed \\N character escape");
            if (std::optional<CodePoint> named = TRY(unicode::code_point_named(thread_, rest.substr(3, close - 3))))
                return Escape{static_cast<int32_t>(*named), close + 1};
            return fail(close + 1, "unknown Unicode character name");
        }
        Escape escape = read_text_escape(rest);
        if (escape.value == Escape::truncated)
            return fail(escape.length, token.is_raw ? "truncated \\uXXXX" : truncated_escape_message(letter));
        if (escape.value > 0x10FFFF)
            return fail(escape.length, token.is_raw ? "\\Uxxxxxxxx out of range" : "illegal Unicode character");
        return escape;
    }

    Result<void> add_text(const StringToken& token) {
        size_t done = 0;
        for (size_t at; (at = token.body.find('\\', done)) != npos;) {
            TRY(add_plain_text(token.body.substr(done, at - done)));
            Escape escape = TRY(escape_at(token, at));
            if (escape.value != Escape::nothing)
                TRY(text_.append(static_cast<CodePoint>(escape.value == Escape::unknown ? '\\' : escape.value)));
            done = at + escape.length;
        }
        return add_plain_text(token.body.substr(done));
    }

    parsing::Context& context_;
    Thread& thread_;
    const std::string& encoding_;
    Span span_;
    bool is_unicode_ = false;
    std::string bytes_;
    StrBuilder text_;
};

}  // namespace

Result<Owned> string_value(parsing::Context& context, std::span<const Token> adjacent) {
    StringJoiner joiner{context, adjacent[0].span};
    for (const Token& token : adjacent) {
        if (joiner.add({context.text_of(token), (context.features & unicode_literals) != 0}).failed())
            return joiner.blame_literal();
    }
    return joiner.finish();
}

Result<Owned> number_value(parsing::Context& context, const Token& token, bool is_negated) {
    Thread& thread = context.thread;
    std::string_view digits = context.text_of(token);
    char suffix = static_cast<char>(digits.back() | 32);
    digits.remove_suffix(suffix == 'l' || suffix == 'j');
    bool has_prefix = digits.size() > 1 && digits[0] == '0' && std::string_view{"xXoObB"}.find(digits[1]) != npos;
    std::string text = (is_negated ? "-" : "") + std::string{digits};
    if (has_prefix || (suffix != 'j' && digits.find_first_of(".eE") == npos)) {
        if (Owned integer = TRY(int_from_text(thread, text, has_prefix ? 0 : digits[0] == '0' ? 8 : 10)))
            return suffix == 'l' ? as_wide_int(thread, std::move(integer)) : integer;
    } else if (double value = 0; float_from_text(text, value)) {
        return suffix == 'j' ? Owned{make<Complex>(thread, 0.0, value)} : make_float(thread, value);
    }
    return context.raise(token.span, "invalid token");
}

}  // namespace pycore::pgen::python27
