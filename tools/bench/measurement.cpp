#include "measurement.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "../support/files.h"
#include "../support/report_text.h"

namespace pycore::tools {
namespace {

absl::string_view last_line(absl::string_view text) {
    text = absl::StripTrailingAsciiWhitespace(text);
    return text.substr(text.rfind('\n') + 1, 200);
}

std::string find_failure(const ProcessResult& run, const std::optional<std::string>& answer) {
    if (!run.succeeded())
        return absl::StrFormat("%s%s%s", run.describe_ending(), run.err.empty() ? "" : ": ", last_line(run.err));
    if (answer && run.out != *answer)
        return absl::StrFormat("a different answer, ending '%s' where the first ended '%s'", last_line(run.out),
                               last_line(*answer));
    return "";
}

// The least of five tries, by the interpreter's own clock. It runs on any Python from 2.7 on.
constexpr const char* compile_timer = R"(import sys, time
clock = getattr(time, "perf_counter", time.time)
source = open(sys.argv[1], "rb").read()
def seconds():
    start = clock()
    compile(source, sys.argv[1], "exec")
    return clock() - start
print(min(seconds() for _ in range(5)))
)";

std::optional<double> time_compiling(const Contender& contender, const std::string& source, double time_limit_seconds) {
    ScratchFolder scratch;
    ProcessResult run = run_process(
        {concatenate(contender.command, {"-c", compile_timer, source}), scratch.path(), time_limit_seconds});
    double seconds = 0;
    return run.succeeded() && absl::SimpleAtod(run.out, &seconds) ? std::optional{seconds} : std::nullopt;
}

std::vector<double> speed_by_round(const Row& row, size_t contender) {
    const std::vector<double>& baseline = row.timings.front().seconds;
    const std::vector<double>& own = row.timings[contender].seconds;
    std::vector<double> speeds;
    for (size_t round = 0; round < std::min(baseline.size(), own.size()); ++round)
        speeds.push_back(baseline[round] / own[round]);
    return speeds;
}

}  // namespace

std::optional<Estimate> Row::speed(size_t contender) const {
    std::vector<double> speeds = speed_by_round(*this, contender);
    return speeds.empty() ? std::nullopt : std::optional{geometric_mean(speeds)};
}

std::vector<const Row*> Results::rows_in_mean(const std::string& group) const {
    std::vector<const Row*> chosen;
    for (const Row& row : rows) {
        bool is_wanted = group.empty() ? !row.workload.group.empty() : row.workload.group == group;
        if (is_wanted && std::ranges::all_of(row.timings, &std::string::empty, &Timings::failure))
            chosen.push_back(&row);
    }
    return chosen;
}

std::vector<std::string> Results::groups() const {
    std::vector<std::string> names;
    for (const Row* row : rows_in_mean()) {
        if (std::ranges::find(names, row->workload.group) == names.end())
            names.push_back(row->workload.group);
    }
    return names;
}

double Results::mean_memory(size_t contender, const std::string& group) const {
    std::vector<double> shares;
    for (const Row* row : rows_in_mean(group))
        shares.push_back(static_cast<double>(row->timings[contender].peak_kilobytes) /
                         static_cast<double>(row->timings.front().peak_kilobytes));
    return geometric_mean(shares).value;
}

std::optional<Estimate> Results::mean_speed(size_t contender, const std::string& group) const {
    // Each round gives one mean over the programs, so the interval shows noise and not how programs differ.
    std::vector<std::vector<double>> rounds;
    for (const Row* row : rows_in_mean(group)) {
        std::vector<double> speeds = speed_by_round(*row, contender);
        rounds.resize(std::max(rounds.size(), speeds.size()));
        for (size_t round = 0; round < speeds.size(); ++round)
            rounds[round].push_back(speeds[round]);
    }
    std::vector<double> means(rounds.size());
    std::ranges::transform(rounds, means.begin(), [](const auto& speeds) { return geometric_mean(speeds).value; });
    return means.empty() ? std::nullopt : std::optional{geometric_mean(means)};
}

Row measure(const Workload& workload, const std::vector<Contender>& contenders, double time_limit_seconds) {
    Row row{workload, std::vector<Timings>(contenders.size())};
    std::optional<std::string> answer;
    std::vector<size_t> order(contenders.size());
    std::iota(order.begin(), order.end(), 0);
    std::mt19937 generator(std::hash<std::string>{}(workload.name));
    for (int round = 0; round <= workload.rounds && !was_interrupted(); ++round) {
        show_progress(absl::StrFormat("%s: round %d of %d", workload.name, round, workload.rounds));
        // A large process leaves the caches cold for the next, so nobody may always follow the same one.
        if (round > 0)
            std::ranges::shuffle(order, generator);
        for (size_t index : order) {
            Timings& timings = row.timings[index];
            if (!timings.failure.empty())
                continue;
            ScratchFolder scratch;
            Command command =
                concatenate(concatenate(workload.launcher, contenders[index].command), workload.arguments);
            ProcessResult run = run_process({command, scratch.path(), time_limit_seconds});
            if (std::string failure = find_failure(run, answer); !failure.empty()) {
                timings = {{}, 0, failure};
                continue;
            }
            answer = run.out;
            if (round > 0) {
                timings.seconds.push_back(run.seconds);
                timings.peak_kilobytes = std::max(timings.peak_kilobytes, run.peak_kilobytes);
            }
        }
    }
    for (size_t index = 0; index < contenders.size() && !workload.source.empty() && !was_interrupted(); ++index) {
        if (row.timings[index].failure.empty())
            row.timings[index].compile_seconds = time_compiling(contenders[index], workload.source, time_limit_seconds);
    }
    show_progress("");
    return row;
}

}  // namespace pycore::tools
