#include "statistics.h"

#include <gtest/gtest.h>

#include <cmath>

namespace pycore::tools {

TEST(Statistics, IntervalIsStudentsOnLogarithms) {
    // The logarithms have mean 2 and standard deviation 1.
    double samples[] = {std::exp(1), std::exp(2), std::exp(3)};
    Estimate estimate = geometric_mean(samples);
    EXPECT_NEAR(std::log(estimate.value), 2, 1e-9);
    EXPECT_NEAR(std::log(estimate.low), 2 - 2.484, 1e-3);
    EXPECT_NEAR(std::log(estimate.high), 2 + 2.484, 1e-3);
}

TEST(Statistics, OneSampleHasNoSpread) {
    double samples[] = {3};
    EXPECT_DOUBLE_EQ(geometric_mean(samples).high, 3);
}

}  // namespace pycore::tools
