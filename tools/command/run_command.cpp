#include "run_command.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "dialect_hint.h"
#include "help.h"
#include "pycore/command_source.h"
#include "pycore/embed.h"
#include "pycore/files.h"
#include "pycore/importing.h"
#include "pycore/program_conventions.h"
#include "pycore/reporting.h"
#include "pycore/suggestions.h"
#include "subcommands.h"

namespace pycore::command {
namespace {

using Form = Program::Form;

Result<void> prepend_to_path(Thread& thread, std::string_view folder) {
    Owned path = sys_namespace(thread).get_name(thread, "path");
    return path.is<List>() ? path.as<List>().insert(thread, 0, Str::from(thread, folder)) : Result<void>{};
}

Result<void> add_program_folder(Thread& thread, std::string_view folder) {
    return thread.interpreter.options().safe_path ? Result<void>{} : prepend_to_path(thread, folder);
}

Result<int> run_module(Thread& thread, std::string_view name, bool sets_argv) {
    // The bundled site is native, so there is no code of it to run.
    if (name == "site" && !thread.interpreter.variant().modules.contains("site"))
        name = "_pycore_site";
    TRY(call(thread, TRY(import_attr(thread, "runpy", "_run_module_as_main")), Str::from(thread, name),
             Value::boolean(sets_argv)));
    return 0;
}

Result<int> run_text(Thread& thread, const std::string& source) {
    TRY(add_program_folder(thread, ""));
    TRY(set_command_source(thread, source + "\n"));
    TRY(execute(thread, source + "\n"));
    return 0;
}

Result<int> run_contents(Thread& thread, const std::string& filename, std::string_view contents) {
    TRY(set_main_file(thread, filename));
    TRY(run_script(thread, filename, contents, *TRY(main_namespace(thread))));
    return 0;
}

bool is_zip(std::string_view contents) {
    return contents.find('\0') != std::string_view::npos && contents.rfind("PK\5\6") != std::string_view::npos;
}

Result<int> run_path(Thread& thread, const Program& program) {
    bool is_here = program.text == "." || program.text.empty();
    std::string path = is_here ? files::current_folder() : files::join(files::current_folder(), program.text);
    if (!program_conventions(thread).makes_paths_absolute)
        path = program.text;
    std::optional<std::string> contents = files::read(path);
    int error = errno;
    if (contents ? is_zip(*contents) : error == EISDIR || error == ENOTDIR) {
        TRY(prepend_to_path(thread, path));
        return run_module(thread, "__main__", false);
    }
    if (!contents) {
        std::fprintf(stderr, "%s: can't open file '%s': [Errno %d] %s%s\n",
                     thread.interpreter.options().original_argv.front().c_str(), path.c_str(), error,
                     std::strerror(error), suggestion_for(program.text, subcommand_names()).c_str());
        return exit_usage;
    }
    if (program.skips_first_line)
        contents->erase(0, contents->find('\n'));
    TRY(add_program_folder(thread, files::parent(files::resolve(path))));
    return run_contents(thread, path, *contents);
}

bool is_input_interactive(Thread& thread) { return thread.interpreter.options().interactive || isatty(STDIN_FILENO); }

// The variable is read again, since a program may set it to ask for the prompt.
bool wants_inspection(const Options& options) {
    const char* asked = options.ignore_environment ? nullptr : std::getenv("PYTHONINSPECT");
    return options.inspect || (asked && *asked);
}

Result<int> run_repl(Thread& thread, bool is_first) {
    TRY(call(thread, TRY(import_attr(thread, "_pycore_repl", "main")), Value::boolean(is_first)));
    return 0;
}

Result<int> run_input(Thread& thread) {
    TRY(add_program_folder(thread, ""));
    if (is_input_interactive(thread))
        return run_repl(thread, true);
    std::optional<std::string> contents = files::read(STDIN_FILENO);
    return run_contents(thread, "<stdin>", contents.value_or(""));
}

Result<int> run_once(Thread& thread, const Program& program) {
    switch (program.form) {
    case Form::Input:
        return run_input(thread);
    case Form::File:
        return run_path(thread, program);
    case Form::Command:
        return run_text(thread, program.text);
    case Form::Module:
        TRY(add_program_folder(thread,
                               program_conventions(thread).makes_paths_absolute ? files::current_folder() : ""));
        return run_module(thread, program.text, true);
    }
    __builtin_unreachable();
}

// -i keeps SystemExit from ending the program, but not from ending the REPL.
int status_of_repl(Thread& thread, Result<int> outcome) {
    if (outcome.ok())
        return outcome.value();
    return thread.exception_is(Exc::SystemExit) ? system_exit_status(thread, *thread.take_exception())
                                                : report_failure(thread);
}

}  // namespace

int report_failure(Thread& thread) {
    if (thread.exception_is(plugin_error(thread))) {
        std::fprintf(stderr, "pycore: %s\n", take_error(thread).message.c_str());
        return 1;
    }
    bool is_interrupt = &type_of(thread, thread.exception) == &thread.type(Exc::KeyboardInterrupt);
    int status = report_uncaught(thread);
    return is_interrupt && program_conventions(thread).dies_by_interrupt ? ended_by_interrupt : status & 0xff;
}

int run_program(Thread& thread, const Program& program) {
    Result<int> outcome = run_once(thread, program);
    if (program.form == Form::Input && is_input_interactive(thread))
        return status_of_repl(thread, outcome);
    std::string hint = outcome.ok() ? "" : dialect_hint(thread, program.form == Form::Command ? program.text : "");
    int status = outcome.ok() ? outcome.value() : report_failure(thread);
    std::fputs(hint.c_str(), stderr);
    if (wants_inspection(thread.interpreter.options()) && is_input_interactive(thread))
        return status_of_repl(thread, run_repl(thread, false));
    return status;
}

}  // namespace pycore::command
