#include "command_line.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <getopt.h>
#include <wordexp.h>

#include "files.h"
#include "pycore/suggestions.h"

namespace pycore::tools {
namespace {

std::string absolute_if_file(const std::string& word) {
    std::error_code error;
    return is_file(word) ? fs::absolute(word, error).lexically_normal().string() : word;
}

// `value` is a name, a path or NAME=PATH.
std::string with_absolute_path(const std::string& value) {
    size_t start = value.find('=') + 1;
    return value.substr(0, start) + absolute_if_file(value.substr(start));
}

Option always_valid(std::string name, std::string value_name, std::string help,
                    std::function<void(const std::string&)> store) {
    return {std::move(name), std::move(value_name), std::move(help), [store](const std::string& value) {
                store(value);
                return true;
            }};
}

absl::Status unknown_option(const std::string& word, const std::vector<Option>& options) {
    std::vector<std::string_view> names;
    for (const Option& each : options)
        names.push_back(each.name);
    std::string suggestion = suggestion_for(word.substr(0, word.find('=')).substr(2), names, "--");
    return absl::InvalidArgumentError("unknown option " + word + (suggestion.empty() ? " (try --help)" : suggestion));
}

}  // namespace

Option switch_option(std::string name, std::string help, bool& target) {
    return always_valid(std::move(name), "", std::move(help), [&target](const std::string&) { target = true; });
}

Option text_option(std::string name, std::string value_name, std::string help, std::string& target) {
    return always_valid(std::move(name), std::move(value_name), std::move(help),
                        [&target](const std::string& value) { target = value; });
}

Option list_option(std::string name, std::string value_name, std::string help, std::vector<std::string>& target) {
    return always_valid(std::move(name), std::move(value_name), std::move(help),
                        [&target](const std::string& value) { target.push_back(value); });
}

Option count_option(std::string name, std::string help, int minimum, int& target) {
    return {std::move(name), "N", std::move(help), [&target, minimum](const std::string& value) {
                return absl::SimpleAtoi(value, &target) && target >= minimum;
            }};
}

Option seconds_option(std::string name, std::string help, double& target) {
    return {std::move(name), "SECONDS", std::move(help),
            [&target](const std::string& value) { return absl::SimpleAtod(value, &target) && target > 0; }};
}

void add_variant_options(std::vector<Option>& options, Command& target) {
    for (std::string name : {"tokenizer", "parser", "opcodes", "passes", "dialect", "jit", "plugin", "module", "set",
                             "variant", "grammar", "compiler", "plugin-folder"})
        options.push_back(always_valid(name, "VALUE", "as for pycore run", [&target, name](const std::string& value) {
            target.insert(target.end(), {"--" + name, with_absolute_path(value)});
        }));
}

absl::StatusOr<std::vector<std::string>> parse_options(const std::vector<Option>& options, Command arguments) {
    constexpr int first_code = 256;  // Above getopt's own return values.
    std::vector<option> table;
    for (const Option& each : options)
        table.push_back({each.name.c_str(), each.value_name.empty() ? no_argument : required_argument, nullptr,
                         first_code + static_cast<int>(table.size())});
    table.push_back({});

    std::replace(arguments.begin(), arguments.end(), std::string{"-h"}, std::string{"--help"});
    arguments.insert(arguments.begin(), "pycore");
    std::vector<char*> words = argument_vector(arguments);
    int count = static_cast<int>(arguments.size());

    optind = 0;
    for (int code; (code = getopt_long(count, words.data(), ":", table.data(), nullptr)) != -1;) {
        if (code == ':')
            return absl::InvalidArgumentError(absl::StrCat(words[optind - 1], " needs a value"));
        if (code < first_code) {
            bool is_short = optopt > 0 && optopt < first_code;
            std::string name = is_short ? std::string{'-', static_cast<char>(optopt)} : words[optind - 1];
            return unknown_option(name, options);
        }
        const Option& chosen = options[code - first_code];
        std::string value = optarg ? optarg : "";
        if (!chosen.accept(value))
            return absl::InvalidArgumentError(
                absl::StrFormat("--%s %s cannot be '%s'", chosen.name, chosen.value_name, value));
    }
    return std::vector<std::string>{words.begin() + optind, words.begin() + count};
}

absl::StatusOr<int> run_tool(const char* help, std::vector<Option> options, const Command& arguments,
                             const std::function<absl::StatusOr<int>(std::vector<std::string>)>& body) {
    bool wants_help = false;
    options.insert(options.begin(), switch_option("help", "show this text", wants_help));
    absl::StatusOr<std::vector<std::string>> rest = parse_options(options, arguments);
    if (!rest.ok())
        return rest.status();
    if (!wants_help)
        return body(*rest);
    absl::PrintF("%s\nOptions:\n", help);
    for (const Option& each : options)
        absl::PrintF("  --%-20s %s\n", absl::StrCat(each.name, " ", each.value_name), each.help);
    return 0;
}

absl::StatusOr<Command> split_command(const std::string& text) {
    wordexp_t words{};
    if (wordexp(text.c_str(), &words, WRDE_NOCMD) != 0)
        return absl::InvalidArgumentError(absl::StrCat("cannot split '", text, "' into words"));
    Command command{words.we_wordv, words.we_wordv + words.we_wordc};
    wordfree(&words);
    if (command.empty())
        return absl::InvalidArgumentError("a command cannot be empty");
    for (std::string& word : command) {
        // A bare first word is for PATH to find.
        if (&word != &command.front() || word.find('/') != std::string::npos)
            word = with_absolute_path(word);
    }
    return command;
}

int report_error(const char* tool, const absl::Status& error) {
    absl::FPrintF(stderr, "pycore %s: %s\n", tool, error.message());
    return exit_usage;
}

}  // namespace pycore::tools
