// Variants as choices on a command line and as text.
#include <algorithm>

#include "pycore/configuration.h"
#include "pycore/files.h"
#include "pycore/suggestions.h"
#include "runtime/plugin_table.h"

namespace pycore {
namespace {

constexpr std::string_view variant_options[] = {"tokenizer", "parser",  "compiler",     "opcodes", "passes",
                                                "plugin",    "module",  "set",          "grammar", "dialect",
                                                "jit",       "variant", "plugin-folder"};
constexpr std::pair<std::string_view, std::string Variant::*> single_choices[] = {{"tokenizer", &Variant::tokenizer},
                                                                                  {"parser", &Variant::parser},
                                                                                  {"compiler", &Variant::compiler},
                                                                                  {"opcodes", &Variant::opcodes}};
constexpr int max_nesting = 16;

// Applies choices. Paths become absolute, so that they mean the same to a child process in another folder.
struct Chooser {
    Problem choose(std::string_view option, std::string_view value);
    Problem read(std::string_view text);

    std::string anchored(std::string_view path) const { return files::absolute(files::join(folder, path)); }
    std::string plugin(std::string_view name) const {
        return is_plugin_path(name) ? anchored(name) : std::string{name};
    }
    Problem read_file(std::string_view name);
    Problem choose_assignment(std::string_view option, std::string_view value);
    Problem choose_dialect(std::string_view name);

    Variant& variant;
    std::string folder;
    int nesting = 0;
};

void add_once(std::vector<std::string>& list, std::string item) {
    if (std::find(list.begin(), list.end(), item) == list.end())
        list.push_back(std::move(item));
}

std::string suggest_variant(const Variant& variant, std::string_view typed) {
    std::vector<std::string> names;
    for (const std::string& folder : plugin_search_path(variant)) {
        for (const std::string& file : files::list(folder)) {
            if (file.ends_with(".variant"))
                names.push_back(file.substr(0, file.rfind('.')));
        }
    }
    return suggestion_for(typed, std::vector<std::string_view>{names.begin(), names.end()});
}

bool has_setting(const Variant& variant, const std::pair<const std::string, std::string>& setting) {
    return std::find(variant.settings.begin(), variant.settings.end(), setting) != variant.settings.end();
}

Problem Chooser::read_file(std::string_view name) {
    if (nesting == max_nesting)
        return "variant '" + std::string{name} + "' includes itself";
    std::string path = anchored(name);
    if (name.find('/') == std::string_view::npos && !files::is_file(path)) {
        for (const std::string& candidate : plugin_search_path(variant)) {
            if (path = files::join(candidate, std::string{name} + ".variant"); files::is_file(path))
                break;
        }
    }
    std::optional<std::string> text = files::read(path);
    if (!text)
        return "variant '" + std::string{name} + "' was not found, as a file or in the plugin folders" +
               suggest_variant(variant, name);
    if (Problem problem = Chooser{variant, files::parent(path), nesting + 1}.read(*text))
        return problem->starts_with("line ") ? path + ", " + *problem : problem;
    return {};
}

// Reads the choices that a dialect makes, from dialect-NAME.variant in the plugin folders.
Problem read_defaults(const Variant& variant, std::string_view dialect, Variant& defaults) {
    if (dialect == defaults.dialect)
        return {};
    constexpr std::string_view prefix = "dialect-";
    constexpr std::string_view suffix = ".variant";
    std::string known = defaults.dialect;
    for (const std::string& folder : plugin_search_path(variant)) {
        std::string path = files::join(folder, std::string{prefix}.append(dialect).append(suffix));
        if (std::optional<std::string> text = files::read(path)) {
            defaults.dialect = dialect;
            return defaults.read(*text, folder);
        }
        for (const std::string& file : files::list(folder)) {
            if (file.starts_with(prefix) && file.ends_with(suffix))
                known += ", " + file.substr(prefix.size(), file.size() - prefix.size() - suffix.size());
        }
    }
    return "dialect '" + std::string{dialect} + "' was not found (available: " + known + ")";
}

// Whatever has been chosen already stays, so the order of the options does not matter.
Problem Chooser::choose_dialect(std::string_view name) {
    if (name == variant.dialect)
        return {};
    Variant before;
    Variant after;
    static_cast<void>(read_defaults(variant, variant.dialect, before));
    if (Problem problem = read_defaults(variant, name, after))
        return problem;
    variant.dialect = name;
    for (auto [option, member] : single_choices) {
        if (variant.*member == before.*member)
            variant.*member = after.*member;
    }
    if (variant.passes == before.passes)
        variant.passes = after.passes;
    std::erase_if(variant.settings, [&](const auto& setting) { return has_setting(before, setting); });
    variant.settings.merge(after.settings);
    return {};
}

Problem Chooser::choose_assignment(std::string_view option, std::string_view value) {
    size_t equals = value.find('=');
    std::string key{value.substr(0, equals)};
    std::string_view assigned = equals == std::string_view::npos ? "" : value.substr(equals + 1);
    if (option == "module") {
        if (key.empty() || assigned.empty())
            return "'module' takes NAME=PATH or NAME=none, not '" + std::string{value} + "'";
        variant.modules[key] = plugin(assigned);
    } else {
        if (equals == std::string_view::npos || key.find('.') == std::string::npos)
            return "'set' takes PLUGIN.SETTING=VALUE, not '" + std::string{value} + "'";
        variant.settings[key] = assigned;
    }
    return {};
}

Problem Chooser::choose(std::string_view option, std::string_view value) {
    if (!Variant::is_option(option))
        return "unknown choice '" + std::string{option} + "'" + suggestion_for(option, variant_options);
    if (value.empty() || value.find('\n') != std::string_view::npos)
        return "'" + std::string{option} + "' needs a value, on one line";
    for (auto [name, member] : single_choices) {
        if (option == name)
            variant.*member = plugin(value);
    }
    if (option == "passes") {
        variant.passes.clear();
        for (std::string_view pass : files::split(value == "none" ? "" : value, ','))
            variant.passes.push_back(plugin(files::strip(pass)));
    } else if (option == "plugin") {
        add_once(variant.plugins, plugin(value));
    } else if (option == "plugin-folder") {
        add_once(variant.plugin_folders, anchored(value));
    } else if (option == "grammar") {
        variant.settings["pgen.grammar"] = anchored(value);
    } else if (option == "module" || option == "set") {
        return choose_assignment(option, value);
    } else if (option == "variant") {
        return read_file(value);
    } else if (option == "dialect") {
        return choose_dialect(value);
    } else if (option == "jit") {
        if (value != "on" && value != "off")
            return "'jit' takes on or off, not '" + std::string{value} + "'";
        variant.jit = value == "on";
    }
    return {};
}

Problem Chooser::read(std::string_view text) {
    for (int number = 1; !text.empty(); ++number) {
        size_t end = std::min(text.find('\n'), text.size());
        std::string_view line = files::strip(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
        if (line.empty() || line.starts_with('#'))
            continue;
        if (line.starts_with("--"))
            line.remove_prefix(2);
        size_t gap = std::min(line.find_first_of(" \t"), line.size());
        if (Problem problem = choose(line.substr(0, gap), files::strip(line.substr(gap))))
            return problem->starts_with('/') ? problem : "line " + std::to_string(number) + ": " + *problem;
    }
    return {};
}

}  // namespace

std::span<const std::string_view> Variant::options() { return variant_options; }

bool Variant::is_option(std::string_view option) {
    return std::find(std::begin(variant_options), std::end(variant_options), option) != std::end(variant_options);
}

Problem Variant::choose(std::string_view option, std::string_view value) {
    return Chooser{*this, ""}.choose(option, value);
}

Problem Variant::read(std::string_view text, std::string_view folder) {
    return Chooser{*this, std::string{folder}}.read(text);
}

std::string Variant::to_text() const {
    Variant defaults;
    std::string text;
    auto add = [&](std::string_view option, const std::string& value) { text.append(option) += " " + value + "\n"; };
    for (const std::string& folder : plugin_folders)
        add("plugin-folder", folder);
    if (dialect != defaults.dialect)
        add("dialect", dialect);
    static_cast<void>(read_defaults(*this, dialect, defaults));
    for (auto [name, member] : single_choices) {
        if (this->*member != defaults.*member)
            add(name, this->*member);
    }
    if (jit != defaults.jit)
        add("jit", jit ? "on" : "off");
    if (passes != defaults.passes) {
        std::string list;
        for (const std::string& pass : passes)
            list += (list.empty() ? "" : ",") + pass;
        add("passes", list.empty() ? "none" : list);
    }
    for (const std::string& plugin : plugins)
        add("plugin", plugin);
    for (const auto& [name, replacement] : modules)
        add("module", name + "=" + replacement);
    for (const auto& setting : settings) {
        if (!has_setting(defaults, setting))
            add("set", setting.first + "=" + setting.second);
    }
    return text;
}

}  // namespace pycore
