#include "dialect_hint.h"

#include <unistd.h>

#include <thread>

#include "pycore/codecs.h"
#include "pycore/embed.h"
#include "pycore/files.h"
#include "pycore/pipeline.h"

namespace pycore::command {
namespace {

constexpr const char* other_dialect = "2.7";

// The text that the error is in. Empty if that cannot be told.
Result<std::string> faulty_text(Thread& thread, Value error, std::string_view command) {
    std::string path = TRY(to_system_path(thread, TRY(get_attr(thread, error, "filename"))));
    // An error in the command has no traceback, as one in a string that it gives to exec() has.
    if (path == "<string>" && !error.as<Exception>().traceback)
        return std::string{command};
    return files::is_file(path) ? files::read(path).value_or("") : "";
}

// An interpreter has one dialect, so this makes another, on a thread of its own.
bool is_valid_in_other_dialect(const std::string& text) {
    bool is_valid = false;
    std::thread{[&] {
        Configuration configuration;
        configuration.options.imports_site = false;
        std::string problem;
        if (configuration.variant.choose("dialect", other_dialect))
            return;
        if (std::unique_ptr<Interpreter> interpreter = Interpreter::create(std::move(configuration), problem)) {
            Thread& thread = interpreter->main_thread();
            Result<Source> source = Source::decode(thread, text, Source::Origin::Bytes, thread.name<"<string>">());
            is_valid = source.ok() && parse(thread, std::move(source).take()).ok();
            thread.take_exception();
        }
    }}.join();
    return is_valid;
}

}  // namespace

std::string dialect_hint(Thread& thread, std::string_view command) {
    if (!thread.exception_is(Exc::SyntaxError) || thread.interpreter.variant().dialect == other_dialect ||
        !isatty(STDERR_FILENO))
        return {};
    Ref<Exception> error = thread.take_exception();
    Result<std::string> text = faulty_text(thread, error, command);
    bool is_faulty = false;
    if (text.ok() && !text.value().empty()) {
        // What the parser accepts and the compiler refuses, as `return` outside a function, is no matter of dialect.
        Result<Source> source = Source::decode(thread, text.value(), Source::Origin::Bytes, thread.name<"<string>">());
        is_faulty = source.ok() && parse(thread, std::move(source).take()).failed();
    }
    static_cast<void>(thread.restore(std::move(error)));
    if (!is_faulty || !is_valid_in_other_dialect(text.value()))
        return {};
    return "This is valid Python 2. To run it as that, use: pycore --dialect 2.7\n";
}

}  // namespace pycore::command
