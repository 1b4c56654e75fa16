// The plugins that an interpreter could load, for tools that list them and plugins that wrap them.
#pragma once

#include "pycore/plugin.h"

namespace pycore {

struct CatalogEntry {
    std::string kind;  // From the file's name, or "plugin" if that names none.
    std::string name;
    std::string path;
    const PluginInfo* info = nullptr;  // Null if it cannot be used, or is written in Python.
    std::string problem;
    bool is_active = false;  // The variant has chosen it. Modules are chosen only at start-up or by --plugin.
};

// Opens every plugin in the plugin folders, and installs none.
std::vector<CatalogEntry> plugin_catalog(Thread& thread);

// Loads another plugin's part without making it active.
Result<const void*> part_named(Thread& thread, std::string_view kind, std::string_view name_or_path);
inline Result<const Tokenizer*> tokenizer_named(Thread& thread, std::string_view name) {
    return static_cast<const Tokenizer*>(TRY(part_named(thread, "tokenizer", name)));
}
inline Result<const Parser*> parser_named(Thread& thread, std::string_view name) {
    return static_cast<const Parser*>(TRY(part_named(thread, "parser", name)));
}
inline Result<const Compiler*> compiler_named(Thread& thread, std::string_view name) {
    return static_cast<const Compiler*>(TRY(part_named(thread, "compiler", name)));
}

// For a replacement module that wraps the bundled one: gives `module` everything that the bundled one has.
Result<void> initialize_as_bundled(Thread& thread, Module& module, std::string_view name);

}  // namespace pycore
