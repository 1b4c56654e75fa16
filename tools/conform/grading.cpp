#include "grading.h"

#include <absl/strings/str_cat.h>

#include <csignal>

#include "golden.h"

namespace pycore::tools {
namespace {

constexpr int exit_unsupported = 69;

// Python ends itself with SIGINT after an uncaught KeyboardInterrupt; any other signal is a crash.
bool ran_to_its_end(const ProcessResult& run) {
    return run.ending == Ending::exited || (run.ending == Ending::signalled && run.code == SIGINT);
}

Golden observed(const ProcessResult& run) {
    return {run.ending == Ending::signalled ? -run.code : run.code, run.out, run.err};
}

// The line in which the interpreter names what it lacks; empty if it did not give up that way.
std::string unsupported_line(const ProcessResult& run) {
    size_t start = ("\n" + run.err).find("\npycore: unsupported:");
    if (run.ending != Ending::exited || run.code != exit_unsupported || start == std::string::npos)
        return "";
    return run.err.substr(start, run.err.find('\n', start) - start) + "\n";
}

absl::StatusOr<Golden> load_golden(const fs::path& path) {
    absl::StatusOr<std::string> text = read_file(path);
    if (!text.ok())
        return absl::NotFoundError(absl::StrCat(text.status().message(), " (write it with --record)"));
    return parse_golden(*text);
}

Grade failure(const absl::Status& error) { return {Verdict::failed, absl::StrCat(error.message(), "\n")}; }

}  // namespace

Grade grade_program(const Program& program, const GradedInterpreter& interpreter, double time_limit_seconds) {
    fs::path own = program.golden_path(interpreter.expectation);
    absl::StatusOr<Golden> expected = load_golden(is_file(own) ? own : program.golden_path(""));
    if (!expected.ok())
        return failure(expected.status());

    ProcessResult run = interpreter.run(program, time_limit_seconds);
    if (ran_to_its_end(run) && observed(run) == *expected)
        return {Verdict::passed, "", run.seconds};
    if (std::string line = unsupported_line(run); !line.empty())
        return {Verdict::unsupported, line, run.seconds};
    if (ran_to_its_end(run))
        return {Verdict::failed, describe_difference(*expected, observed(run)), run.seconds};
    std::string streams = describe_difference(*expected, {expected->exit_code, run.out, run.err});
    return {Verdict::failed, absl::StrCat(run.describe_ending(), "\n", streams), run.seconds};
}

Grade record_program(const Program& program, const GradedInterpreter& interpreter, double time_limit_seconds) {
    ProcessResult run = interpreter.run(program, time_limit_seconds);
    if (!ran_to_its_end(run))
        return {Verdict::failed, run.describe_ending() + "\n", run.seconds};
    if (std::string line = unsupported_line(run); !line.empty())
        return {Verdict::unsupported, line, run.seconds};
    Golden golden = observed(run);
    if (Golden again = observed(interpreter.run(program, time_limit_seconds)); again != golden)
        return {Verdict::failed, "two runs differ, so nothing was recorded\n" + describe_difference(golden, again)};

    fs::path path = program.golden_path(interpreter.expectation);
    absl::StatusOr<Golden> shared = load_golden(program.golden_path(""));
    if (!interpreter.expectation.empty() && shared.ok() && *shared == golden) {
        std::error_code error;
        fs::remove(path, error);
    } else if (absl::Status written = write_file(path, serialise_golden(golden)); !written.ok()) {
        return failure(written);
    }
    // A mistake in the program would otherwise become the expected behaviour unnoticed.
    std::string note = golden.exit_code == 0 ? "" : absl::StrCat("recorded with ", run.describe_ending(), "\n");
    return {Verdict::passed, note, run.seconds};
}

}  // namespace pycore::tools
