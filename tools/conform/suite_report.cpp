#include "suite_report.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>

#include "../support/report_text.h"

namespace pycore::tools {
namespace {

std::string full_name(const Trial& trial) {
    return trial.variant.empty() ? trial.program.name : trial.program.name + " [" + trial.variant + "]";
}

std::string format_cell(const Tally& cell) {
    if (cell.total() == 0)
        return "-";
    std::string text = absl::StrFormat("%d/%d", cell.passed, cell.total());
    return cell.unsupported == 0 ? text : absl::StrFormat("%s (%d unsupported)", text, cell.unsupported);
}

}  // namespace

void Tally::add(Verdict verdict) {
    ++(verdict == Verdict::passed ? passed : verdict == Verdict::failed ? failed : unsupported);
}

Tally tally(std::span<const Trial> trials) {
    Tally counts;
    for (const Trial& trial : trials)
        counts.add(trial.grade.verdict);
    return counts;
}

std::string format_trial(const Trial& trial) {
    if (trial.grade.detail.empty())
        return "";
    Verdict verdict = trial.grade.verdict;
    const char* heading = verdict == Verdict::passed ? "NOTE" : verdict == Verdict::failed ? "FAIL" : "UNSUPPORTED";
    std::string text = absl::StrFormat(
        "%s %s\n", coloured(verdict == Verdict::failed ? Colour::red : Colour::yellow, heading), full_name(trial));
    for (absl::string_view line : absl::StrSplit(trial.grade.detail, '\n', absl::SkipEmpty{}))
        absl::StrAppendFormat(&text, "    %s\n", line);
    return text;
}

std::string format_matrix(std::span<const Trial> trials) {
    std::vector<std::string> variants;
    std::map<std::string, std::map<std::string, Tally>> features;
    std::map<std::string, Tally> totals;
    for (const Trial& trial : trials) {
        if (!totals.contains(trial.variant))
            variants.push_back(trial.variant);
        features[trial.program.feature()][trial.variant].add(trial.grade.verdict);
        totals[trial.variant].add(trial.grade.verdict);
    }
    std::string legend;
    std::vector<std::vector<std::string>> rows{{"feature"}};
    for (size_t number = 1; number <= variants.size(); ++number) {
        rows[0].push_back(absl::StrFormat("[%d]", number));
        absl::StrAppendFormat(&legend, "[%d] %s\n", number, variants[number - 1]);
    }
    auto add_row = [&](const std::string& name, std::map<std::string, Tally>& cells) {
        rows.push_back({name});
        for (const std::string& variant : variants)
            rows.back().push_back(format_cell(cells[variant]));
    };
    for (auto& [feature, cells] : features)
        add_row(feature, cells);
    add_row("total", totals);
    return legend + "\n" + format_table(rows) + "\n";
}

std::string format_junit(std::span<const Trial> trials) {
    Tally counts = tally(trials);
    std::string xml = absl::StrFormat(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="conformance" tests="%d" failures="%d" skipped="%d">
)",
                                      counts.total(), counts.failed, counts.unsupported);
    for (const Trial& trial : trials) {
        absl::StrAppendFormat(&xml, R"(  <testcase classname="%s" name="%s" time="%.3f">)",
                              escape_xml(trial.program.feature()), escape_xml(full_name(trial)), trial.grade.seconds);
        if (trial.grade.verdict != Verdict::passed) {
            const char* tag = trial.grade.verdict == Verdict::failed ? "failure" : "skipped";
            absl::StrAppendFormat(&xml, "<%s>%s</%s>", tag, escape_xml(trial.grade.detail), tag);
        }
        xml += "</testcase>\n";
    }
    return xml + "</testsuite>\n";
}

}  // namespace pycore::tools
