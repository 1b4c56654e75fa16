// pycore profile
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <memory>

#include "pycore/api.h"
#include "pycore/files.h"
#include "pycore/interpreter.h"
#include "pycore/profiler.h"
#include "pycore/tier.h"
#include "run_command.h"
#include "subcommands.h"

namespace pycore::command {
namespace {

constexpr OwnOption options[] = {{"lib"}, {"json"}, {"top", true}, {"output", true}, {"observer", true}, {"jit", true}};
constexpr size_t default_rows = 15;

Problem read_options(const std::map<std::string, std::string>& choices, ProfileOptions& chosen) {
    chosen.includes_lib = choices.contains("lib");
    chosen.as_json = choices.contains("json");
    chosen.rows = chosen.as_json ? SIZE_MAX : default_rows;
    if (choices.contains("top")) {
        const std::string& text = choices.at("top");
        auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), chosen.rows);
        if (error != std::errc{} || end != text.data() + text.size())
            return "--top takes a number of rows, not '" + text + "'";
    }
    if (auto jit = choices.find("jit"); jit != choices.end() && jit->second != "off") {
        if (jit->second != "on")
            return "'jit' takes on or off, not '" + jit->second + "'";
        if (choices.size() > 1U + choices.contains("output"))
            return "--jit on reports on the JIT alone, so it goes only with --output";
    }
    if (!choices.contains("observer"))
        return {};
    chosen.observer_file = choices.at("observer");
    if (choices.size() > 1U + chosen.includes_lib + choices.contains("jit"))
        return "--observer makes no report, so it does not go with --json, --top or --output";
    if (!files::is_file(chosen.observer_file))
        return "the observer '" + chosen.observer_file + "' was not found";
    return {};
}

// The program is not over until its threads are, and its output comes before the report.
void let_program_finish(Thread& thread) {
    auto attempt = [&](Owned owner, const char* method) {
        if (owner && !owner.is_none() && call_method(thread, owner, method).failed())
            report_unraisable(thread, owner);
    };
    attempt(loaded_modules(thread).get_name(thread, "threading"), "_shutdown");
    Owned output = sys_namespace(thread).get_name(thread, "stdout");
    // A stream that cannot be flushed is reported at shutdown.
    if (output && call_method(thread, output, "flush").failed())
        thread.take_exception();
}

Result<int> run_profile(Thread& thread, const Invocation& invocation) {
    ProfileOptions chosen;
    if (Problem problem = read_options(invocation.own_choices, chosen))
        return refuse(*problem, exit_usage);
    // Opened first, so that a long run is not lost to a bad path.
    std::unique_ptr<FILE, int (*)(FILE*)> file{nullptr, std::fclose};
    if (auto path = invocation.own_choices.find("output"); path != invocation.own_choices.end()) {
        file.reset(std::fopen(path->second.c_str(), "we"));
        if (!file)
            return refuse("cannot write " + path->second + ": " + std::strerror(errno), 1);
    }
    // Native code does not run while an observer counts instructions, so the JIT is a profiler of its own.
    auto jit = invocation.own_choices.find("jit");
    bool is_of_jit = jit != invocation.own_choices.end() && jit->second == "on";
    TRY(is_of_jit ? load_plugin(thread, "tier", "jit") : load_plugin(thread, "observer", "profiler"));
    std::vector<const void*> offers = offers_of(thread, is_of_jit ? Tier::profiler_interface : Profiler::interface);
    if (offers.empty())
        return refuse("the profiler plugin offers no profiler", 1);
    const auto& profiler = *static_cast<const Profiler*>(offers.back());

    TRY(profiler.start(thread, chosen));
    pid_t process = getpid();
    int status = run_program(thread, invocation.program);
    let_program_finish(thread);
    std::string report = TRY(profiler.finish(thread));
    if (getpid() != process)
        return status;  // A child that the program forked has no report of its own.
    FILE* destination = file ? file.get() : stdout;
    if (std::fwrite(report.data(), 1, report.size(), destination) != report.size() || std::fflush(destination) != 0)
        return refuse(std::string{"cannot write the report: "} + std::strerror(errno), 1);
    return status;
}

}  // namespace

constinit const Subcommand profile_command{
    .name = "profile", .options = options, .run = run_profile, .runs_program = true};

}  // namespace pycore::command
