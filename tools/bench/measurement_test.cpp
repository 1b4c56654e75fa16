#include "measurement.h"

#include <gtest/gtest.h>

namespace pycore::tools {

TEST(Measurement, NeverTimesAFailureOrAnotherAnswer) {
    Row row = measure({"sum", {"42"}, 3}, {{"right", {"echo"}}, {"wrong", {"echo", "-"}}, {"broken", {"false"}}}, 30);
    EXPECT_EQ(row.timings[0].seconds.size(), 3U);
    EXPECT_TRUE(row.timings[1].failure.starts_with("a different answer"));
    EXPECT_EQ(row.timings[2].failure, "exit code 1");
    EXPECT_FALSE(row.speed(1));
    EXPECT_FALSE(row.speed(2));
}

TEST(Measurement, MeanLeavesOutStartupAndFailedPrograms) {
    Timings slow{{8, 8}, 0, ""}, medium{{4, 4}, 0, ""}, fast{{1, 1}, 0, ""}, failed{{}, 0, "exit code 1"};
    Results results{{{"baseline", {}}, {"other", {}}},
                    {{{"twice", {}}, {slow, medium}},
                     {{"eight times", {}}, {slow, fast}},
                     {{"failing", {}}, {slow, failed}},
                     {{"start-up", {}, 2, false}, {fast, slow}}}};
    EXPECT_EQ(results.rows_in_mean().size(), 2U);
    EXPECT_DOUBLE_EQ(results.mean_speed(1)->value, 4);
}

}  // namespace pycore::tools
