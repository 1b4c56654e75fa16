#include <absl/strings/str_format.h>

#include <algorithm>

#include "../support/report_text.h"
#include "reports.h"

namespace pycore::tools {
namespace {

constexpr int label_width = 240;
constexpr int plot_width = 520;
constexpr int right_margin = 70;
constexpr int line_height = 16;
constexpr const char* colours[] = {"#999999", "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"};

struct BarGroup {
    std::string name;
    std::vector<std::optional<Estimate>> speeds = {};
};

std::vector<BarGroup> group_bars(const Results& results) {
    std::vector<BarGroup> groups;
    auto add_group = [&](const std::string& name, auto speed_of) {
        groups.push_back({name});
        for (size_t index = 0; index < results.contenders.size(); ++index)
            groups.back().speeds.push_back(speed_of(index));
    };
    for (const Row& row : results.rows)
        add_group(row.workload.name, [&](size_t index) { return row.speed(index); });
    for (const std::string& name : results.groups())
        add_group("geometric mean, " + name, [&](size_t index) { return results.mean_speed(index, name); });
    return groups;
}

std::string text(double left, int top, const std::string& words, const char* anchor = "start") {
    return absl::StrFormat("<text x='%.1f' y='%d' text-anchor='%s'>%s</text>\n", left, top + 11, anchor,
                           escape_xml(words));
}

std::string bar(int top, double width, size_t contender) {
    return absl::StrFormat("<rect x='%d' y='%d' width='%.1f' height='14' fill='%s'/>\n", label_width, top, width,
                           colours[contender % std::size(colours)]);
}

std::string speed_bar(int top, const std::optional<Estimate>& speed, double scale, size_t contender) {
    if (!speed)
        return text(label_width + 4, top, "not timed");
    double right = label_width + std::min<double>(speed->high * scale, plot_width);
    return bar(top, speed->value * scale, contender) +
           absl::StrFormat("<path d='M%.1f %dH%.1f' stroke='black'/>\n", label_width + speed->low * scale, top + 7,
                           right) +
           text(right + 4, top, absl::StrFormat("%.2fx", speed->value));
}

// With no `legend`, each group has one bar.
std::string draw(const std::vector<BarGroup>& groups, std::span<const Contender> legend) {
    double longest = 1;
    for (const BarGroup& group : groups)
        for (const auto& speed : group.speeds)
            longest = std::max(longest, speed ? speed->value * 1.1 : 0);

    int top = line_height / 2;
    std::string body = text(label_width, top, "Speed relative to the first; longer is faster. Lines: 95% intervals.");
    for (size_t index = 0; index < legend.size(); ++index) {
        top += line_height;
        body += bar(top, 14, index) + text(label_width + 20, top, legend[index].label);
    }
    top += 2 * line_height;
    for (const BarGroup& group : groups) {
        body += text(label_width - 8, top, group.name, "end");
        for (size_t index = 0; index < group.speeds.size(); ++index, top += line_height)
            body += speed_bar(top, group.speeds[index], plot_width / longest,
                              legend.empty() ? &group != &groups.front() : index);
        top += line_height / 2;
    }
    return absl::StrFormat("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
                           "font-size='12'>\n<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
                           label_width + plot_width + right_margin, top, body);
}

}  // namespace

std::string format_chart(const Results& results) { return draw(group_bars(results), results.contenders); }

std::string format_summary_chart(const Results& results) {
    std::vector<BarGroup> groups;
    for (size_t index = 0; index < results.contenders.size(); ++index)
        groups.push_back({results.contenders[index].label, {results.mean_speed(index)}});
    return draw(groups, {});
}

}  // namespace pycore::tools
