// The pycore command.
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "help.h"
#include "pycore/files.h"
#include "pycore/leaks.h"
#include "pycore/suggestions.h"
#include "run_command.h"
#include "subcommands.h"

namespace pycore::command {
namespace {

// Carries the variant to child processes, whatever options they are given.
constexpr const char* variant_variable = "PYCORE_VARIANT";
constexpr int exit_lost_output = 120;

constexpr const Subcommand* subcommands[] = {&plugins_command, &tokens_command, &parse_command,
                                             &dis_command,     &trace_command,  &profile_command};

// An optimised build ends without freeing it, which would only take time. Leak checkers can still reach it here.
Interpreter* volatile running = nullptr;

int run_tool(char** argv) {
    std::string tools = files::join(files::parent(files::resolve("/proc/self/exe")), "pycore-tools");
    argv[0] = tools.data();
    execv(argv[0], argv);
    return refuse("cannot run " + tools + ": " + std::strerror(errno), 1);
}

// Links are not followed, since a virtual environment is known by where its link lies.
std::string executable_path(std::string_view invoked_as) {
    bool is_path = invoked_as.find('/') != std::string_view::npos;
    return files::absolute(is_path ? invoked_as : reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
}

int finish(Interpreter& interpreter, int status) {
    std::fflush(stdout);
    bool is_flushed = interpreter.shut_down();
#ifndef NDEBUG
    free_and_report_leaks(interpreter);
#endif
    if (!is_flushed)
        return exit_lost_output;
    if (status != ended_by_interrupt)
        return status;
    std::signal(SIGINT, SIG_DFL);
    kill(getpid(), SIGINT);
    return 128 + SIGINT;
}

int start_and_run(Invocation invocation, const Subcommand* subcommand) {
    Configuration& configuration = invocation.configuration;
    if (std::string text = configuration.variant.to_text(); !text.empty() || std::getenv(variant_variable))
        setenv(variant_variable, text.c_str(), 1);
    if (Problem problem = configuration.read_environment())
        return refuse(*problem, 1);
    // Otherwise the order of a set of strings, and so the steps taken, would differ from run to run.
    if (subcommand && subcommand->runs_program && !configuration.options.hash_seed)
        configuration.options.hash_seed = 0;
    if (invocation.wants_random_hashes)
        configuration.options.hash_seed.reset();
    configuration.host.handles_signals = true;
    configuration.executable = executable_path(configuration.options.original_argv.front());

    std::string problem;
    running = Interpreter::create(std::move(configuration), problem).release();
    if (!running)
        return refuse(problem, 1);
    Thread& thread = running->main_thread();
    if (!subcommand)
        return finish(*running, run_program(thread, invocation.program));
    Result<int> status = subcommand->run(thread, invocation);
    return finish(*running, status.ok() ? status.value() : report_failure(thread));
}

int run_command_line(int argc, char** argv) {
    std::vector<std::string> words{argv, argv + argc};
    words.resize(std::max(argc, 1));
    std::string_view name = argc > 1 ? argv[1] : "";
    if (name == "help" && argc <= 3 && access("help", F_OK) != 0) {
        if (argc == 3 && std::ranges::count(subcommand_names(), words[2]) == 0)
            return refuse("there is no subcommand '" + words[2] + "'" + suggestion_for(words[2], subcommand_names()),
                          exit_usage);
        char option[] = "--help";
        char* asking[] = {argv[0], argc == 3 ? argv[2] : option, option, nullptr};
        return run_command_line(3, asking);
    }
    if (name == "conform" || name == "bench" || name == "new-plugin")
        return run_tool(argv);
    const Subcommand* subcommand = nullptr;
    for (const Subcommand* candidate : subcommands)
        subcommand = candidate->name == name ? candidate : subcommand;

    Invocation invocation;
    if (subcommand)
        invocation.own_options = subcommand->options;
    invocation.configuration.options.original_argv = words;
    if (const char* inherited = std::getenv(variant_variable)) {
        if (Problem problem = invocation.configuration.variant.read(inherited))
            return refuse(variant_variable + (", " + *problem), exit_usage);
    }
    Words rest = Words{words}.subspan(subcommand || name == "run" ? 2 : 1);
    bool runs_program = !subcommand || subcommand->runs_program;
    if (Problem problem = (runs_program ? read_run_options : read_subcommand_options)(rest, invocation)) {
        std::string command = subcommand ? "pycore " + words[1] : "pycore";
        return refuse(*problem + "\nTry `" + command + " --help' for more information.", exit_usage);
    }
    if (invocation.wants_help)
        print_help(name);
    else if (invocation.wants_version)
        print_version(invocation.configuration.variant.dialect,
                      invocation.wants_version == 1 && std::find(rest.begin(), rest.end(), "--version") == rest.end());
    else
        return start_and_run(std::move(invocation), subcommand);
    return 0;
}

}  // namespace

int refuse(const std::string& problem, int status) {
    std::fprintf(stderr, "pycore: %s\n", problem.c_str());
    return status;
}

}  // namespace pycore::command

int main(int argc, char** argv) { return pycore::command::run_command_line(argc, argv); }

#if __has_feature(address_sanitizer)
// A forked child has lost the other threads' stacks, so all that they held would be reported as leaked.
static const pid_t first_process = getpid();
extern "C" int __lsan_is_turned_off() { return getpid() != first_process; }
#endif
