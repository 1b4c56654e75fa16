#include "pycore/unicode.h"

#include "pycore/call.h"
#include "pycore/hex.h"
#include "pycore/module.h"
#include "text/utf8.h"

namespace pycore::unicode {
namespace {

constexpr int32_t first_expansion = 1 << 24;

struct Record {
    uint16_t traits;
    int8_t decimal;
    int8_t digit;
    // For each Case: the distance to the one code point that it maps to, or first_expansion plus a place in
    // `expansions`.
    int32_t cases[4];
};

}  // namespace

#include "text/character_tables.h"

namespace {

const Record& record_of(CodePoint code_point) {
    return records[code_point <= max_code_point ? record_number(code_point) : 0];
}

template <class... Arguments>
Result<Ref<Str>> ask_database(Thread& thread, std::string_view function, const Arguments&... arguments) {
    Owned answer = TRY(call(thread, TRY(import_attr(thread, "unicodedata", function)), arguments...));
    if (!answer.is<Str>())
        return thread.raise(Exc::TypeError, "unicodedata.{}() must return a string, not {}", function,
                            TypeName{answer});
    return std::move(answer).cast<Str>();
}

}  // namespace

uint16_t look_up_traits(CodePoint code_point) { return record_of(code_point).traits; }
int decimal_value(CodePoint code_point) { return record_of(code_point).decimal; }
int digit_value(CodePoint code_point) { return record_of(code_point).digit; }

CaseMapping map_case(CodePoint code_point, Case target) {
    int32_t entry = record_of(code_point).cases[static_cast<size_t>(target)];
    if (entry >= first_expansion) [[unlikely]]
        return expansions[entry - first_expansion];
    return {{code_point + entry}, 1};
}

bool is_identifier(const Str& text) {
    for (Index position = 0; position < text.length(); ++position) {
        if (!has(text[position], position == 0 ? IdentifierStart : IdentifierPart))
            return false;
    }
    return text.length() > 0;
}

void append_utf8(std::string& text, CodePoint code_point) {
    char encoded[4];
    text.append(encoded, write_utf8(encoded, code_point));
}

std::string hex_escape(CodePoint code_point) {
    char escape[10];
    return {escape, write_hex_escape(escape, code_point)};
}

Result<Ref<Str>> normalize_nfkc(Thread& thread, const Str& text) {
    if (text.is_ascii())
        return text;
    return ask_database(thread, "normalize", thread.name<"NFKC">(), text);
}

Result<std::optional<CodePoint>> code_point_named(Thread& thread, std::string_view name) {
    if (ascii_prefix(name) < name.size())
        return std::nullopt;
    Result<Ref<Str>> found = ask_database(thread, "lookup", Str::from(thread, name));
    if (found.failed() && thread.catch_exception(Exc::KeyError))
        return std::nullopt;
    if (found.failed() && thread.catch_exception(Exc::ImportError))
        return thread.raise(Exc::UnicodeError, "\\N escapes not supported (can't load unicodedata module)");
    // Anything longer is a named sequence, which escapes do not accept.
    if (Ref<Str> text = TRY(std::move(found)); text->length() == 1)
        return (*text)[0];
    return std::nullopt;
}

Result<std::string> name_of(Thread& thread, CodePoint code_point) {
    return TRY(ask_database(thread, "name", Str::from_code_point(thread, code_point), *thread.builtins.empty_str))
        ->utf8();
}

}  // namespace pycore::unicode
