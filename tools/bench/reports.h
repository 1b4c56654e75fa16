#pragma once

#include "measurement.h"

namespace pycore::tools {

std::string format_text_report(const Results& results);
std::string format_json_report(const Results& results);
// An SVG bar chart of speeds relative to the baseline, with their intervals.
std::string format_chart(const Results& results);

}  // namespace pycore::tools
