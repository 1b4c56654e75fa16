// Gives names, numbers and strings their values, and assembles f-strings.
#include <algorithm>
#include <charconv>

#include "context.h"
#include "pycore/codecs.h"
#include "pycore/escapes.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/unicode.h"

namespace pycore::parsing {
namespace {

constexpr size_t npos = std::string_view::npos;

bool is_ascii(std::string_view text) {
    char all_bits = 0;
    for (char byte : text)
        all_bits |= byte;
    return (all_bits & 0x80) == 0;
}

// Keeps the first escape that deserves a warning, and gives the value that the escape stands for.
int32_t note_if_suspect(Escape escape, std::string_view text, std::string_view& first_suspect) {
    bool is_large_octal = escape.value > 0xFF && text[1] <= '7';
    if (first_suspect.empty() && (escape.value == Escape::unknown || is_large_octal))
        first_suspect = text.substr(0, is_large_octal ? 4 : 2);
    return escape.value == Escape::unknown ? '\\' : escape.value;
}

// CPython spells each non-ASCII character as a ten-byte escape before it decodes, and its messages count those.
size_t position_in_messages(std::string_view before) {
    size_t position = 0;
    for (char byte : before)
        position += (byte & 0x80) == 0 ? 1 : (byte & 0x40) != 0 ? 10 : 0;
    return position;
}

bool is_empty_text(const ast::Expr& part) {
    auto* constant = part.as_if<ast::Constant>();
    return constant && constant->value.is<Str>() && constant->value.as<Str>().length() == 0;
}

bool is_bytes(const ast::Expr* part) {
    return part->is<ast::Constant>() && part->as<ast::Constant>().value.is<Bytes>();
}
bool is_constant(const ast::Expr* part) { return part->is<ast::Constant>(); }

}  // namespace

Result<Str*> Context::identifier(const Token& name) {
    std::string_view text = text_of(name);
    auto byte = [&](size_t position) { return size_t{static_cast<uint8_t>(text[position])}; };
    size_t hash = byte(0) * 31 + byte(text.size() / 2) * 131 + byte(text.size() - 1) * 7 + text.size() * 67;
    KnownName& known = known_names_[hash % known_name_count];
    if (std::string_view{known.text, known.length} != text)
        known = {text.data(), text.size(), TRY(new_identifier(text))};
    return known.name;
}

Result<Str*> Context::new_identifier(std::string_view text) {
    if (is_ascii(text))
        return tree.identifier(thread, text);
    Ref<Str> normal = TRY(unicode::normalize_nfkc(thread, *Str::from(thread, text)));
    return &tree.keep(intern(thread, *normal)).as<Str>();
}

Result<ast::Expr*> Context::number(const Token& token) {
    auto constant = [&](Owned value) { return tree.make<ast::Constant>(token.span, tree.keep(std::move(value))); };
    std::string_view text = text_of(token);
    if (int64_t small = 0;
        std::from_chars(text.data(), text.data() + text.size(), small).ptr == text.data() + text.size() &&
        text.size() < 19)
        return constant(Value::small_int(small));

    std::string digits{text};
    if (std::erase(digits, '_') > 0)
        TRY(require_version(6, "Underscores in numeric literals are"));
    bool is_hexadecimal = digits.size() > 1 && (digits[1] | 32) == 'x';
    if (is_hexadecimal || digits.find_first_of(".eEjJ") == npos) {
        Result<Owned> integer = int_from_text(thread, digits, 0);
        if (integer.ok())
            return integer.value() ? Result<ast::Expr*>{constant(integer.value())}
                                   : raise(token.span, "invalid number");
        if (!thread.exception_is(Exc::ValueError))
            return Raised{};
        Ref<Exception> error = thread.take_exception();
        return raise({token.span.line, -1, token.span.end_line, -1},
                     TRY(to_str(thread, error))->utf8() +
                         " - Consider hexadecimal for huge integer literals to avoid decimal conversion limits.");
    }
    bool is_imaginary = (digits.back() | 32) == 'j';
    double value = 0;
    if (!float_from_text(std::string_view{digits}.substr(0, digits.size() - is_imaginary), value))
        return raise(token.span, "invalid number");
    return constant(is_imaginary ? Owned{make<Complex>(thread, 0.0, value)} : make_float(thread, value));
}

Raised Context::blame_literal() {
    if (!thread.exception_is(Exc::UnicodeError))
        return Raised{};
    Ref<Exception> error = thread.take_exception();
    return raise_at_furthest("(unicode error) " + TRY(to_str(thread, error))->utf8());
}

// CPython decodes an f-string once it has read the closing quote, so that is where its messages point.
Span Context::place_of(const Token& literal) const {
    const Token* place = &literal;
    for (int open = literal.kind == TokenKind::FStringMiddle; open > 0 && place != &list.tokens.back();) {
        ++place;
        open += (place->kind == TokenKind::FStringStart) - (place->kind == TokenKind::FStringEnd);
    }
    return place->span;
}

Result<void> Context::warn_of_escape(const Token& token, std::string_view escape) {
    if (escape.empty() || (last_warned_ && &token <= last_warned_))
        return {};
    last_warned_ = &token;
    std::string message = escape.size() > 2 ? "invalid octal escape sequence '" : "invalid escape sequence '";
    message.append(escape).push_back('\'');
    Exc category = options.feature_version >= 12 ? Exc::SyntaxWarning : Exc::DeprecationWarning;
    if (warn_at(thread, category, message, *source.filename, place_of(token).line).ok())
        return {};
    return thread.catch_exception(category) ? raise(place_of(token), message) : Raised{};
}

Result<Owned> Context::decode_text(const Token& token, std::string_view body, bool is_raw) {
    size_t at = is_raw ? npos : body.find('\\');
    if (at == npos || !is_ascii(body)) {
        Result<Ref<Str>> plain = decode_utf8(thread, body);
        if (plain.failed())
            return blame_literal();
        if (at == npos)
            return plain;
    }
    auto fail = [&](size_t length, std::string_view reason) {
        size_t first = position_in_messages(body.substr(0, at));
        size_t last = position_in_messages(body.substr(0, at + length)) - 1;
        return raise(place_of(token), "(unicode error) 'unicodeescape' codec can't decode bytes in position " +
                                          std::to_string(first) + "-" + std::to_string(last) + ": " +
                                          std::string{reason});
    };
    StrBuilder text{thread};
    std::string_view suspect;
    size_t done = 0;
    for (; at != npos; at = body.find('\\', done)) {
        TRY(text.append(body.substr(done, at - done)));
        std::string_view rest = body.substr(at);
        char letter = rest.size() > 1 ? rest[1] : '\0';
        Escape escape = read_text_escape(rest);
        if (letter == 'N') {
            size_t close = rest.substr(2).starts_with('{') ? std::min(rest.find('}'), rest.size()) : 2;
            if (close <= 3 || close == rest.size())
                return fail(close, "malformed \\N character escape");
            Result<std::optional<CodePoint>> found = unicode::code_point_named(thread, rest.substr(3, close - 3));
            if (found.failed())
                return blame_literal();
            std::optional<CodePoint> named = found.value();
            if (!named)
                return fail(close + 1, "unknown Unicode character name");
            escape = {static_cast<int32_t>(*named), close + 1};
        }
        if (escape.value == Escape::truncated)
            return fail(escape.length, truncated_escape_message(letter));
        if (escape.value > 0x10FFFF)
            return fail(escape.length, "illegal Unicode character");
        if (escape.value != Escape::nothing)
            TRY(text.append(static_cast<CodePoint>(note_if_suspect(escape, rest, suspect))));
        done = at + escape.length;
    }
    TRY(text.append(body.substr(done)));
    // In an f-string, the tokenizer has already warned of a backslash before a brace.
    if (token.kind != TokenKind::FStringMiddle || (suspect != "\\{" && suspect != "\\}"))
        TRY(warn_of_escape(token, suspect));
    return text.finish();
}

Result<Owned> Context::decode_bytes(const Token& token, std::string_view body, bool is_raw) {
    if (!is_ascii(body))
        return raise(token.span, "bytes can only contain ASCII literal characters");
    std::string bytes;
    std::string_view suspect;
    size_t done = 0;
    for (size_t at; !is_raw && (at = body.find('\\', done)) != npos;) {
        bytes.append(body.substr(done, at - done));
        Escape escape = read_escape(body.substr(at));
        if (escape.value == Escape::truncated)
            return raise_at_furthest("(value error) invalid \\x escape at position " + std::to_string(at));
        if (escape.value != Escape::nothing)
            bytes.push_back(static_cast<char>(note_if_suspect(escape, body.substr(at), suspect)));
        done = at + escape.length;
    }
    TRY(warn_of_escape(token, suspect));
    return Bytes::from(thread, bytes.append(body.substr(done)));
}

Result<ast::Expr*> Context::string(const Token& token) {
    std::string_view text = text_of(token);
    bool has_raw_prefix = false;
    bool has_bytes_prefix = false;
    Value kind = text[0] == 'u' ? Value{thread.name<"u">()} : Value{};
    for (; text[0] != '"' && text[0] != '\''; text.remove_prefix(1)) {
        has_raw_prefix |= (text[0] | 32) == 'r';
        has_bytes_prefix |= (text[0] | 32) == 'b';
    }
    size_t quotes = text.size() >= 6 && text[1] == text[0] && text[2] == text[0] ? 3 : 1;
    std::string_view body = text.substr(quotes, text.size() - 2 * quotes);
    Owned value =
        TRY(has_bytes_prefix ? decode_bytes(token, body, has_raw_prefix) : decode_text(token, body, has_raw_prefix));
    return tree.make<ast::Constant>(token.span, tree.keep(std::move(value)), kind);
}

Result<Value> Context::comment_text(const Token* type_comment) {
    if (!type_comment)
        return Value{};
    return tree.keep(TRY(decode_utf8(thread, text_of(*type_comment))));
}

Result<ast::Seq<ast::TypeIgnore*>> Context::type_ignores() {
    SeqBuilder<ast::TypeIgnore*> ignores{tree};
    for (const Token& token : list.type_ignores)
        ignores.add(tree.make<ast::TypeIgnore>({}, token.span.line, TRY(comment_text(&token))));
    return ignores.finish();
}

Result<void> Context::add_fstring_text(SeqBuilder<ast::Expr*>& parts, const Token& text, bool is_raw) {
    Owned value = TRY(decode_text(text, text_of(text), is_raw));
    if (value.as<Str>().length() > 0)
        parts.add(tree.make<ast::Constant>(text.span, tree.keep(std::move(value))));
    return {};
}

Result<void> Context::check_conversion_position(const Token& name) {
    const Token& mark = (&name)[-1];
    if (mark.offset + mark.length == name.offset)
        return {};
    return raise(between(mark.span, name.span),
                 "f-string: conversion type must come right after the exclamanation mark");
}

Result<void> Context::add_field(SeqBuilder<ast::Expr*>& parts, const ReplacementField& field) {
    int32_t conversion = field.equal && !field.format_spec ? 'r' : -1;
    if (field.conversion) {
        Str* name = TRY(identifier(*field.conversion));
        if (!name->equals("s") && !name->equals("r") && !name->equals("a"))
            return raise(field.conversion->span, "f-string: invalid conversion character " +
                                                     TRY(repr(thread, *name))->utf8() + ": expected 's', 'r', or 'a'");
        conversion = static_cast<int32_t>((*name)[0]);
    }
    if (field.equal) {
        // The text to show is the tokens and the gaps between them, less the comments in those gaps.
        std::string shown;
        for (const Token* token = field.open; token <= field.equal; ++token) {
            if (token != field.open)
                shown.append(text_of(*token));
            bool is_in_comment = false;
            for (uint32_t at = token->offset + token->length; at < token[1].offset; ++at) {
                is_in_comment = source.text[at] == '#' || (is_in_comment && source.text[at] != '\n');
                if (!is_in_comment)
                    shown.push_back(source.text[at]);
            }
        }
        Span span{field.open->span.line, field.open->span.end_column, field.equal[1].span.line,
                  field.equal[1].span.column};
        parts.add(tree.make<ast::Constant>(span, tree.keep(Str::from(thread, shown))));
    }
    parts.add(tree.make<ast::FormattedValue>(between(field.open->span, field.close->span), field.value, conversion,
                                             field.format_spec));
    return {};
}

Result<ast::Expr*> Context::format_spec(ast::Seq<ast::Expr*> parts, Span span) {
    ast::Expr* joined = tree.make<ast::JoinedStr>(span, parts);
    return concatenate({&joined, 1}, span);
}

Result<ast::Expr*> Context::merge_constants(ast::Seq<ast::Expr*> constants, Span span) {
    if (constants.size() == 1)
        return constants[0];
    StrBuilder text{thread};
    BytesBuilder bytes{thread};
    for (ast::Expr* part : constants) {
        Value value = part->as<ast::Constant>().value;
        TRY(value.is<Str>() ? text.append(value.as<Str>()) : bytes.append(value.as<Bytes>().view()));
    }
    Owned merged = is_bytes(constants[0]) ? Owned{TRY(bytes.finish())} : Owned{TRY(text.finish())};
    return tree.make<ast::Constant>(span, tree.keep(std::move(merged)), constants[0]->as<ast::Constant>().kind);
}

Result<ast::Expr*> Context::concatenate(ast::Seq<ast::Expr*> parts, Span span) {
    if (std::ranges::any_of(parts, is_bytes) && !std::ranges::all_of(parts, is_bytes))
        return raise_at_furthest("cannot mix bytes and nonbytes literals");
    if (std::ranges::all_of(parts, is_constant))
        return merge_constants(parts, span);

    SeqBuilder<ast::Expr*> flattened{tree};
    for (ast::Expr*& part : parts) {
        for (ast::Expr* piece : is_constant(part) ? ast::Seq<ast::Expr*>{&part, 1} : part->as<ast::JoinedStr>().values)
            flattened.add(piece);
    }
    SeqBuilder<ast::Expr*> values{tree};
    for (ast::Seq<ast::Expr*> rest = flattened.finish(); !rest.empty();) {
        size_t run = std::max<size_t>(std::ranges::find_if_not(rest, is_constant) - rest.begin(), 1);
        ast::Expr* value = TRY(merge_constants(rest.first(run), between(rest[0]->span, rest[run - 1]->span)));
        if (!is_empty_text(*value))
            values.add(value);
        rest = rest.subspan(run);
    }
    return tree.make<ast::JoinedStr>(span, values.finish());
}

}  // namespace pycore::parsing
