// A profile as plain data, and its two printed forms.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace pycore::profiler {

struct Ratio {
    uint64_t part;
    uint64_t whole;
};
using Datum = std::variant<std::string, uint64_t, Ratio>;

// Names are as JSON has them. The text form shows their underscores as spaces.
struct Table {
    std::string name;
    std::vector<std::string> columns;
    std::vector<std::vector<Datum>> rows = {};
};

struct Report {
    std::vector<std::pair<std::string, Datum>> totals;
    std::vector<Table> tables;
};

std::string as_text(const Report& report);
std::string as_json(const Report& report);

}  // namespace pycore::profiler
