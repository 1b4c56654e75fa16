// Turns the bytes of a program into UTF-8 text: byte order marks, coding lines (PEP 263) and line endings.
#include <algorithm>

#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/language_rules.h"

namespace pycore {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr size_t npos = std::string_view::npos;

std::string with_plain_newlines(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size() + 1);  // Parsing may add a last newline.
    for (size_t at; (at = bytes.find('\r')) != npos;) {
        text.append(bytes.substr(0, at)).push_back('\n');
        bytes.remove_prefix(at + (bytes.substr(at).starts_with("\r\n") ? 2 : 1));
    }
    text.append(bytes);
    return text;
}

bool is_encoding_character(char c) {
    return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '-' || c == '_' || c == '.';
}

std::string_view encoding_in_comment(std::string_view comment) {
    constexpr std::string_view marker = "coding";
    for (size_t at; (at = comment.find(marker)) != npos;) {
        comment.remove_prefix(at + marker.size());
        if (!comment.starts_with(':') && !comment.starts_with('='))
            continue;
        std::string_view rest = comment.substr(std::min(comment.find_first_not_of(" \t", 1), comment.size()));
        if (size_t length = std::ranges::find_if_not(rest, is_encoding_character) - rest.begin())
            return rest.substr(0, length);
    }
    return {};
}

// The second line counts only if the first holds no code.
std::string_view declared_encoding(std::string_view text) {
    for (int number = 1; number <= 2 && !text.empty(); ++number) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        size_t first = line.find_first_not_of(" \t\f");
        if (first == npos)
            continue;
        if (line[first] != '#')
            break;
        if (std::string_view name = encoding_in_comment(line); !name.empty())
            return name;
    }
    return {};
}

// Editors add suffixes, as in "utf-8-unix".
std::string_view usual_name(std::string_view encoding) {
    std::string plain;
    for (char c : encoding)
        plain += c == '_' ? '-' : c >= 'A' && c <= 'Z' ? static_cast<char>(c | 32) : c;
    plain += '-';
    if (plain.starts_with("utf-8-"))
        return "utf-8";
    if (plain.starts_with("latin-1-") || plain.starts_with("iso-8859-1-") || plain.starts_with("iso-latin-1-"))
        return "iso-8859-1";
    return encoding;
}

int line_number_at(std::string_view text, size_t offset) {
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

Raised raise_located(Thread& thread, Exc kind, Value message, Value location) {
    return thread.raise_exception(TRY(call(thread, thread.type(kind), message, location)).cast<Exception>());
}

Raised reject_encoding(Thread& thread, const Source& source, const Str& message) {
    if (source.is_script)
        return thread.raise_with(Exc::SyntaxError, message);
    return raise_located(thread, Exc::SyntaxError, message, pack(thread, source.filename, 0, -1, None));
}

Result<void> transcode(Thread& thread, Source& source, std::string_view encoding) {
    Result<Ref<Str>> decoded = decode(thread, source.text, encoding);
    Result<std::string> text = decoded.ok() ? to_utf8(thread, *decoded.value()) : Result<std::string>{Raised{}};
    if (text.ok()) {
        source.text = with_plain_newlines(text.value());
        return {};
    }
    if (!thread.exception_is(Exc::LookupError) && !thread.exception_is(Exc::ValueError))
        return Raised{};
    Ref<Exception> cause = thread.take_exception();
    return reject_encoding(
        thread, source,
        *TRY(source.is_script ? format_str(thread, "encoding problem: {}", encoding) : to_str(thread, cause)));
}

Result<void> require_utf8(Thread& thread, const Source& source) {
    if (decode_utf8(thread, source.text).ok())
        return {};
    if (!thread.exception_is(Exc::UnicodeDecodeError))
        return Raised{};
    Ref<Exception> error = thread.take_exception();
    Index offset = TRY(to_index(thread, TRY(get_attr(thread, error, "start"))));
    return thread.raise(Exc::SyntaxError,
                        "Non-UTF-8 code starting with '\\x{}' in file {} on line {}, but no encoding declared; "
                        "see https://peps.python.org/pep-0263/ for details",
                        TRY(int_to_text(thread, Value::small_int(static_cast<uint8_t>(source.text[offset])), 16)),
                        *source.filename, line_number_at(source.text, offset));
}

Result<void> reject_zero_bytes(Thread& thread, const Source& source) {
    size_t offset = source.text.find('\0');
    if (offset == npos)
        return {};
    if (!source.is_script)
        return thread.raise(Exc::SyntaxError, "source code string cannot contain null bytes");
    int number = line_number_at(source.text, offset);
    std::string_view line = source.line(number);
    return raise_located(thread, Exc::SyntaxError, Str::from(thread, "source code cannot contain null bytes"),
                         pack(thread, source.filename, number, 0, line.substr(0, line.find('\0')), number, 0));
}

// A column that counts bytes from 1, as one that counts characters. It may lie one past the end.
int in_characters(std::string_view line, int column) {
    if (column <= 0)
        return column;
    auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    return static_cast<int>(std::ranges::count_if(line.substr(0, column), starts_character)) +
           (static_cast<size_t>(column) > line.size());
}

}  // namespace

Result<Source> Source::decode(Thread& thread, std::string_view bytes, Origin origin, Str& filename) {
    if (bytes.size() >= INT32_MAX)
        return thread.raise(Exc::OverflowError, "source code is too large");
    // Its copies, and the tokens that a tokenizer expects.
    constexpr size_t room_per_byte = 8;
    TRY(check_allocation(thread, bytes.size(), room_per_byte));
    bool has_mark = origin != Origin::Text && bytes.starts_with(byte_order_mark);
    Source source{with_plain_newlines(bytes.substr(has_mark ? byte_order_mark.size() : 0)), filename,
                  origin == Origin::Script};
    TRY(reject_zero_bytes(thread, source));
    std::string encoding{origin == Origin::Text ? "utf-8" : usual_name(declared_encoding(source.text))};
    source.encoding = has_mark && encoding.empty() ? "utf-8" : encoding;
    if (has_mark && source.encoding != "utf-8")
        return reject_encoding(thread, source, *TRY(format_str(thread, "encoding problem: {} with BOM", encoding)));
    if (auto settle = language_rules(thread).settle_encoding) {
        TRY(settle(thread, source, origin));
        return source;
    }
    if (encoding.empty()) {
        if (source.is_script && !has_mark)
            TRY(require_utf8(thread, source));
    } else if (encoding != "utf-8") {
        TRY(transcode(thread, source, encoding));
        TRY(reject_zero_bytes(thread, source));
    }
    return source;
}

Result<Source> Source::from(Thread& thread, const Str& text, Str& filename) {
    if (text.is_ascii())
        return decode(thread, text.bytes(), Origin::Text, filename);
    return decode(thread, TRY(to_utf8(thread, text)), Origin::Text, filename);
}

std::string_view Source::line(int number) const {
    std::string_view rest = text;
    for (; number > 0; --number) {
        size_t end = rest.find('\n');
        std::string_view current = rest.substr(0, end == npos ? npos : end + 1);
        if (number == 1)
            return current;
        rest.remove_prefix(current.size());
    }
    return {};
}

Raised Source::raise(Thread& thread, Span span, std::string_view message, Exc kind, bool quotes_newline) const {
    return raise_quoting(thread, span.line, span, message, kind, quotes_newline);
}

Raised Source::raise_quoting(Thread& thread, int first_line, Span span, std::string_view message, Exc kind,
                             bool quotes_newline) const {
    std::string_view quoted = line(span.line);
    if (!language_rules(thread).errors_have_ranges)
        return raise_located(thread, kind, Str::from(thread, message),
                             pack(thread, filename, span.line, span.end_column, Str::from(thread, quoted)));
    if (first_line < span.line && !quoted.empty())
        quoted = {line(first_line).begin(), quoted.end()};
    if (!quotes_newline && quoted.ends_with('\n'))
        quoted.remove_suffix(1);
    Ref<Tuple> location =
        pack(thread, filename, span.line, in_characters(quoted, span.column + 1),
             TRY(decode_utf8(thread, quoted, "replace")), span.end_line, in_characters(quoted, span.end_column + 1));
    return raise_located(thread, kind, Str::from(thread, message), location);
}

}  // namespace pycore
