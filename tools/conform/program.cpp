#include "program.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace pycore::tools {
namespace {

constexpr const char* settings_file = "suite.conf";

// Lines with other keys are prose, and are accepted.
bool apply_setting(absl::string_view line, Program& program) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::ConsumePrefix(&line, "level:"))
        return absl::SimpleAtoi(line, &program.level) && program.level >= 0;
    if (absl::ConsumePrefix(&line, "time-scale:"))
        return absl::SimpleAtod(line, &program.time_scale) && program.time_scale > 0;
    if (absl::ConsumePrefix(&line, "dialect:"))
        program.dialect = std::string{absl::StripAsciiWhitespace(line)};
    else if (absl::ConsumePrefix(&line, "variant:"))
        program.variant = std::string{absl::StripAsciiWhitespace(line)};
    else if (absl::ConsumePrefix(&line, "oracle:"))
        program.oracle = std::string{absl::StripAsciiWhitespace(line)};
    return true;
}

// Reads the opening lines that start with `prefix`.
absl::Status apply_settings(const fs::path& file, absl::string_view prefix, Program& program) {
    absl::StatusOr<std::string> text = read_file(file);
    if (!text.ok())
        return text.status();
    for (absl::string_view line : absl::StrSplit(*text, '\n')) {
        if (!absl::ConsumePrefix(&line, prefix))
            break;
        if (!apply_setting(line, program))
            return absl::InvalidArgumentError(absl::StrFormat("%s: bad setting '%s'", file.string(), line));
    }
    return absl::OkStatus();
}

}  // namespace

std::string Program::feature() const {
    size_t slash = name.find('/');
    return slash == std::string::npos ? "." : name.substr(0, slash);
}

fs::path Program::golden_path(const std::string& expectation) const {
    return fs::path{path}.replace_extension(expectation.empty() ? "golden" : expectation + ".golden");
}

absl::StatusOr<Program> load_program(const fs::path& path) {
    Program program;
    program.path = path;
    absl::Status status;
    fs::path folder, suite;  // The suite is the outermost folder with settings.
    for (const fs::path& part : path.parent_path()) {
        folder /= part;
        if (!is_file(folder / settings_file))
            continue;
        if (suite.empty())
            suite = folder;
        status.Update(apply_settings(folder / settings_file, "", program));
    }
    status.Update(apply_settings(path, "#", program));
    if (!status.ok())
        return status;
    program.name = path.lexically_relative(suite.empty() ? folder.parent_path() : suite);
    return program;
}

}  // namespace pycore::tools
