// Times and their ratios vary by factors, so the statistics are taken on logarithms.
#pragma once

#include <span>

namespace pycore::tools {

// A geometric mean and its 95% confidence interval.
struct Estimate {
    double value;
    double low;
    double high;
};

// Takes one or more positive samples. With only one, the interval is the value itself.
Estimate geometric_mean(std::span<const double> samples);

}  // namespace pycore::tools
