// pycore trace
#include <cerrno>
#include <charconv>
#include <cstring>
#include <memory>

#include "pycore/interpreter.h"
#include "pycore/trace.h"
#include "run_command.h"
#include "subcommands.h"

namespace pycore::command {
namespace {

constexpr OwnOption options[] = {{"lib"}, {"startup"}, {"steps", true}, {"output", true}, {"html", true}};

Problem read_options(const std::map<std::string, std::string>& choices, TraceOptions& chosen) {
    chosen.includes_lib = choices.contains("lib");
    chosen.shows_startup = choices.contains("startup");
    chosen.as_page = choices.contains("html");
    if (chosen.as_page && choices.contains("output"))
        return "--html names the file to write, so it does not go with --output";
    if (chosen.as_page && choices.at("html").ends_with(".py"))
        return "--html takes the page to write, and '" + choices.at("html") + "' looks like the program";
    if (!choices.contains("steps"))
        return {};
    const std::string& text = choices.at("steps");
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), chosen.step_limit);
    if (error != std::errc{} || end != text.data() + text.size())
        return "--steps takes a number of instructions, not '" + text + "'";
    return {};
}

Result<int> run_trace(Thread& thread, const Invocation& invocation) {
    TraceOptions chosen;
    if (Problem problem = read_options(invocation.own_choices, chosen))
        return refuse(*problem, exit_usage);
    TRY(load_plugin(thread, "observer", "tracer"));
    std::vector<const void*> offers = offers_of(thread, TraceProvider::interface);
    if (offers.empty())
        return refuse("the tracer plugin offers no tracer", 1);
    const auto& tracer = *static_cast<const TraceProvider*>(offers.back());

    std::unique_ptr<FILE, int (*)(FILE*)> file{nullptr, std::fclose};
    auto path = invocation.own_choices.find(chosen.as_page ? "html" : "output");
    if (path != invocation.own_choices.end()) {
        file.reset(chosen.output = std::fopen(path->second.c_str(), "we"));
        if (!file)
            return refuse("cannot write " + path->second + ": " + std::strerror(errno), 1);
    }
    tracer.start(thread, chosen);
    int status = run_program(thread, invocation.program);
    tracer.finish(thread);
    return file && std::ferror(file.get()) ? refuse("could not write all of " + path->second, 1) : status;
}

}  // namespace

constinit const Subcommand trace_command{.name = "trace", .options = options, .run = run_trace, .runs_program = true};

}  // namespace pycore::command
