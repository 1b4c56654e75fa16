// pycore dis
#include <algorithm>
#include <cstdio>

#include "program_text.h"
#include "pycore/api.h"
#include "pycore/pipeline.h"
#include "subcommands.h"

namespace pycore::command {

Result<int> dis_command(Thread& thread, std::span<const std::string> arguments) {
    std::vector<std::string> rest{arguments.begin(), arguments.end()};
    std::optional<std::string> stage;
    if (auto option = std::ranges::find(rest, "--after"); option != rest.end()) {
        if (option + 1 == rest.end()) {
            std::fputs("pycore: --after needs the name of a pass\n", stderr);
            return exit_usage;
        }
        stage = option[1];
        rest.erase(option, option + 2);
    }
    std::optional<Source> source = TRY(read_program_text(thread, rest));
    if (!source)
        return exit_usage;
    std::unique_ptr<ast::Tree> tree = TRY(parse(thread, std::move(*source)));
    if (!stage) {
        Ref<Code> code = TRY(compile_tree(thread, *tree));
        TRY(call(thread, TRY(import_attr(thread, "dis", "dis")), code));
        return 0;
    }
    std::string text = TRY(show_after(thread, *tree, {}, *stage));
    if (!text.ends_with('\n'))
        text += '\n';
    std::fwrite(text.data(), 1, text.size(), stdout);
    return 0;
}

}  // namespace pycore::command
