// pycore dis
#include <cstdio>

#include "program_text.h"
#include "pycore/api.h"
#include "pycore/pipeline.h"
#include "subcommands.h"

namespace pycore::command {
namespace {

constexpr OwnOption options[] = {{"after", true}};

Result<int> show_bytecode(Thread& thread, const Invocation& invocation) {
    std::optional<Source> source = TRY(read_program_text(thread, invocation.arguments));
    if (!source)
        return exit_usage;
    std::unique_ptr<ast::Tree> tree = TRY(parse(thread, std::move(*source)));
    auto stage = invocation.own_choices.find("after");
    if (stage == invocation.own_choices.end()) {
        Ref<Code> code = TRY(compile_tree(thread, *tree));
        TRY(call(thread, TRY(import_attr(thread, "dis", "_dis_nested")), code));
        return 0;
    }
    std::string text = TRY(show_after(thread, *tree, {}, stage->second));
    if (!text.ends_with('\n'))
        text += '\n';
    std::fwrite(text.data(), 1, text.size(), stdout);
    return 0;
}

}  // namespace

constinit const Subcommand dis_command{.name = "dis", .options = options, .run = show_bytecode};

}  // namespace pycore::command
