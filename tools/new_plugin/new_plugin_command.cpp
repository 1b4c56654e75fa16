// Writes a Meson project from the files in templates/, whose @NAME@ and kin stand for the user's choices.
#include "new_plugin_command.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>

#include "../support/command_line.h"
#include "../support/files.h"
#include "../support/installation.h"
#include "pycore/suggestions.h"

namespace pycore::tools {
namespace {

struct PluginKind {
    std::string_view name;
    const char* options;  // Those that make it active, as items of a Meson list.
    const char* summary;
};

constexpr PluginKind kinds[] = {
    {"module", "'--plugin', plugin", "an importable module"},
    {"pass", "'--plugin', plugin", "a rewrite of the syntax tree or of the IR"},
    {"overlay", "'--plugin', plugin", "added or replaced opcodes, for any opcode set"},
    {"syntax", "'--parser', 'pgen', '--plugin', plugin", "new operators or statements"},
    {"opcodes", "'--opcodes', plugin", "a whole opcode set, starting as a copy of `stack`"},
    {"compiler", "'--compiler', plugin", "a compiler from the syntax tree to the IR"},
    {"parser", "'--parser', plugin", "a parser"},
    {"tokenizer", "'--tokenizer', plugin", "a tokenizer"},
};

using Sources = std::map<std::string, fs::path>;  // By their names in the project.

void print_usage(FILE* stream) {
    absl::FPrintF(stream,
                  "usage: pycore new-plugin KIND NAME\n\nWrites a Meson project with a test into the folder NAME.\n\n");
    for (const PluginKind& kind : kinds)
        absl::FPrintF(stream, "  %-10s %s\n", kind.name, kind.summary);
    absl::FPrintF(stream, "\n  pycore new-plugin module greeter\n");
}

bool is_valid_name(const PluginKind& kind, std::string_view name) {
    return !name.empty() && !absl::ascii_isdigit(name[0]) && name[0] != '-' &&
           std::all_of(name.begin(), name.end(), [&](char letter) {
               return absl::ascii_isalnum(letter) || letter == '_' || (letter == '-' && kind.name != "module");
           });
}

void add_files(Sources& sources, const fs::path& folder, const std::string& place = "") {
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}; !error && entry != fs::end(entry); entry.increment(error)) {
        // Unit tests need the checkout's fixtures.
        if (fs::path file = entry->path();
            is_file(file) && file.filename() != "meson.build" && !file.string().ends_with("_test.cpp"))
            sources[place + (file.extension() == ".in" ? file.stem() : file.filename()).string()] = file;
    }
}

absl::Status write_project(const PluginKind& kind, const std::string& name) {
    Sources sources{{"meson.build", template_folder() / "meson.build.in"}};
    add_files(sources, template_folder() / kind.name);
    if (kind.name == "opcodes") {
        add_files(sources, opcode_sources_folder() / "stack", "set/");
        add_files(sources, opcode_sources_folder() / "shared", "shared/");
        add_files(sources, opcode_sources_folder() / "handlers", "handlers/");
    }
    std::vector<std::string> compiled;
    for (const auto& [file, origin] : sources) {
        if (file.ends_with(".cpp"))
            compiled.push_back("'" + file + "'");
    }
    const std::vector<std::pair<std::string, std::string>> replacements{
        {"@NAME@", name},
        {"@KIND@", std::string{kind.name}},
        {"@OPTIONS@", kind.options},
        {"@SOURCES@", absl::StrJoin(compiled, ",\n  ")},
        {"@PKG_CONFIG_PATH@", pkg_config_folder()},
        {"set_name = \"stack\"", "set_name = \"" + name + "\""}};
    for (const auto& [file, origin] : sources) {
        absl::StatusOr<std::string> text = read_file(origin);
        if (!text.ok())
            return text.status();
        fs::path target = fs::path{name} / file;
        std::error_code error;
        fs::create_directories(target.parent_path(), error);
        if (absl::Status written = write_file(target, absl::StrReplaceAll(*text, replacements)); !written.ok())
            return written;
    }
    return absl::OkStatus();
}

absl::Status create(const std::string& kind_name, const std::string& name) {
    const auto* kind = std::find_if(std::begin(kinds), std::end(kinds),
                                    [&](const PluginKind& known) { return known.name == kind_name; });
    if (kind == std::end(kinds)) {
        std::vector<std::string_view> names;
        for (const PluginKind& known : kinds)
            names.push_back(known.name);
        return absl::InvalidArgumentError("there is no kind '" + kind_name + "' (--help lists them)" +
                                          suggestion_for(kind_name, names));
    }
    if (!is_valid_name(*kind, name))
        return absl::InvalidArgumentError("'" + name + "' cannot name a plugin: use letters, digits and underscores");
    if (std::error_code error; fs::exists(name, error))
        return absl::AlreadyExistsError("'" + name + "' already exists");
    return write_project(*kind, name);
}

}  // namespace

int new_plugin_command(const Command& arguments) {
    bool wants_help = std::any_of(arguments.begin(), arguments.end(),
                                  [](const std::string& word) { return word == "--help" || word == "-h"; });
    if (wants_help || arguments.size() != 2) {
        print_usage(wants_help ? stdout : stderr);
        return wants_help ? 0 : exit_usage;
    }
    if (absl::Status created = create(arguments[0], arguments[1]); !created.ok())
        return report_error("new-plugin", created);
    absl::PrintF(
        "Wrote %1$s/. To build and test it:\n\n  cd %1$s\n  CXX=clang++-19 meson setup build\n  meson test -C build\n",
        arguments[1]);
    return 0;
}

}  // namespace pycore::tools
