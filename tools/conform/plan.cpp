#include "plan.h"

#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include "../support/command_line.h"
#include "../support/files.h"
#include "../support/installation.h"

namespace pycore::tools {
namespace {

constexpr const char* default_dialect = "3.13";
constexpr int level_with_lib = 2;

std::string choose_expectation(const ConformSettings& settings, const Command& command) {
    auto option = std::ranges::find(command, "--variant");
    if (!settings.expectation.empty() || command.end() - option < 2)
        return settings.expectation;
    return fs::path{option[1]}.stem();
}

}  // namespace

std::string dialect_in(const Command& options) {
    std::string dialect = default_dialect;
    for (size_t at = 0; at < options.size(); ++at) {
        if (absl::string_view word = options[at]; absl::ConsumePrefix(&word, "--dialect="))
            dialect = std::string{word};
        else if (word == "--dialect" && at + 1 < options.size())
            dialect = options[at + 1];
    }
    return dialect;
}

bool is_covered(const ConformSettings& settings, const std::string& column, const Program& program) {
    bool chooses_python = !settings.variant.empty() || !settings.interpreter.empty();
    if (!settings.matrix && (settings.names_programs || !chooses_python))
        return true;
    Command options = concatenate(settings.variant, split_command(column).value_or(Command{}));
    return dialect_in(options) == (program.dialect.empty() ? default_dialect : program.dialect);
}

absl::StatusOr<Command> choose_command(const ConformSettings& settings, const std::string& column,
                                       const Program& program) {
    if (settings.uses_cpython()) {
        const std::string& version = program.oracle.empty() ? program.dialect : program.oracle;
        return find_cpython(version.empty() ? default_dialect : version, settings.python);
    }
    if (!settings.interpreter.empty())
        return split_command(settings.interpreter);
    const std::string& words = program.variant.empty() ? column : program.variant;
    absl::StatusOr<Command> options = words.empty() ? Command{} : split_command(words);
    if (!options.ok())
        return options;
    if (!program.dialect.empty())
        options = concatenate({"--dialect", program.dialect}, *options);
    return pycore_run_command(program.variant.empty() ? concatenate(settings.variant, *options) : *options);
}

absl::StatusOr<std::vector<Program>> select_programs(const ConformSettings& settings,
                                                     const std::vector<std::string>& paths) {
    absl::StatusOr<std::vector<fs::path>> files = find_programs(paths);
    if (!files.ok())
        return files.status();
    std::vector<Program> programs;
    int position = 0;
    for (const fs::path& file : *files) {
        absl::StatusOr<Program> program = load_program(file);
        if (!program.ok())
            return program.status();
        if (!program->variant.empty() && (settings.matrix || !settings.interpreter.empty()))
            continue;
        if (program->level <= settings.level && position++ % settings.shard_count == settings.shard - 1)
            programs.push_back(*std::move(program));
    }
    return programs;
}

absl::StatusOr<std::vector<Trial>> plan_trials(const ConformSettings& settings, const std::vector<Program>& programs,
                                               Interpreters& interpreters) {
    std::vector<Trial> trials;
    int lacking_lib = 0;
    for (const std::string& column : settings.columns) {
        for (const Program& program : programs) {
            if (!is_covered(settings, column, program))
                continue;
            auto [entry, is_new] = interpreters.try_emplace({column, program.dialect, program.variant, program.oracle});
            if (is_new) {
                absl::StatusOr<Command> command = choose_command(settings, column, program);
                if (!command.ok())
                    return command.status();
                auto interpreter = prepare_interpreter(*command, choose_expectation(settings, *command));
                if (!interpreter.ok())
                    return interpreter.status();
                entry->second = *std::move(interpreter);
            }
            if (!program.dialect.empty() && program.level >= level_with_lib && entry->second.lib_folder.empty())
                ++lacking_lib;
            else
                trials.push_back({program, column, &entry->second});
        }
    }
    if (lacking_lib > 0)
        absl::PrintF("%d left out, since the build has no Lib for their dialect\n", lacking_lib);
    return trials;
}

}  // namespace pycore::tools
