// Reaches the active parser and the `_ast` module, and reports errors for the stages after parsing.
#include "pycore/syntax.h"

#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/files.h"
#include "pycore/interpreter.h"
#include "pycore/language_rules.h"

namespace pycore {
namespace {

const AstObjects* loaded_ast_objects(Thread& thread) {
    std::vector<const void*> offers = offers_of(thread, AstObjects::interface);
    return offers.empty() ? nullptr : static_cast<const AstObjects*>(offers.back());
}

Result<const AstObjects*> ast_objects(Thread& thread) {
    if (!loaded_ast_objects(thread))
        TRY(import_module(thread, "_ast"));
    if (const AstObjects* objects = loaded_ast_objects(thread))
        return objects;
    return thread.raise(Exc::ImportError, "the _ast module does not convert syntax trees");
}

// Empty if the file has no such line.
Result<Owned> line_in_file(Thread& thread, Str& filename, int number) {
    std::string path = TRY(to_system_path(thread, filename));
    std::string bytes = files::is_file(path) ? files::read(path).value_or("") : "";
    Source source = TRY(Source::decode(thread, bytes, Source::Origin::Bytes, filename));
    std::string_view line = source.line(number);
    if (line.empty())
        return Owned{};
    if (!language_rules(thread).errors_have_ranges)
        return Str::from(thread, line.substr(std::min(line.find_first_not_of(" \t\f"), line.size())));
    return decode_utf8(thread, line, "replace");
}

}  // namespace

LanguageRules& language_rules(Thread& thread) { return thread.state<LanguageRules>(); }

Result<std::unique_ptr<ast::Tree>> parse(Thread& thread, Source source, const ParseOptions& options) {
    const Tokenizer* tokenizer = TRY(active_tokenizer(thread));
    const Parser* parser = TRY(active_parser(thread));
    if (options.mode == ParseMode::Module && !source.text.empty() && !source.text.ends_with('\n'))
        source.text += '\n';
    auto tree = std::make_unique<ast::Tree>(source.filename);
    TRY(parser->parse(thread, source, options, *tokenizer, *tree));
    return tree;
}

Result<std::unique_ptr<ast::Tree>> tree_from_objects(Thread& thread, Value object, ParseMode mode, Str& filename) {
    auto tree = std::make_unique<ast::Tree>(filename);
    TRY(TRY(ast_objects(thread))->from_objects(thread, object, mode, *tree));
    TRY(ast::validate(thread, *tree));
    return tree;
}

Result<Owned> ast::to_objects(Thread& thread, const Tree& tree) {
    return TRY(ast_objects(thread))->to_objects(thread, tree);
}

Result<bool> ast::is_ast_object(Thread& thread, Value value) {
    if (value.is<Str>() || value.is<Bytes>())
        return false;
    const AstObjects* objects = loaded_ast_objects(thread);
    if (!objects)
        return false;
    return is_instance(thread, value, objects->base_class(thread));
}

Raised raise_syntax_error(Thread& thread, Str& filename, Span span, std::string_view message) {
    Result<Owned> line = line_in_file(thread, filename, span.line);
    if (line.failed())
        thread.take_exception();
    Ref<Tuple> location = pack(thread, filename, span.line, span.column + 1, line.value(), span.end_line,
                               span.end_column < 0 && span.column >= 0 ? None : Value::small_int(span.end_column + 1));
    if (!language_rules(thread).errors_have_ranges)
        location = pack(thread, filename, span.line, None, line.value());
    Owned error = TRY(call(thread, thread.type(Exc::SyntaxError), Str::from(thread, message), location));
    return thread.raise_exception(std::move(error).cast<Exception>());
}

Result<void> warn_syntax(Thread& thread, Str& filename, Span span, std::string_view message) {
    if (warn_at(thread, Exc::SyntaxWarning, message, filename, span.line).ok())
        return {};
    if (thread.catch_exception(Exc::SyntaxWarning))
        return raise_syntax_error(thread, filename, span, message);
    return Raised{};
}

}  // namespace pycore
