#include "command_line.h"

#include <gtest/gtest.h>

namespace pycore::tools {

TEST(CommandLine, CollectsVariantOptionsAmongPaths) {
    Command variant;
    std::vector<Option> options;
    add_variant_options(options, variant);
    auto paths = parse_options(options, {"first", "--passes", "none", "second", "--set=register.caches=off"});
    ASSERT_TRUE(paths.ok());
    EXPECT_EQ(*paths, (Command{"first", "second"}));
    EXPECT_EQ(variant, (Command{"--passes", "none", "--set", "register.caches=off"}));
}

TEST(CommandLine, NamesWhatItRefuses) {
    int jobs = 1;
    std::vector<Option> options{count_option("jobs", "", 1, jobs)};
    EXPECT_EQ(parse_options(options, {"--jobs", "0"}).status().message(), "--jobs N cannot be '0'");
    EXPECT_EQ(parse_options(options, {"--jobs"}).status().message(), "--jobs needs a value");
    EXPECT_EQ(parse_options(options, {"--what"}).status().message(), "unknown option --what (try --help)");
}

TEST(CommandLine, SplitsQuotedWords) {
    EXPECT_EQ(*split_command("python -X 'two words'"), (Command{"python", "-X", "two words"}));
    EXPECT_FALSE(split_command("'unclosed").ok());
    EXPECT_FALSE(split_command("").ok());
}

}  // namespace pycore::tools
