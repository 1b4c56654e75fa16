#include "statistics.h"

#include <cmath>

namespace pycore::tools {
namespace {

// The 97.5th percentile of Student's t. Past the table, the approximation is within 0.2%.
double student_t(size_t freedom) {
    constexpr double exact[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    return freedom <= std::size(exact) ? exact[freedom - 1] : 1.96 + 2.4 / (static_cast<double>(freedom) - 1);
}

}  // namespace

Estimate geometric_mean(std::span<const double> samples) {
    auto count = static_cast<double>(samples.size());
    double mean = 0;
    for (double sample : samples)
        mean += std::log(sample) / count;
    double squares = 0;
    for (double sample : samples)
        squares += std::pow(std::log(sample) - mean, 2);
    double margin = count < 2 ? 0 : student_t(samples.size() - 1) * std::sqrt(squares / (count - 1) / count);
    return {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin)};
}

}  // namespace pycore::tools
