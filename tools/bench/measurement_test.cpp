#include "measurement.h"

#include <gtest/gtest.h>

#include "../support/files.h"
#include "ablation.h"
#include "reports.h"

namespace pycore::tools {

TEST(Measurement, NeverTimesAFailureOrAnotherAnswer) {
    Row row = measure({"sum", {"42"}, 3}, {{"right", {"echo"}}, {"wrong", {"echo", "-"}}, {"broken", {"false"}}}, 30);
    EXPECT_EQ(row.timings[0].seconds.size(), 3U);
    EXPECT_TRUE(row.timings[1].failure.starts_with("a different answer"));
    EXPECT_EQ(row.timings[2].failure, "exit code 1");
    EXPECT_FALSE(row.speed(1));
    EXPECT_FALSE(row.speed(2));
}

TEST(Measurement, EachContenderFollowsEveryOther) {
    ScratchFolder scratch;
    std::string log = scratch.path() / "order";
    std::vector<Contender> contenders;
    for (const char* name : {"a", "b", "c", "d"})
        contenders.push_back({name, {"sh", "-c", R"(printf "$0" >> "$1")", name, log}});
    measure({"turns", {}, 30}, contenders, 30);
    std::string order = read_file(log).value();
    EXPECT_TRUE(order.starts_with("abcd"));
    for (const char* pair : {"ab", "ac", "ad", "ba", "bc", "bd", "ca", "cb", "cd", "da", "db", "dc"})
        EXPECT_NE(order.find(pair), std::string::npos) << pair;
}

TEST(Measurement, MeanLeavesOutStartupAndFailedPrograms) {
    Timings slow{{8, 8}, 0, ""}, medium{{4, 4}, 0, ""}, fast{{1, 1}, 0, ""}, failed{{}, 0, "exit code 1"};
    Results results{{{"baseline", {}}, {"other", {}}},
                    {{{"twice", {}}, {slow, medium}},
                     {{"eight times", {}}, {slow, fast}},
                     {{"failing", {}}, {slow, failed}},
                     {{"start-up", {}, 2, ""}, {fast, slow}}}};
    EXPECT_EQ(results.rows_in_mean().size(), 2U);
    EXPECT_DOUBLE_EQ(results.mean_speed(1)->value, 4);
}

TEST(Measurement, EachGroupHasItsOwnMean) {
    Timings slow{{8, 8}, 400, ""}, medium{{4, 4}, 200, ""}, fast{{1, 1}, 100, ""};
    Results results{{{"baseline", {}}, {"other", {}}},
                    {{{"loop", {}, 2, "language"}, {slow, fast}}, {{"parse", {}, 2, "library"}, {slow, medium}}}};
    EXPECT_EQ(results.groups(), (std::vector<std::string>{"language", "library"}));
    EXPECT_DOUBLE_EQ(results.mean_speed(1, "library")->value, 2);
    EXPECT_DOUBLE_EQ(results.mean_memory(1, "language"), 0.25);
}

TEST(Measurement, TimesCompilingApart) {
    Contender prints_a_time{"timer", {"sh", "-c", "echo 0.25"}};
    EXPECT_EQ(measure({"program", {}, 2, "programs", "program.py"}, {prints_a_time}, 30).timings[0].compile_seconds,
              0.25);
    EXPECT_FALSE(measure({"start-up", {}, 2}, {prints_a_time}, 30).timings[0].compile_seconds);
}

TEST(Ablation, TurnsOffEachOptimisationThenAll) {
    auto contenders =
        ablations_of({"base", {"run"}}, "a.b\t--set\ta.b=off\npass p\t--passes\tq\npass q\t--passes\tp\n");
    ASSERT_EQ(contenders.size(), 5U);
    EXPECT_EQ(contenders[1].label, "without a.b");
    EXPECT_EQ(contenders[2].command, (Command{"run", "--passes", "q"}));
    EXPECT_EQ(contenders[4].command, (Command{"run", "--passes", "none", "--set", "a.b=off"}));
    EXPECT_EQ(ablations_of({"base", {"run"}}, "").size(), 1U);
}

TEST(Summary, NamesTheProgramThatChangedMost) {
    Timings slow{{8, 8}, 0, ""}, medium{{4, 4}, 0, ""}, fast{{1, 1}, 0, ""};
    Results results{{{"baseline", {}}, {"other", {}}},
                    {{{"gains", {}}, {slow, medium}}, {{"loses", {}}, {fast, slow}}}};
    std::string summary = format_summary(results);
    EXPECT_NE(summary.find("0.50x (0.50-0.50)"), std::string::npos) << summary;
    EXPECT_NE(summary.find("loses 0.1"), std::string::npos) << summary;
}

}  // namespace pycore::tools
