#include "golden.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "../support/files.h"
#include "../support/process.h"

namespace pycore::tools {
namespace {

constexpr int format_version = 1;
constexpr size_t diff_line_limit = 40;

template <typename Number>
bool take_number(absl::string_view& text, absl::string_view label, Number& number) {
    if (!absl::ConsumePrefix(&text, label))
        return false;
    size_t end = text.find('\n');
    if (end == text.npos || !absl::SimpleAtoi(text.substr(0, end), &number))
        return false;
    text.remove_prefix(end + 1);
    return true;
}

bool take_stream(absl::string_view& text, absl::string_view label, std::string& stream) {
    size_t size = 0;
    if (!take_number(text, label, size) || size > text.size())
        return false;
    stream = std::string{text.substr(0, size)};
    text.remove_prefix(size);
    return absl::ConsumePrefix(&text, "\n");
}

std::string diff_stream(const std::string& name, const std::string& expected, const std::string& actual) {
    if (expected == actual)
        return "";
    ScratchFolder folder;
    ProcessResult diff;
    if (write_file(folder.path() / "old", expected).ok() && write_file(folder.path() / "new", actual).ok())
        diff = run_process(
            {{"diff", "-a", "-U2", "-L", "expected " + name, "-L", "actual " + name, "old", "new"}, folder.path()});
    if (diff.out.empty())
        return absl::StrFormat("%s differs (diff: %s)\n", name, diff.describe_ending());

    std::vector<absl::string_view> lines = absl::StrSplit(diff.out, '\n', absl::SkipEmpty{});
    std::string text;
    for (size_t line = 0; line < std::min(lines.size(), diff_line_limit); ++line)
        absl::StrAppendFormat(&text, "%.400s\n", lines[line]);
    if (lines.size() > diff_line_limit)
        absl::StrAppendFormat(&text, "... and %d more lines\n", lines.size() - diff_line_limit);
    return text;
}

}  // namespace

std::string serialise_golden(const Golden& golden) {
    return absl::StrFormat("pycore-golden %d\nexit %d\nstdout %d\n%s\nstderr %d\n%s\n", format_version,
                           golden.exit_code, golden.out.size(), golden.out, golden.err.size(), golden.err);
}

absl::StatusOr<Golden> parse_golden(absl::string_view text) {
    int version = 0;
    if (!take_number(text, "pycore-golden ", version))
        return absl::InvalidArgumentError("not a golden file");
    if (version != format_version)
        return absl::InvalidArgumentError(
            absl::StrFormat("golden format %d, but this pycore reads format %d", version, format_version));
    Golden golden;
    if (!take_number(text, "exit ", golden.exit_code) || !take_stream(text, "stdout ", golden.out) ||
        !take_stream(text, "stderr ", golden.err) || !text.empty())
        return absl::InvalidArgumentError("damaged golden file; record it again");
    return golden;
}

std::string describe_difference(const Golden& expected, const Golden& actual) {
    std::string text;
    if (expected.exit_code != actual.exit_code)
        text = absl::StrFormat("exit code %d, expected %d\n", actual.exit_code, expected.exit_code);
    return text + diff_stream("stdout", expected.out, actual.out) + diff_stream("stderr", expected.err, actual.err);
}

}  // namespace pycore::tools
