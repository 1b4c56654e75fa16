#include "process.h"

#include <gtest/gtest.h>

#include <csignal>

namespace pycore::tools {

TEST(Process, KeepsStreamsAndExitCodeApart) {
    ProcessResult result = run_process({{"sh", "-c", "pwd; echo trouble >&2; exit 3"}, "/"});
    EXPECT_EQ(result.ending, Ending::exited);
    EXPECT_EQ(result.code, 3);
    EXPECT_EQ(result.out, "/\n");
    EXPECT_EQ(result.err, "trouble\n");
}

TEST(Process, ReadsMoreThanAPipeHolds) {
    EXPECT_EQ(run_process({{"head", "-c", "1000000", "/dev/zero"}}).out.size(), 1000000U);
}

TEST(Process, StopsAtTheTimeLimit) { EXPECT_EQ(run_process({{"sleep", "30"}, "", 0.1}).ending, Ending::timed_out); }

TEST(Process, StopsEndlessOutput) { EXPECT_EQ(run_process({{"yes"}}).ending, Ending::too_much_output); }

TEST(Process, DoesNotWaitForGrandchildren) {
    EXPECT_TRUE(run_process({{"sh", "-c", "sleep 30 & exit 0"}, "", 10}).succeeded());
}

TEST(Process, ReportsSignals) {
    ProcessResult result = run_process({{"sh", "-c", "kill -TERM $$"}});
    EXPECT_EQ(result.ending, Ending::signalled);
    EXPECT_EQ(result.code, SIGTERM);
}

TEST(Process, ReportsAMissingProgram) {
    EXPECT_EQ(run_process({{"/no/such/program"}}).describe_ending(), "could not start: No such file or directory");
}

}  // namespace pycore::tools
