#include "golden.h"

#include <gtest/gtest.h>

namespace pycore::tools {

TEST(Golden, KeepsAnyBytes) {
    Golden golden{-2, std::string{"a\0\xff\nstderr 0\n", 13}, "no final newline"};
    EXPECT_EQ(*parse_golden(serialise_golden(golden)), golden);
}

TEST(Golden, RefusesEveryTruncation) {
    std::string text = serialise_golden({1, "out\n", "err\n"});
    for (size_t size = 0; size < text.size(); ++size)
        EXPECT_FALSE(parse_golden(text.substr(0, size)).ok()) << size;
}

TEST(Golden, NamesAnUnknownFormat) {
    EXPECT_EQ(parse_golden("pycore-golden 9\n").status().message(), "golden format 9, but this pycore reads format 1");
}

TEST(Golden, ShowsOnlyWhatDiffers) {
    EXPECT_EQ(describe_difference({0, "a\nb\n", "same"}, {1, "a\nc\n", "same"}),
              "exit code 1, expected 0\n--- expected stdout\n+++ actual stdout\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
}

}  // namespace pycore::tools
