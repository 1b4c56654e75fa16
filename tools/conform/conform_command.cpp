#include "conform_command.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "../support/command_line.h"
#include "../support/installation.h"
#include "../support/report_text.h"
#include "plan.h"

namespace pycore::tools {
namespace {

constexpr const char* help = R"(usage: pycore conform [OPTIONS] [PATHS]

Runs programs and compares their output and exit code with golden files.

  pycore conform --opcodes stack --level 0
)";

bool parse_shard(const std::string& text, ConformSettings& settings) {
    std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('/', 1));
    return absl::SimpleAtoi(parts.first, &settings.shard) && absl::SimpleAtoi(parts.second, &settings.shard_count) &&
           settings.shard >= 1 && settings.shard <= settings.shard_count;
}

std::vector<Option> declare_options(ConformSettings& settings) {
    std::vector<Option> options{
        count_option("jobs", "programs to run at once (default: one per core)", 1, settings.jobs),
        seconds_option("timeout", "time limit for each program (default: 60)", settings.time_limit),
        count_option("level", "only programs up to this level; 0 imports nothing", 0, settings.level),
        {"shard", "I/N", "only part I of N, counting from 1",
         [&settings](const std::string& text) { return parse_shard(text, settings); }},
        text_option("junit", "FILE", "also write the results as JUnit XML", settings.junit),
        switch_option("record", "write goldens from CPython, or with --expect from the variant", settings.record),
        switch_option("check-goldens", "confirm the goldens against CPython", settings.check_goldens),
        text_option("python", "CMD", "the CPython for those two (default: from PATH or pyenv)", settings.python),
        text_option("interpreter", "CMD", "grade another Python in place of pycore", settings.interpreter),
        text_option("expect", "NAME", "prefer PROGRAM.NAME.golden (default: the --variant)", settings.expectation),
        count_option("random", "compare that many random programs with CPython, and shrink a failure", 1,
                     settings.random_count),
        count_option("seed", "the first of them (default: 0)", 0, settings.first_seed),
        text_option("cpython-tests", "DIR", "run CPython's Lib/test; PATHS name groups or modules",
                    settings.cpython_tests),
        text_option("table", "FILE", "rewrite that run's tables in a Markdown page", settings.table),
        switch_option("matrix", "print a table of features against variants", settings.matrix),
        list_option("column", "OPTIONS", "a variant for the matrix, as options of run (repeatable)", settings.columns),
    };
    add_variant_options(options, settings.variant);
    return options;
}

absl::Status check_combination(const ConformSettings& settings) {
    bool chooses_variant = settings.matrix || !settings.variant.empty();
    if (settings.record && (settings.check_goldens || settings.matrix))
        return absl::InvalidArgumentError("--record cannot be combined with --check-goldens or --matrix");
    if (settings.uses_cpython() && (chooses_variant || !settings.interpreter.empty()))
        return absl::InvalidArgumentError("goldens come from CPython; for a variant's own, use --record --expect NAME");
    if (!settings.uses_cpython() && settings.random_count == 0 && !settings.python.empty())
        return absl::InvalidArgumentError("--python is for CPython's goldens; to grade a Python, use --interpreter");
    if (!settings.cpython_tests.empty() &&
        (settings.record || settings.check_goldens || settings.matrix || settings.random_count > 0))
        return absl::InvalidArgumentError("--cpython-tests cannot be combined with goldens, --matrix or --random");
    if (!settings.table.empty() && settings.cpython_tests.empty())
        return absl::InvalidArgumentError("--table is for --cpython-tests");
    if (!settings.interpreter.empty() && chooses_variant)
        return absl::InvalidArgumentError("variant options and --matrix do not apply to --interpreter");
    return absl::OkStatus();
}

std::vector<std::string> bundled_variants() {
    std::vector<std::string> variants;
    for (const char* parser : {"descent", "pgen"})
        for (const char* opcodes : {"register", "stack"})
            for (const char* passes : {"", " --passes none"})
                variants.push_back(absl::StrFormat("--parser %s --opcodes %s%s", parser, opcodes, passes));
    for (const char* opcodes : {"register", "classic"})
        variants.push_back(absl::StrFormat("--dialect 2.7 --opcodes %s", opcodes));
    return variants;
}

void run_trials(const ConformSettings& settings, std::vector<Trial>& trials) {
    auto judge = settings.record ? record_program : grade_program;
    std::atomic<size_t> next{0};
    std::mutex output;
    Tally done;
    auto work = [&] {
        for (size_t index; (index = next++) < trials.size();) {
            Trial& trial = trials[index];
            trial.grade = judge(trial.program, *trial.interpreter, settings.time_limit);
            if (was_interrupted())
                return;
            std::scoped_lock lock{output};
            done.add(trial.grade.verdict);
            show_progress("");
            absl::PrintF("%s", format_trial(trial));
            std::fflush(stdout);
            show_progress(
                absl::StrFormat("[%d/%d, %d failed] %s", done.total(), trials.size(), done.failed, trial.program.name));
        }
    };
    std::vector<std::jthread> workers;
    while (workers.size() < std::min<size_t>(settings.jobs, trials.size()))
        workers.emplace_back(work);
    workers.clear();
    show_progress("");
}

// CPython runs the generator as well as judging, so this process becomes it.
absl::Status compare_random_programs(const ConformSettings& settings) {
    absl::StatusOr<Command> cpython = find_cpython("3.13", settings.python);
    if (!cpython.ok())
        return cpython.status();
    Command words = concatenate(*cpython, {"-B", random_programs_folder() / "compare.py",
                                           std::to_string(settings.random_count), std::to_string(settings.first_seed)});
    for (const std::string& column : settings.columns) {
        if (!is_covered(settings, column, {}))
            continue;
        absl::StatusOr<Command> command = choose_command(settings, column);
        if (!command.ok())
            return command.status();
        words.push_back(std::to_string(command->size()));
        words = concatenate(words, *command);
    }
    return become(words);
}

// The default variant runs the driver, whichever is being tested.
absl::Status run_cpython_tests(const ConformSettings& settings, const std::vector<std::string>& selection) {
    absl::StatusOr<Command> driver = pycore_run_command({"-B", cpython_driver_folder() / "driver.py"});
    absl::StatusOr<Command> tested = choose_command(settings, "");
    if (!driver.ok() || !tested.ok())
        return driver.ok() ? tested.status() : driver.status();
    Command words =
        concatenate(*driver, {"--tests", settings.cpython_tests, "--lists", conformance_folder() / "_cpython", "--jobs",
                              std::to_string(settings.jobs), "--timeout", std::to_string(settings.time_limit)});
    words.push_back("--dialect=" + dialect_in(settings.variant));
    words.push_back("--fixtures=" + cpython_fixture_folder().string());
    if (!settings.table.empty())
        words.push_back("--table=" + settings.table);
    for (const std::string& name : selection)
        words.push_back("--select=" + name);
    words.emplace_back("--");
    return become(concatenate(words, *tested));
}

absl::StatusOr<int> conform(ConformSettings& settings, std::vector<std::string> paths) {
    if (!settings.columns.empty())
        settings.matrix = true;
    else
        settings.columns = settings.matrix ? bundled_variants() : std::vector<std::string>{""};
    if (absl::Status fits = check_combination(settings); !fits.ok())
        return fits;

    if (settings.random_count > 0)
        return compare_random_programs(settings);
    if (!settings.cpython_tests.empty())
        return run_cpython_tests(settings, paths);

    settings.names_programs = !paths.empty();
    if (paths.empty())
        paths.push_back(conformance_folder());
    absl::StatusOr<std::vector<Program>> programs = select_programs(settings, paths);
    if (!programs.ok())
        return programs.status();
    Interpreters interpreters;
    absl::StatusOr<std::vector<Trial>> trials = plan_trials(settings, *programs, interpreters);
    if (!trials.ok())
        return trials.status();
    run_trials(settings, *trials);
    if (was_interrupted())
        return exit_interrupted;

    if (settings.matrix)
        absl::PrintF("%s", format_matrix(*trials));
    Tally counts = tally(*trials);
    if (counts.unsupported > 0)
        absl::PrintF("%d unsupported\n", counts.unsupported);
    std::string total = absl::StrFormat("%d passed, %d failed", counts.passed, counts.failed);
    absl::PrintF("%s\n", coloured(counts.failed == 0 ? Colour::green : Colour::red, total));
    if (!settings.junit.empty()) {
        if (absl::Status written = write_file(settings.junit, format_junit(*trials)); !written.ok())
            return written;
    }
    return counts.failed == 0 ? 0 : 1;
}

}  // namespace

int conform_command(const Command& arguments) {
    ConformSettings settings;
    absl::StatusOr<int> code = run_tool(help, declare_options(settings), arguments,
                                        [&](const Command& paths) { return conform(settings, paths); });
    return code.ok() ? *code : report_error("conform", code.status());
}

}  // namespace pycore::tools
