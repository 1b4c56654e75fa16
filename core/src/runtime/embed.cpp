#include "pycore/embed.h"

#include "imports/import_state.h"

namespace pycore {
namespace {

Result<Owned> run_text(Thread& thread, std::string_view text, std::string_view filename, ParseMode mode) {
    Ref<Code> code = TRY(compile_text(thread, text, *Str::from(thread, filename), Source::Origin::Text, mode));
    Ref<Dict> globals = TRY(main_namespace(thread));
    return run_code(thread, *code, *globals, globals);
}

}  // namespace

Result<Ref<Dict>> main_namespace(Thread& thread) {
    Owned main = TRY(import_module(thread, "__main__"));
    if (!main.is<Module>())
        return thread.raise(Exc::TypeError, "sys.modules['__main__'] is not a module");
    return main.as<Module>().globals();
}

Result<void> execute(Thread& thread, std::string_view statements, std::string_view filename) {
    TRY(run_text(thread, statements, filename, ParseMode::Module));
    return {};
}

Result<Owned> evaluate(Thread& thread, std::string_view expression, std::string_view filename) {
    return run_text(thread, expression, filename, ParseMode::Expression);
}

Error take_error(Thread& thread) {
    Ref<Exception> exception = thread.take_exception();
    if (!exception)
        return {};
    Error error{type_of(thread, exception).display_name, ""};
    for (const Traceback* entry = exception->traceback.get(); entry; entry = entry->next.get())
        error.line = entry->line();
    if (Result<Ref<Str>> message = to_str(thread, exception); message.ok())
        error.message = message.value()->utf8();
    else
        thread.take_exception();
    return error;
}

}  // namespace pycore
