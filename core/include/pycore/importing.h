// The native import system, as builtins, sys, site and _imp see it. module.h has the calls that other plugins need.
#pragma once

#include "pycore/code.h"
#include "pycore/module.h"

namespace pycore {

// What builtins.__import__ does. `globals` and `from_list` may be empty or None.
Result<Owned> import_at_level(Thread& thread, Value name, Value globals, Value from_list, int level);

// Native modules come from the host, from plugins that are loaded, and from module-NAME.so in the plugin folders.
bool has_native_module(Thread& thread, std::string_view name);
std::vector<std::string> native_module_names(Thread& thread);
Result<Ref<Module>> create_native_module(Thread& thread, const Str& name);  // Empty, but for its functions.
Result<void> initialize_native_module(Thread& thread, Module& module);      // Does nothing the second time.

// Lib's importlib._bootstrap* are loaded only when a program looks at what they make: sys.meta_path, sys.path_hooks,
// sys.path_importer_cache, or a module's __spec__ or __loader__. Until then those names are absent from their dicts.
// Call this when `name` is missing from a module's namespace, and look again if it gives true.
Result<bool> supply_import_state(Thread& thread, Dict& globals, const Str& name);
// Call this before dir() lists a module's names.
Result<void> load_importlib(Thread& thread);
// Call this before a program is shown a module's namespace as a whole.
Result<void> complete_namespace(Thread& thread, const Dict& globals);
// Whether the running code is the standard library's, as against the program's.
bool is_running_library(Thread& thread);

// Whether the module of this name is being imported now, by any thread.
bool is_being_imported(Thread& thread, const Str& name);

// The lock that _imp.acquire_lock() takes. Releasing gives false if this thread does not hold it.
void acquire_import_lock(Thread& thread);
bool release_import_lock(Thread& thread);
bool is_import_lock_held(Thread& thread);

std::string cache_tag(Thread& thread);  // sys.implementation.cache_tag
// The code of a source file, from the bytecode cache if that is fresh.
Result<Ref<Code>> code_of_file(Thread& thread, const std::string& path);
// What a hash-based cache file holds of its source.
uint64_t source_hash(std::string_view source);
// Runs a source or cache file in a namespace, without using the bytecode cache.
Result<void> run_file(Thread& thread, const std::string& path, Dict& globals);
Result<void> run_script(Thread& thread, const std::string& path, std::string_view contents, Dict& globals);
// Has `__main__` get a file's __loader__ when importlib is loaded.
Result<void> set_main_file(Thread& thread, const std::string& path);
void rename_code_file(Code& code, Str& filename);  // With the code objects within it.

}  // namespace pycore
