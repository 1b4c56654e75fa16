// What a command line asks for.
#pragma once

#include <span>

#include "pycore/configuration.h"

namespace pycore::command {

using Words = std::span<const std::string>;

struct Program {
    enum class Form : uint8_t { Input, File, Command, Module };

    Form form = Form::Input;
    std::string text;  // The path, the code or the module's name.
    bool skips_first_line = false;
};

// An option that a subcommand adds to those of `pycore run`.
struct OwnOption {
    std::string_view name;  // Without its dashes.
    bool takes_value = false;
};

struct Invocation {
    Configuration configuration;
    Program program;
    std::vector<std::string> arguments;  // A subcommand's own.
    std::span<const OwnOption> own_options;
    std::map<std::string, std::string> own_choices;  // Those that were given. A switch has an empty value.
    bool wants_random_hashes = false;                // -R, which overrides PYTHONHASHSEED.
    bool wants_help = false;
    int wants_version = 0;
};

// The words of `pycore run`: variant options and python's own, then the program and its arguments.
Problem read_run_options(Words words, Invocation& invocation);
// The words of another subcommand: its own options and the variant's, anywhere among its arguments.
Problem read_subcommand_options(Words words, Invocation& invocation);

}  // namespace pycore::command
