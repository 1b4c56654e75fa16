#include "report.h"

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace pycore::profiler {
namespace {

using Json = nlohmann::ordered_json;
constexpr int format_version = 1;

double fraction(Ratio ratio) { return static_cast<double>(ratio.part) / static_cast<double>(ratio.whole); }

std::string spaced(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
}

std::string to_text(const Datum& datum) {
    if (const auto* text = std::get_if<std::string>(&datum))
        return *text;
    if (const auto* ratio = std::get_if<Ratio>(&datum)) {
        char percentage[16] = "-";
        if (ratio->whole > 0)
            std::snprintf(percentage, sizeof percentage, "%.1f%%", fraction(*ratio) * 100);
        return percentage;
    }
    std::string digits = std::to_string(std::get<uint64_t>(datum));
    for (size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, ",");
    return digits;
}

Json to_json(const Datum& datum) {
    if (const auto* text = std::get_if<std::string>(&datum))
        return *text;
    if (const auto* ratio = std::get_if<Ratio>(&datum))
        return ratio->whole > 0 ? Json(fraction(*ratio)) : Json{};
    return std::get<uint64_t>(datum);
}

// A column is to the left if it ends with text, and otherwise to the right.
std::string aligned(const std::vector<std::vector<Datum>>& rows) {
    std::vector<size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], to_text(row[column]).size());
    }
    std::string text;
    for (const auto& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            std::string cell = to_text(row[column]);
            std::string padding(widths[column] - cell.size(), ' ');
            text += "  " + (std::holds_alternative<std::string>(rows.back()[column]) ? cell + padding : padding + cell);
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

}  // namespace

std::string as_text(const Report& report) {
    std::vector<std::vector<Datum>> totals;
    for (const auto& [name, datum] : report.totals)
        totals.push_back({spaced(name), datum});
    std::string text = "\ntotals\n" + aligned(totals);
    for (const Table& table : report.tables) {
        if (table.rows.empty())
            continue;
        std::vector<std::vector<Datum>> rows(1);
        for (const std::string& column : table.columns)
            rows.front().emplace_back(spaced(column));
        rows.insert(rows.end(), table.rows.begin(), table.rows.end());
        text += "\n" + spaced(table.name) + "\n" + aligned(rows);
    }
    return text;
}

std::string as_json(const Report& report) {
    Json json{{"format", "pycore-profile"}, {"version", format_version}};
    for (const auto& [name, datum] : report.totals)
        json["totals"][name] = to_json(datum);
    for (const Table& table : report.tables) {
        Json& rows = json[table.name] = Json::array();
        for (const auto& row : table.rows) {
            Json& fields = rows.emplace_back();
            for (size_t column = 0; column < row.size(); ++column)
                fields[table.columns[column]] = to_json(row[column]);
        }
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pycore::profiler
