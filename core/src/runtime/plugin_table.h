// An interpreter's loaded plugins, and what they gave. Finding and opening plugins needs no Python objects,
// so that a failure can be told before the exception classes exist.
#pragma once

#include <deque>

#include "pycore/interpreter.h"

namespace pycore {

inline constexpr std::string_view plugin_kinds[] = {"tokenizer", "parser", "compiler", "pass",     "opcodes",
                                                    "overlay",   "syntax", "module",   "observer", "dispatch",
                                                    "dialect",   "tier",   "regex"};

struct LoadedPlugin {
    std::string path;
    const PluginInfo* info = nullptr;
    bool is_installed = false;
    bool is_extra = false;  // Named by --plugin.
};

// One thing that a plugin registered.
struct Part {
    std::string_view kind;
    std::string_view name;
    const void* definition;
    const LoadedPlugin* plugin;
};

struct PluginTable {
    std::vector<std::string> folders;
    // The last plugin that was found by name. One import asks several times.
    mutable struct {
        std::string file_name;
        std::string path;
    } last_found;
    std::deque<LoadedPlugin> loaded;
    std::deque<Part> parts;
    std::vector<const Intrinsic*> intrinsics;
    std::vector<std::pair<std::string, const void*>> offers;

    const Tokenizer* tokenizer = nullptr;
    const Parser* parser = nullptr;
    const Compiler* compiler = nullptr;
    std::optional<std::vector<const Pass*>> passes;
    std::optional<uint64_t> fingerprint;
    bool has_python_passes = false;
    Ref<Type> error_class;
};

std::string home_folder();
std::string core_library_path();
std::vector<std::string> plugin_search_path(const Variant& variant);
bool is_plugin_path(std::string_view name_or_path);

// The file of a plugin, or empty. An empty kind matches any.
std::string find_plugin(const PluginTable& table, std::string_view kind, std::string_view name_or_path);
// Loads the library and checks that it is a plugin with our ABI. Gives null otherwise, with the cause in `problem`.
const PluginInfo* open_plugin(const std::string& path, std::string& problem);
// Finds and opens a plugin, and checks the variant's settings for it. Gives null otherwise, with a line in `problem`.
LoadedPlugin* prepare_plugin(Interpreter& interpreter, std::string_view kind, std::string_view name_or_path,
                             std::string& problem);
Result<LoadedPlugin*> install_plugin(Thread& thread, std::string_view kind, std::string_view name_or_path);

// The first part of a kind that has this name, or that this plugin gave. Null if there is none.
const Part* find_part(const PluginTable& table, std::string_view kind, std::string_view name);
const Part* find_part(const PluginTable& table, std::string_view kind, const LoadedPlugin& plugin);

// Start-up: installs the dialect's plugin, unless it is the default one, which the core and the builtins are.
Result<void> install_dialect(Thread& thread);
// Start-up: installs the opcode set and the extra plugins, and checks that the variant's choices fit.
Result<void> assemble_variant(Thread& thread);
Result<void> run_python_plugins(Thread& thread);

}  // namespace pycore
