#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>

#include "../support/report_text.h"
#include "reports.h"

namespace pycore::tools {
namespace {

std::string format_time(const Timings& timings) {
    if (timings.seconds.empty())
        return "failed";
    Estimate time = geometric_mean(timings.seconds);
    return absl::StrFormat("%.1f ms +-%2.0f%%", time.value * 1000, (time.high / time.value - 1) * 100);
}

std::string format_memory(const Timings& timings) {
    return timings.seconds.empty() ? "-" : absl::StrFormat("%.1f", static_cast<double>(timings.peak_kilobytes) / 1024);
}

std::string format_compile_time(const Timings& timings) {
    return timings.compile_seconds ? absl::StrFormat("%.2f ms", *timings.compile_seconds * 1000) : "-";
}

std::string format_speed(const std::optional<Estimate>& speed) {
    return speed ? absl::StrFormat("%.2fx (%.2f-%.2f)", speed->value, speed->low, speed->high) : "-";
}

std::string format_failures(const Results& results) {
    std::string text;
    for (const Row& row : results.rows) {
        for (size_t index = 0; index < row.timings.size(); ++index) {
            if (const std::string& failure = row.timings[index].failure; !failure.empty())
                absl::StrAppendFormat(&text, "FAIL %s on [%d] %s: %s\n", row.workload.name, index + 1,
                                      results.contenders[index].label, failure);
        }
    }
    return text;
}

// The program on which a contender differs most from the baseline.
std::string format_extreme(const Results& results, size_t contender) {
    std::vector<const Row*> rows = results.rows_in_mean();
    if (rows.empty() || contender == 0)
        return "";
    const Row& row =
        *std::ranges::max(rows, {}, [&](const Row* each) { return std::abs(std::log(each->speed(contender)->value)); });
    return absl::StrFormat("%s %.2fx", row.workload.name, row.speed(contender)->value);
}

}  // namespace

std::string format_summary(const Results& results) {
    std::vector<std::vector<std::string>> table{{"", "speed", "most changed"}};
    for (size_t index = 0; index < results.contenders.size(); ++index)
        table.push_back(
            {results.contenders[index].label, format_speed(results.mean_speed(index)), format_extreme(results, index)});
    return absl::StrFormat(
        "%s\nSpeeds are relative to the first, as geometric means of %d programs with 95%% confidence intervals.\n%s",
        format_table(table), results.rows_in_mean().size(), format_failures(results));
}

std::string format_text_report(const Results& results) {
    std::string legend;
    std::vector<std::vector<std::string>> table{{"program"}};
    for (const Row& row : results.rows)
        table.push_back({row.workload.name});
    std::vector<std::string> groups = results.contenders.size() > 1 ? results.groups() : std::vector<std::string>{};
    for (const std::string& group : groups)
        table.push_back({absl::StrFormat("geometric mean of %d %s", results.rows_in_mean(group).size(), group)});

    for (size_t index = 0; index < results.contenders.size(); ++index) {
        const Contender& contender = results.contenders[index];
        std::string tag = absl::StrFormat("[%d]", index + 1);
        absl::StrAppendFormat(&legend, "%s %s: %s\n", tag, contender.label, contender.build);
        auto add_cells = [&](std::vector<std::string>& line, std::vector<std::string> cells) {
            if (index == 0)
                cells.pop_back();  // The baseline has no speed column.
            line.insert(line.end(), cells.begin(), cells.end());
        };
        add_cells(table[0], {tag + " time", "compiling", "MiB", "speed over [1]"});
        size_t line = 1;
        for (const Row& row : results.rows) {
            const Timings& timings = row.timings[index];
            add_cells(table[line++], {format_time(timings), format_compile_time(timings), format_memory(timings),
                                      format_speed(row.speed(index))});
        }
        for (const std::string& group : groups) {
            std::string memory = index == 0 ? "" : absl::StrFormat("%.2fx", results.mean_memory(index, group));
            add_cells(table[line++], {"", "", memory, format_speed(results.mean_speed(index, group))});
        }
    }
    return legend + "\n" + format_table(table) +
           "\nRanges are 95% confidence intervals. Time includes compiling. MiB is peak memory.\n" +
           format_failures(results);
}

}  // namespace pycore::tools
