// How 2.7 reads source: as bytes, which a str literal keeps as they are. It also gives the `parser` module its trees.
#include <algorithm>

#include "../objects.h"
#include "parts.h"
#include "pycore/codecs.h"
#include "pycore/interpreter.h"
#include "pycore/parse_trees.h"

namespace pycore::python2 {
namespace {

Raised reject(Thread& thread, const Source& source, int line, const Str& message, Value offset = None) {
    Owned error =
        TRY(call(thread, thread.type(Exc::SyntaxError), message, pack(thread, source.filename, line, offset, None)));
    return thread.raise_exception(std::move(error).cast<Exception>());
}

Result<void> require_ascii(Thread& thread, const Source& source) {
    auto found = std::ranges::find_if(source.text, [](char byte) { return (byte & 0x80) != 0; });
    if (found == source.text.end())
        return {};
    int line = 1 + static_cast<int>(std::count(source.text.begin(), found, '\n'));
    return reject(thread, source, line,
                  *TRY(format_str(thread,
                                  "Non-ASCII character '\\x{}' in file {} on line {}, but no encoding declared; "
                                  "see http://python.org/dev/peps/pep-0263/ for details",
                                  TRY(int_to_text(thread, Value::small_int(static_cast<uint8_t>(*found)), 16)),
                                  *source.filename, line)));
}

Result<std::string> as_utf8(Thread& thread, Value text) {
    return std::string{TRY(encode(thread, *TRY(coerce_to_unicode(thread, text))))->view()};
}

Result<Owned> parse_tree(Thread& thread, Value text, bool is_expression) {
    Source source = TRY(source_from(thread, text, thread.name<"<string>">()));
    if (!is_expression && !source.text.ends_with('\n'))
        source.text += '\n';
    const Parser* parser = TRY(active_parser(thread));
    std::vector<const void*> offers = offers_of(thread, ParseTrees::interface);
    if (offers.empty())
        return raise_unsupported(thread, parser->name, "parse trees");
    ParseOptions options{.mode = is_expression ? ParseMode::Expression : ParseMode::Module};
    Owned tree = TRY(
        static_cast<const ParseTrees*>(offers.back())->parse(thread, source, options, *TRY(active_tokenizer(thread))));
    return Tuple::of(thread, {tree, Str::from(thread, source.encoding)});
}

constexpr MethodDef functions[] = {
    method<"parse(source, is_expression, /)", parse_tree>("Gives the whole concrete tree, and the declared encoding."),
};

}  // namespace

constexpr ModuleSpec parse_tree_module{
    .name = "_parse_trees", .doc = "The concrete trees behind the parser module.", .functions = functions};

// Any other encoding may have backslashes and quotes inside its characters, so it is read as UTF-8.
Result<void> settle_encoding(Thread& thread, Source& source, Source::Origin origin) {
    if (source.encoding.empty())
        return origin == Source::Origin::Script ? require_ascii(thread, source) : Result<void>{};
    if (source.encoding == "utf-8" || source.encoding == "iso-8859-1")
        return {};
    Result<Owned> text = decode_object(thread, Str::from(thread, source.text), source.encoding);
    if (text.ok() && !is_unicode(text.value()))
        return reject(thread, source, 0, *Str::from(thread, "codec did not return a unicode object"));
    if (text.ok()) {
        source.text = TRY(as_utf8(thread, text.value()));
        return {};
    }
    if (!thread.exception_is(Exc::LookupError) && !thread.exception_is(Exc::ValueError))
        return Raised{};
    Ref<Exception> cause = thread.take_exception();
    return reject(
        thread, source, 0,
        *TRY(source.is_script ? format_str(thread, "encoding problem: {}", source.encoding) : str_of(thread, cause)),
        Value::small_int(0));
}

Result<Source> source_from(Thread& thread, Value text, Str& filename, bool skips_indent) {
    std::string bytes;
    if (is_unicode(text))
        bytes = TRY(as_utf8(thread, text));
    else if (Result<Buffer> buffer = Buffer::of(thread, text); buffer.ok())
        bytes = buffer.value().view();
    else
        return thread.raise(Exc::TypeError, "expected a readable buffer object");
    if (bytes.find('\0') != std::string::npos)
        return thread.raise(Exc::TypeError, "expected string without null bytes");
    if (skips_indent)
        bytes.erase(0, bytes.find_first_not_of(" \t"));
    Source source = TRY(Source::decode(thread, bytes, Source::Origin::Bytes, filename));
    if (!is_unicode(text))
        return source;
    if (!source.encoding.empty() && !bytes.starts_with("\xEF\xBB\xBF"))
        return reject(thread, source, 0, *Str::from(thread, "encoding declaration in Unicode string"));
    source.encoding = "utf-8";
    return source;
}

}  // namespace pycore::python2
