#include "bench_command.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "../support/command_line.h"
#include "../support/files.h"
#include "../support/installation.h"
#include "ablation.h"
#include "reports.h"
#include "workloads.h"

namespace pycore::tools {
namespace {

constexpr const char* help = R"(usage: pycore bench [OPTIONS] [language | library | NAMES | PATHS]

Times programs as whole processes, beside other interpreters or variants.

  pycore bench --against python3 --runs 3 sudoku
)";

struct Settings {
    bool ablate = false;
    bool summary = false;
    WorkloadChoice workloads;
    double time_limit = 300;
    std::string interpreter;
    std::string json;
    std::string svg;
    std::vector<std::string> against;
    std::vector<std::string> against_variants;
    std::vector<std::string> labels;
    Command variant;
};

std::vector<Option> declare_options(Settings& settings) {
    std::vector<Option> options{
        list_option("against", "CMD", "another interpreter (repeatable); the first is the baseline", settings.against),
        list_option("against-variant", "OPTS", "pycore with these options of run (repeatable)",
                    settings.against_variants),
        switch_option("ablate", "turn each optimisation off in turn, then all together", settings.ablate),
        list_option("label", "TEXT", "a name for each interpreter, in the report's order (repeatable)",
                    settings.labels),
        switch_option("summary", "report one line and one bar for each interpreter", settings.summary),
        text_option("interpreter", "CMD", "time this in place of pycore", settings.interpreter),
        count_option("runs", "timed runs of each program, after one untimed (default: 5)", 2, settings.workloads.runs),
        seconds_option("timeout", "time limit for each run (default: 300)", settings.time_limit),
        count_option("scale", "run each program's main() this many times in one process", 1, settings.workloads.scale),
        text_option("packages", "DIR", "the site-packages that the library group's package programs need",
                    settings.workloads.packages),
        switch_option("portable", "only the programs that say they also run on Python 2.7",
                      settings.workloads.portable),
        switch_option("startup", "add rows for -c pass and for four common imports", settings.workloads.startup),
        switch_option("startup-only", "time no programs, only start-up", settings.workloads.startup_only),
        switch_option("compile-lib", "add a row for compiling all of Lib", settings.workloads.compile_lib),
        text_option("json", "FILE", "also write every sample as JSON", settings.json),
        text_option("svg", "FILE", "also draw a chart", settings.svg),
    };
    add_variant_options(options, settings.variant);
    return options;
}

absl::StatusOr<Contender> identify(const std::string& label, const Command& start, const std::string& more_words) {
    absl::StatusOr<Command> more = !start.empty() && more_words.empty() ? Command{} : split_command(more_words);
    if (!more.ok())
        return more.status();
    Command command = concatenate(start, *more);
    ProcessResult version = run_process({concatenate(command, {"-c", "import sys; print(sys.version)"})});
    if (version.ending == Ending::not_started)
        return absl::NotFoundError(absl::StrFormat("%s: %s", command.front(), version.describe_ending()));
    std::replace(version.out.begin(), version.out.end(), '\n', ' ');
    absl::RemoveExtraAsciiWhitespace(&version.out);
    return Contender{label, command, version.succeeded() ? version.out : "unknown build"};
}

absl::StatusOr<std::vector<Contender>> choose_ablations(const Settings& settings) {
    if (!settings.interpreter.empty() || !settings.against.empty() || !settings.against_variants.empty())
        return absl::InvalidArgumentError("--ablate compares pycore with itself, so it takes no other interpreter");
    ProcessResult listing =
        run_process({concatenate({pycore_executable(), "plugins", "--ablations"}, settings.variant)});
    if (!listing.succeeded())
        return absl::InvalidArgumentError(absl::StripAsciiWhitespace(listing.err));
    absl::StatusOr<Contender> baseline = identify("as chosen", pycore_run_command(settings.variant), "");
    if (!baseline.ok())
        return baseline.status();
    return ablations_of(*baseline, listing.out);
}

absl::StatusOr<std::vector<Contender>> choose_contenders(const Settings& settings) {
    if (!settings.interpreter.empty() && !settings.variant.empty())
        return absl::InvalidArgumentError("variant options do not apply to --interpreter");
    std::vector<absl::StatusOr<Contender>> candidates;
    for (const std::string& command : settings.against)
        candidates.push_back(identify(command, {}, command));
    for (const std::string& options : settings.against_variants)
        candidates.push_back(identify("pycore " + options, pycore_run_command({}), options));
    if (settings.interpreter.empty()) {
        std::string label = absl::StrJoin(concatenate({"pycore"}, settings.variant), " ");
        candidates.push_back(identify(label, pycore_run_command(settings.variant), ""));
    } else {
        candidates.push_back(identify(settings.interpreter, {}, settings.interpreter));
    }
    std::vector<Contender> contenders;
    for (const auto& candidate : candidates) {
        if (!candidate.ok())
            return candidate.status();
        contenders.push_back(*candidate);
    }
    return contenders;
}

absl::StatusOr<int> bench(const Settings& settings, const std::vector<std::string>& paths) {
    absl::StatusOr<std::vector<Workload>> workloads = choose_workloads(settings.workloads, paths);
    if (!workloads.ok())
        return workloads.status();
    absl::StatusOr<std::vector<Contender>> contenders =
        settings.ablate ? choose_ablations(settings) : choose_contenders(settings);
    if (!contenders.ok())
        return contenders.status();
    if (settings.labels.size() > contenders->size())
        return absl::InvalidArgumentError("there are more labels than interpreters");
    for (size_t index = 0; index < settings.labels.size(); ++index)
        (*contenders)[index].label = settings.labels[index];

    Results results{*contenders, {}};
    bool any_failed = false;
    for (const Workload& workload : *workloads) {
        results.rows.push_back(measure(workload, results.contenders, settings.time_limit));
        if (was_interrupted())
            return exit_interrupted;
        for (const Timings& timings : results.rows.back().timings)
            any_failed |= !timings.failure.empty();
    }
    bool is_summary = settings.summary || settings.ablate;
    absl::PrintF("%s", is_summary ? format_summary(results) : format_text_report(results));
    absl::Status written;
    if (!settings.json.empty())
        written.Update(write_file(settings.json, format_json_report(results)));
    if (!settings.svg.empty())
        written.Update(write_file(settings.svg, is_summary ? format_summary_chart(results) : format_chart(results)));
    if (!written.ok())
        return written;
    return any_failed ? 1 : 0;
}

}  // namespace

int bench_command(const Command& arguments) {
    Settings settings;
    absl::StatusOr<int> code = run_tool(help, declare_options(settings), arguments,
                                        [&](const Command& paths) { return bench(settings, paths); });
    return code.ok() ? *code : report_error("bench", code.status());
}

}  // namespace pycore::tools
