#include "pycore/command_source.h"

#include "pycore/api.h"
#include "pycore/importing.h"

namespace pycore {
namespace {

struct CommandSource {
    std::string text;
};

}  // namespace

const std::string& command_source(Thread& thread) { return thread.state<CommandSource>().text; }

Result<void> set_command_source(Thread& thread, std::string text) {
    thread.state<CommandSource>().text = std::move(text);
    Owned linecache = loaded_modules(thread).get_name(thread.name<"linecache">());
    return linecache ? share_command_source(thread, linecache) : Result<void>{};
}

Result<void> share_command_source(Thread& thread, Value linecache) {
    const std::string& text = command_source(thread);
    if (text.empty())
        return {};
    // A program may have a module of its own by that name.
    Owned cache = TRY(find_attr(thread, linecache, thread.name<"cache">()));
    if (!cache.is<Dict>())
        return {};
    Ref<Str> source = Str::from(thread, text);
    Owned lines = TRY(call_method(thread, source, "splitlines", True));
    Str& filename = thread.name<"<string>">();
    return set_item(thread, cache, filename, pack(thread, source->length(), None, lines, filename));
}

}  // namespace pycore
