// Finding, opening and installing plugins.
#include <dlfcn.h>

#include <algorithm>
#include <charconv>

#include "pycore/catalog.h"
#include "pycore/files.h"
#include "pycore/intrinsics.h"
#include "pycore/opcode_set.h"
#include "pycore/pipeline.h"
#include "pycore/suggestions.h"
#include "pycore/trace.h"
#include "runtime/fingerprint.h"
#include "runtime/loader/shared_library.h"
#include "runtime/plugin_table.h"

namespace pycore {
namespace {

constexpr const char* entry_symbol = "pycore_plugin";

std::string describe_load_error(const std::string& path, std::string_view error) {
    if (error.starts_with(path + ": ")) {
        error.remove_prefix(path.size() + 2);
        return (error.starts_with("undefined symbol") ? "lacks a dependency: " : "is not a plugin: ") +
               std::string{error};
    }
    return "lacks a dependency: " + std::string{error};
}

std::optional<int64_t> to_integer(std::string_view text) {
    int64_t number = 0;
    auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

const Setting* find_setting(const PluginInfo& info, std::string_view name) {
    auto found = std::find_if(info.settings.begin(), info.settings.end(),
                              [&](const Setting& setting) { return setting.name == name; });
    return found == info.settings.end() ? nullptr : &*found;
}

std::string listed(std::span<const std::string_view> names) {
    std::string text;
    for (std::string_view name : names)
        text.append(text.empty() ? "" : ", ").append(name);
    return text;
}

Problem check_settings(const Variant& variant, const PluginInfo& info) {
    std::string prefix = std::string{info.name} + ".";
    for (const auto& [key, value] : variant.settings) {
        if (!key.starts_with(prefix))
            continue;
        const Setting* setting = find_setting(info, key.substr(prefix.size()));
        if (!setting) {
            std::vector<std::string_view> known;
            for (const Setting& other : info.settings)
                known.emplace_back(other.name);
            return "there is no setting " + key + " (the plugin has " + (known.empty() ? "none" : listed(known)) + ")" +
                   suggestion_for(key.substr(prefix.size()), known, prefix);
        }
        if (setting->type == Setting::Type::Switch && value != "on" && value != "off")
            return "setting " + key + " takes on or off, not '" + value + "'";
        if (setting->type == Setting::Type::Integer && !to_integer(value))
            return "setting " + key + " takes an integer, not '" + value + "'";
    }
    return {};
}

std::string describe_absence(const PluginTable& table, std::string_view kind, std::string_view name) {
    std::string line =
        std::string{kind} + (kind.empty() ? "" : " ") + "plugin '" + std::string{name} + "' was not found";
    if (is_plugin_path(name))
        return line;
    std::vector<std::string> others;
    for (const std::string& folder : table.folders) {
        line += (&folder == &table.folders.front() ? " in " : " or ") + folder;
        for (const std::string& file : files::list(folder)) {
            size_t dash = file.find('-');
            if (dash != std::string::npos && file.ends_with(".so") && (kind.empty() || file.substr(0, dash) == kind))
                others.push_back(file.substr(dash + 1, file.size() - dash - 4));
        }
    }
    std::vector<std::string_view> names{others.begin(), others.end()};
    if (!kind.empty() && kind != "module" && !names.empty())
        line += " (available: " + listed(names) + ")";
    return line + suggestion_for(name, names);
}

template <class Definition>
Result<void> add_part(Thread& thread, const LoadedPlugin& plugin, std::string_view kind, const Definition& definition) {
    if (!definition.name)
        return thread.raise(plugin_error(thread), "plugin {} adds a {} that has no name", plugin.path, kind);
    thread.interpreter.plugins->parts.push_back({kind, definition.name, &definition, &plugin});
    return {};
}

}  // namespace

std::string core_library_path() {
    static const std::string path = [] {
        Dl_info library{};
        dladdr(reinterpret_cast<void*>(&core_library_path), &library);
        return files::absolute(library.dli_fname);
    }();
    return path;
}

std::string home_folder() { return files::parent(core_library_path()); }

std::vector<std::string> plugin_search_path(const Variant& variant) {
    std::vector<std::string> folders = variant.plugin_folders;
    const char* variable = std::getenv("PYCORE_PLUGIN_PATH");
    for (std::string_view folder : files::split(variable ? variable : "", ':'))
        folders.push_back(files::absolute(folder));
    folders.push_back(files::join(home_folder(), "plugins"));
    return folders;
}

bool is_plugin_path(std::string_view name) {
    return name.find('/') != std::string_view::npos || name.ends_with(".so") || name.ends_with(".py");
}

std::string find_plugin(const PluginTable& table, std::string_view kind, std::string_view name) {
    if (is_plugin_path(name))
        return files::is_file(std::string{name}) ? files::absolute(name) : "";
    std::vector<std::string> file_names;
    for (std::string_view candidate :
         kind.empty() ? std::span<const std::string_view>{plugin_kinds} : std::span{&kind, 1})
        file_names.push_back(std::string{candidate} + "-" + std::string{name} + ".so");
    if (kind.empty())
        file_names.push_back(std::string{name} + ".so");
    if (!kind.empty() && file_names[0] == table.last_found.file_name)
        return table.last_found.path;
    for (const std::string& folder : table.folders) {
        for (const std::string& file_name : file_names) {
            if (std::string path = files::join(folder, file_name); files::is_file(path)) {
                table.last_found = {file_name, path};
                return path;
            }
        }
    }
    return "";
}

const PluginInfo* open_plugin(const std::string& path, std::string& problem) {
    auto refuse = [&](std::string cause) {
        problem = path + " " + cause;
        return nullptr;
    };
    // Bundled plugins were built with the core, so start-up spares them the checks.
    static const std::string bundled = files::join(home_folder(), "plugins");
    bool is_foreign = files::parent(path) != bundled;
    if (is_foreign && is_truncated_library(path))
        return refuse("is not a plugin: the file is truncated");
    EntryPoint entry = load_entry_point(path, entry_symbol, is_foreign);
    // A bundled plugin may expect the program to have the C++ runtime, which a host can have linked out of its sight.
    if (!is_foreign && !entry.load_error.empty() && dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_GLOBAL))
        entry = load_entry_point(path, entry_symbol, false);
    if (!entry.load_error.empty())
        return refuse(describe_load_error(path, entry.load_error));
    if (!entry.address)
        return refuse("is not a plugin: it exports no pycore_plugin function");
    const PluginInfo* info = reinterpret_cast<const PluginInfo* (*)()>(entry.address)();
    if (info && info->abi != plugin_abi) {
        return refuse("was built for plugin ABI " + std::to_string(info->abi) + ", but this pycore has ABI " +
                      std::to_string(plugin_abi));
    }
    if (!info || !info->name || !info->install)
        return refuse("is not a plugin: its description lacks a name or an install function");
    return info;
}

LoadedPlugin* prepare_plugin(Interpreter& interpreter, std::string_view kind, std::string_view name,
                             std::string& problem) {
    PluginTable& table = *interpreter.plugins;
    std::string path = find_plugin(table, kind, name);
    if (path.empty()) {
        problem = describe_absence(table, kind, name);
        return nullptr;
    }
    for (LoadedPlugin& plugin : table.loaded) {
        if (plugin.path == path)
            return &plugin;
    }
    const PluginInfo* info = open_plugin(path, problem);
    if (!info)
        return nullptr;
    if (Problem misfit = check_settings(interpreter.variant(), *info)) {
        problem = *misfit;
        return nullptr;
    }
    return &table.loaded.emplace_back(LoadedPlugin{path, info});
}

Result<LoadedPlugin*> install_plugin(Thread& thread, std::string_view kind, std::string_view name) {
    std::string problem;
    LoadedPlugin* plugin = prepare_plugin(thread.interpreter, kind, name, problem);
    if (!plugin)
        return thread.raise(plugin_error(thread), "{}", problem);
    if (std::exchange(plugin->is_installed, true))
        return plugin;
    load_events(thread).push_back({"plugin", plugin->info->name, plugin->path});
    Registry registry{thread, *plugin};
    plugin->is_installed = plugin->info->install(registry).ok();
    if (plugin->is_installed == static_cast<bool>(thread.exception))
        return thread.raise(plugin_error(thread), "plugin {} gave a status that does not match its error",
                            plugin->path);
    if (!plugin->is_installed)
        return Raised{};
    return plugin;
}

std::vector<LoadEvent>& load_events(Thread& thread) { return thread.state<std::vector<LoadEvent>>(); }

Result<void> load_plugin(Thread& thread, std::string_view kind, std::string_view name_or_path) {
    TRY(install_plugin(thread, kind, name_or_path));
    return {};
}

Type& plugin_error(Thread& thread) {
    Ref<Type>& known = thread.interpreter.plugins->error_class;
    if (!known) {
        Result<Ref<Type>> made =
            make_class(thread, "pycore.PluginError", thread.type(Exc::ImportError), "A plugin cannot be used.");
        if (made.failed())
            return thread.type(Exc::ImportError);
        known = made.value();
    }
    return *known;
}

const Part* find_part(const PluginTable& table, std::string_view kind, std::string_view name) {
    auto found = std::find_if(table.parts.begin(), table.parts.end(),
                              [&](const Part& part) { return part.kind == kind && part.name == name; });
    return found == table.parts.end() ? nullptr : &*found;
}

const Part* find_part(const PluginTable& table, std::string_view kind, const LoadedPlugin& plugin) {
    auto found = std::find_if(table.parts.begin(), table.parts.end(),
                              [&](const Part& part) { return part.kind == kind && part.plugin == &plugin; });
    return found == table.parts.end() ? nullptr : &*found;
}

Result<void> Registry::add(const Tokenizer& tokenizer) { return add_part(thread, plugin_, "tokenizer", tokenizer); }
Result<void> Registry::add(const Parser& parser) { return add_part(thread, plugin_, "parser", parser); }
Result<void> Registry::add(const Compiler& compiler) { return add_part(thread, plugin_, "compiler", compiler); }
Result<void> Registry::add(const Pass& pass) { return add_part(thread, plugin_, "pass", pass); }
Result<void> Registry::add(const OpcodeSet& opcodes) { return add_part(thread, plugin_, "opcodes", opcodes); }
Result<void> Registry::add(const ModuleSpec& module) { return add_part(thread, plugin_, "module", module); }

Result<void> Registry::add(const Intrinsic& intrinsic) {
    thread.interpreter.plugins->intrinsics.push_back(&intrinsic);
    return {};
}

void Registry::offer(std::string_view interface, const void* implementation) {
    thread.interpreter.plugins->offers.emplace_back(interface, implementation);
}

std::string Registry::text(std::string_view name) const {
    const Setting* setting = find_setting(*plugin_.info, name);
    assert(setting && "a plugin may read only the settings that it declares");
    const auto& chosen = thread.interpreter.variant().settings;
    auto found = chosen.empty() ? chosen.end() : chosen.find(std::string{plugin_.info->name}.append(".").append(name));
    return found != chosen.end() ? found->second : setting ? setting->default_value : "";
}

bool Registry::is_on(std::string_view setting) const { return text(setting) == "on"; }
int64_t Registry::integer(std::string_view setting) const { return to_integer(text(setting)).value_or(0); }

std::span<const Intrinsic* const> plugin_intrinsics(Thread& thread) { return thread.interpreter.plugins->intrinsics; }

std::vector<const void*> offers_of(Thread& thread, std::string_view interface) {
    std::vector<const void*> implementations;
    for (const auto& [name, implementation] : thread.interpreter.plugins->offers) {
        if (name == interface)
            implementations.push_back(implementation);
    }
    return implementations;
}

}  // namespace pycore
