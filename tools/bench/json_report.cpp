#include <nlohmann/json.hpp>

#include "reports.h"

namespace pycore::tools {
namespace {

using Json = nlohmann::ordered_json;
constexpr int format_version = 1;

Json estimate_json(const std::optional<Estimate>& estimate) {
    return estimate ? Json{{"value", estimate->value}, {"low", estimate->low}, {"high", estimate->high}} : Json{};
}

Json timings_json(const Row& row, size_t contender) {
    const Timings& timings = row.timings[contender];
    if (!timings.failure.empty())
        return {{"failure", timings.failure}};
    return {{"seconds", timings.seconds},
            {"compile_seconds", timings.compile_seconds ? Json(*timings.compile_seconds) : Json{}},
            {"peak_kib", timings.peak_kilobytes},
            {"speed", estimate_json(row.speed(contender))}};
}

}  // namespace

std::string format_json_report(const Results& results) {
    Json report{{"format", "pycore-bench"}, {"version", format_version}};
    for (size_t index = 0; const Contender& contender : results.contenders) {
        Json groups = Json::object();
        for (const std::string& name : results.groups())
            groups[name] = {{"speed", estimate_json(results.mean_speed(index, name))},
                            {"memory", results.mean_memory(index, name)}};
        report["interpreters"].push_back({{"label", contender.label},
                                          {"command", contender.command},
                                          {"build", contender.build},
                                          {"mean_speed", estimate_json(results.mean_speed(index++))},
                                          {"groups", groups}});
    }
    for (const Row& row : results.rows) {
        Json program{{"name", row.workload.name}, {"group", row.workload.group}};
        for (size_t index = 0; index < row.timings.size(); ++index)
            program["results"].push_back(timings_json(row, index));
        report["programs"].push_back(program);
    }
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pycore::tools
