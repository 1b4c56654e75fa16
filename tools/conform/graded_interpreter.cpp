#include "graded_interpreter.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "../support/command_line.h"

namespace pycore::tools {
namespace {

// The executable behind `command` if that is the wanted CPython. A pyenv shim may choose another in another folder.
std::string cpython_executable(const Command& command, const std::string& version) {
    std::string script = absl::StrFormat(R"(
import platform, sys
if platform.python_implementation() == 'CPython' and sys.version.startswith('%s.'):
    sys.stdout.write(sys.executable))",
                                         version);
    ProcessResult answer = run_process({concatenate(command, {"-c", script})});
    return answer.succeeded() ? answer.out : "";
}

std::vector<fs::path> cpython_candidates(const std::string& version) {
    std::vector<fs::path> candidates{"python" + version};
    const char* pyenv = std::getenv("PYENV_ROOT");
    const char* home = std::getenv("HOME");
    fs::path versions = (pyenv ? fs::path{pyenv} : fs::path{home ? home : "/"} / ".pyenv") / "versions";
    std::error_code error;
    for (fs::directory_iterator entry{versions, error}; !error && entry != fs::end(entry); entry.increment(error)) {
        if (entry->path().filename().string().starts_with(version + "."))
            candidates.push_back(entry->path() / "bin/python");
    }
    return candidates;
}

}  // namespace

ProcessResult GradedInterpreter::run(const Program& program, double time_limit_seconds) const {
    ScratchFolder scratch;
    ProcessResult result =
        run_process({concatenate(command, {program.path}), scratch.path(), time_limit_seconds * program.time_scale});
    std::vector<std::pair<std::string, std::string>> placeholders{
        {program.path.parent_path(), "<program>"}, {scratch.path(), "<scratch>"}, {lib_folder, "<lib>"}};
    absl::StrReplaceAll(placeholders, &result.out);
    absl::StrReplaceAll(placeholders, &result.err);
    return result;
}

absl::StatusOr<GradedInterpreter> prepare_interpreter(Command command, std::string expectation) {
    // `keyword` imports nothing and is never frozen.
    ProcessResult answer = run_process({concatenate(command, {"-c", "import keyword; print(keyword.__file__)"})});
    if (answer.ending == Ending::not_started)
        return absl::NotFoundError(absl::StrFormat("%s: %s", command.front(), answer.describe_ending()));
    // A variant that pycore refuses would fail every program in the same way.
    if (absl::string_view reason = answer.err;
        !answer.succeeded() && absl::ConsumePrefix(&reason, "pycore: ") && !absl::StartsWith(reason, "unsupported:"))
        return absl::InvalidArgumentError(reason.substr(0, reason.find('\n')));
    GradedInterpreter interpreter{std::move(command), std::move(expectation)};
    fs::path keyword = std::string{absl::StripAsciiWhitespace(answer.out)};
    if (answer.succeeded() && keyword.is_absolute())
        interpreter.lib_folder = keyword.parent_path();
    return interpreter;
}

absl::StatusOr<Command> find_cpython(const std::string& version, const std::string& given) {
    if (!given.empty()) {
        absl::StatusOr<Command> command = split_command(given);
        if (!command.ok())
            return command;
        command->front() = cpython_executable(*command, version);
        if (command->front().empty())
            return absl::InvalidArgumentError(absl::StrFormat("'%s' is not a working CPython %s", given, version));
        return command;
    }
    for (const fs::path& candidate : cpython_candidates(version)) {
        if (std::string executable = cpython_executable({candidate}, version); !executable.empty())
            return Command{executable};
    }
    return absl::NotFoundError(absl::StrFormat("no CPython %s on PATH or in pyenv; name one with --python", version));
}

}  // namespace pycore::tools
