#include "grading.h"

#include <gtest/gtest.h>

#include "golden.h"

namespace pycore::tools {

// The shell plays the interpreter, so these tests need no Python.
class Grading : public testing::Test {
protected:
    Program program(std::string_view source) {
        EXPECT_TRUE(write_file(folder.path() / "case.py", source).ok());
        return *load_program(folder.path() / "case.py");
    }
    Verdict record(std::string_view source) { return record_program(program(source), shell, 30).verdict; }
    Verdict grade(std::string_view source) { return grade_program(program(source), shell, 30).verdict; }

    ScratchFolder folder;
    GradedInterpreter shell{{"sh"}};
};

TEST_F(Grading, ComparesBothStreamsAndTheExitCode) {
    ASSERT_EQ(record("echo a; echo b >&2; exit 1"), Verdict::passed);
    EXPECT_EQ(grade("echo a; echo b >&2; exit 1"), Verdict::passed);
    EXPECT_EQ(grade("echo x; echo b >&2; exit 1"), Verdict::failed);
    EXPECT_EQ(grade("echo a; echo x >&2; exit 1"), Verdict::failed);
    EXPECT_EQ(grade("echo a; echo b >&2; exit 0"), Verdict::failed);
}

TEST_F(Grading, FailsWithoutAGolden) { EXPECT_EQ(grade("true"), Verdict::failed); }

TEST_F(Grading, RecordsNoMachinePaths) {
    ASSERT_EQ(record("echo $0; pwd"), Verdict::passed);
    EXPECT_EQ(parse_golden(*read_file(folder.path() / "case.golden"))->out, "<program>/case.py\n<scratch>\n");
}

TEST_F(Grading, RefusesToRecordUnrepeatableOutput) { EXPECT_EQ(record("echo $$"), Verdict::failed); }

TEST_F(Grading, UnsupportedNeedsBothTheLineAndTheCode) {
    ASSERT_EQ(record("true"), Verdict::passed);
    EXPECT_EQ(grade("echo 'pycore: unsupported: match' >&2; exit 69"), Verdict::unsupported);
    EXPECT_EQ(grade("echo 'pycore: unsupported: match' >&2; exit 1"), Verdict::failed);
    EXPECT_EQ(grade("exit 69"), Verdict::failed);
}

TEST_F(Grading, AVariantsOwnGoldenAppliesToItAlone) {
    ASSERT_EQ(record("echo shared"), Verdict::passed);
    shell.expectation = "odd";
    EXPECT_EQ(grade("echo shared"), Verdict::passed);
    ASSERT_EQ(record("echo own"), Verdict::passed);
    EXPECT_EQ(grade("echo own"), Verdict::passed);
    shell.expectation = "";
    EXPECT_EQ(grade("echo own"), Verdict::failed);
}

TEST_F(Grading, StopsAtARefusedVariantButNotAtAPartialOne) {
    auto prepare = [](const char* script) { return prepare_interpreter({"sh", "-c", script}, "").status(); };
    EXPECT_EQ(prepare("echo 'pycore: no such plugin' >&2; exit 1").message(), "no such plugin");
    EXPECT_TRUE(prepare("echo 'pycore: unsupported: import' >&2; exit 69").ok());
}

TEST_F(Grading, HeaderCommentsOverrideTheFolder) {
    ASSERT_TRUE(write_file(folder.path() / "suite.conf", "level: 1\n").ok());
    EXPECT_EQ(program("true\n# level: 0").level, 1);
    EXPECT_EQ(program("# About this.\n# level: 0\ntrue").level, 0);
}

}  // namespace pycore::tools
