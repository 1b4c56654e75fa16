// pycore tokens, pycore parse
#include <cstdio>

#include "program_text.h"
#include "pycore/interpreter.h"
#include "pycore/operations.h"
#include "subcommands.h"

namespace pycore::command {
namespace {

constexpr OwnOption parse_options[] = {{"concrete"}, {"positions"}};

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

Result<int> show_tokens(Thread& thread, const Invocation& invocation) {
    std::optional<Source> source = TRY(read_program_text(thread, invocation.arguments));
    if (!source)
        return exit_usage;
    TokenList list = TRY(TRY(active_tokenizer(thread))->tokenize(thread, *source, {}));
    for (const Token& token : list.tokens) {
        if (token.kind == TokenKind::Error) {
            std::fflush(stdout);
            return thread.raise_exception(list.error);
        }
        Span span = token.span;
        std::string place = std::to_string(span.line);
        if (span.column >= 0)
            place += ":" + std::to_string(span.column) + "-" + std::to_string(span.end_line) + ":" +
                     std::to_string(span.end_column);
        std::printf("%-16s %-16s ", place.c_str(), name_of(token.kind));
        print(TRY(repr(thread, Str::from(thread, token.text_in(source->text))))->utf8() + "\n");
    }
    return 0;
}

Result<int> show_tree(Thread& thread, const Invocation& invocation) {
    bool is_concrete = invocation.own_choices.contains("concrete");
    bool with_positions = invocation.own_choices.contains("positions");
    std::optional<Source> source = TRY(read_program_text(thread, invocation.arguments));
    if (!source)
        return exit_usage;
    if (!is_concrete) {
        std::unique_ptr<ast::Tree> tree = TRY(parse(thread, std::move(*source)));
        print(TRY(ast::dump(thread, *tree->root, with_positions, 2)) + "\n");
        return 0;
    }
    const Parser* parser = TRY(active_parser(thread));
    if (!parser->show_concrete) {
        std::fprintf(stderr, "pycore: parser '%s' makes no concrete tree; try --parser pgen\n", parser->name);
        return exit_usage;
    }
    print(TRY(parser->show_concrete(thread, *source, {}, *TRY(active_tokenizer(thread)))));
    return 0;
}

}  // namespace

constinit const Subcommand tokens_command{.name = "tokens", .run = show_tokens};
constinit const Subcommand parse_command{.name = "parse", .options = parse_options, .run = show_tree};

}  // namespace pycore::command
