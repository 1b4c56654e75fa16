// How a dialect replaces the rules of importing. The core keeps sys.modules, native modules and the bytecode cache.
#pragma once

#include "pycore/importing.h"
#include "pycore/syntax.h"

namespace pycore {

// With one in force, importlib is never loaded and modules have no __spec__ or __loader__. The bundled module-NAME.so
// plugins are not importable either: the dialect registers its own modules, which may wrap those (catalog.h).
struct ImportSystem {
    const char* builtins_name;
    Source::Origin source_origin;  // How the files of modules are decoded.
    // What native code's import_module() does. Gives the last module named.
    Result<Owned> (*import_absolute)(Thread&, const Str& name);
    // What __import__ does.
    Result<Owned> (*import_at_level)(Thread&, Value name, Value globals, Value from_list, int level);
    // What `from module import name` does if the module has no such attribute.
    Result<Owned> (*import_missing)(Thread&, Value module, Str& name);
};

// Call it while the dialect's plugin is being installed, before any module exists.
void replace_import_system(Thread& thread, const ImportSystem& system);
const ImportSystem* replaced_import_system(Thread& thread);  // Null under the default one.

// Whether module-NAME.so is among the bundled plugins, importable or not.
bool has_bundled_module(Thread& thread, std::string_view name);
// Compiles a source file into the bytecode cache. An unchecked cache is used whatever becomes of its source.
Result<void> write_cache_of(Thread& thread, const std::string& path, bool is_unchecked);

}  // namespace pycore
