// The `pgen` parser: generates its tables from a grammar when it is first used.
#include <algorithm>
#include <cerrno>
#include <cstring>

#include "language.h"
#include "pycore/files.h"
#include "pycore/interpreter.h"
#include "pycore/parse_trees.h"
#include "reader.h"

namespace pycore::pgen {
namespace {

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char bundled_grammar[] = {
#embed "python313.gram"
};

std::vector<Builder> python313_builders() {
    std::vector<Builder> all;
    for (std::span<const Builder> group : {statement_builders(), expression_builders(), pattern_builders()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

constexpr Language python313{
    "python313.gram", {bundled_grammar, sizeof(bundled_grammar)}, python313_builders, nullptr, nullptr};

constexpr const char* start_rules[] = {"file_input", "eval_input", "single_input", "func_type_input"};  // By ParseMode.

struct Tables {
    const Language* language = nullptr;
    std::string grammar_path;  // Empty for the bundled grammar.
    std::optional<Grammar> grammar;
    std::vector<std::string_view> operators;
};

Result<const Tables*> tables_of(Thread& thread) {
    auto& tables = thread.state<Tables>();
    if (tables.grammar)
        return &tables;

    Grammar grammar;
    grammar.language = tables.language;
    GrammarText base{tables.language->file_name, tables.language->grammar, tables.language->builders()};
    std::optional<std::string> edited;
    if (!tables.grammar_path.empty()) {
        if (!(edited = files::read(tables.grammar_path)))
            return thread.raise(plugin_error(thread), "cannot read the grammar {}: {}", tables.grammar_path,
                                std::strerror(errno));
        base.name = tables.grammar_path;
        base.text = *edited;
        grammar.is_modified = true;
    }
    TRY(grammar.read(thread, base));
    for (const void* offer : offers_of(thread, GrammarDelta::interface)) {
        const auto& delta = *static_cast<const GrammarDelta*>(offer);
        GrammarText text{delta.name, delta.rules, {}};
        for (const SyntaxBuilder& builder : delta.builders)
            text.builders.push_back({builder.rule, nullptr, builder.build});
        TRY(grammar.read(thread, text));
        grammar.is_modified = true;
    }
    TRY(grammar.generate(thread));

    for (const auto& [spelling, terminal] : tables.grammar.emplace(std::move(grammar)).operators)
        tables.operators.push_back(spelling);
    std::ranges::sort(tables.operators, std::greater{}, &std::string_view::size);
    return &tables;
}

Result<Concrete> read_source(parsing::Context& context, const Tokenizer& tokenizer, ast::Tree& arena,
                             bool is_whole = false) {
    const Tables& tables = *TRY(tables_of(context.thread));
    const char* start_name = start_rules[static_cast<size_t>(context.options.mode)];
    const Rule* start = tables.grammar->find(start_name);
    if (!start)
        return context.thread.raise(plugin_error(context.thread), "{}: there is no rule '{}'", tables.grammar_path,
                                    start_name);
    TRY(context.tokenize(tokenizer, tables.operators));
    if (tables.language->prepare)
        tables.language->prepare(context);
    return parse_concrete(context, *tables.grammar, *start, arena, is_whole);
}

Result<void> parse(Thread& thread, const Source& source, const ParseOptions& options, const Tokenizer& tokenizer,
                   ast::Tree& tree) {
    parsing::Context context{thread, source, options, tree};
    ast::Tree arena{source.filename};
    Concrete concrete = TRY(read_source(context, tokenizer, arena));
    const Token* last_read = context.furthest;
    Reader reader{context, concrete};
    Built root = reader.build();
    if (root.failed())
        return Raised{};
    if (ast::describe(root.value()->node_kind).family != ast::FieldType::Mod)
        return reader.mismatch("a whole program");
    tree.root = static_cast<ast::Mod*>(root.value());
    context.furthest = last_read;
    const Grammar& grammar = *thread.state<Tables>().grammar;
    if (options.mode == ParseMode::Interactive && grammar.language == &python313)
        TRY(context.check_single_statement());
    // Later stages trust a parser's tree, and only the bundled grammar is known to give sound ones.
    return grammar.is_modified ? ast::validate(thread, tree) : Result<void>{};
}

Result<std::string> show_concrete(Thread& thread, const Source& source, const ParseOptions& options,
                                  const Tokenizer& tokenizer) {
    ast::Tree arena{source.filename};
    parsing::Context context{thread, source, options, arena};
    return show(context, TRY(read_source(context, tokenizer, arena)));
}

Result<Owned> whole_tree(Thread& thread, const Source& source, const ParseOptions& options,
                         const Tokenizer& tokenizer) {
    ast::Tree arena{source.filename};
    parsing::Context context{thread, source, options, arena};
    return to_tuples(context, TRY(read_source(context, tokenizer, arena, true)));
}

constexpr ParseTrees parse_trees{whole_tree};
constexpr Parser parser{.name = "pgen", .parse = parse, .show_concrete = show_concrete};
constexpr Setting settings[] = {
    {"language", Setting::Type::Text, "3.13", "Whose grammar and builders to use: 3.13 or 2.7."},
    {"grammar", Setting::Type::Text, "", "A grammar file to use in place of the bundled one."}};

Result<void> install(Registry& registry) {
    auto& tables = registry.thread.state<Tables>();
    tables.language = registry.text("language") == "2.7" ? &python27::language : &python313;
    if (tables.language == &python313 && registry.text("language") != "3.13")
        return registry.thread.raise(plugin_error(registry.thread), "setting pgen.language takes 3.13 or 2.7");
    tables.grammar_path = registry.text("grammar");
    registry.offer(ParseTrees::interface, &parse_trees);
    return registry.add(parser);
}

}  // namespace
}  // namespace pycore::pgen

PYCORE_PLUGIN(.name = "pgen", .summary = "A table-driven LL(1) parser, generated from a grammar that can be edited.",
              .settings = pycore::pgen::settings, .install = pycore::pgen::install)
