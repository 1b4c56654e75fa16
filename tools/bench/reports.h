#pragma once

#include "measurement.h"

namespace pycore::tools {

std::string format_text_report(const Results& results);
// One line for each contender, for when there are too many to have columns of their own.
std::string format_summary(const Results& results);
std::string format_json_report(const Results& results);
// An SVG bar chart of speeds relative to the baseline, with their intervals.
std::string format_chart(const Results& results);
std::string format_summary_chart(const Results& results);

}  // namespace pycore::tools
