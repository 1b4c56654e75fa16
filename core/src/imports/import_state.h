// Importing is native until a program looks at importlib's state. From then on a module is found natively only
// while the hooks are as importlib made them, and otherwise through sys.meta_path. Both ways share the module locks and
// the bytecode cache.
#pragma once

#include <sys/stat.h>

#include "pycore/import_system.h"
#include "pycore/syntax.h"
#include "pycore/weakref.h"

namespace pycore {

// How a module was found, which is all that its __spec__ is later made from.
struct Origin {
    enum class Type : uint8_t { Native, File, Main };

    Type type = Type::Native;
    Ref<Str> name;
    Ref<Str> path;  // Null for a native module, and for a __main__ that is not a file.
};

struct ImportState {
    // A dormant importlib has run its two bootstrap modules, but sys has no hooks yet and modules have no specs.
    enum class Importlib : uint8_t { Absent, Dormant, Loading, Loaded };
    struct AwaitingSpec {
        Ref<WeakRef> module;
        Origin origin;
    };
    struct FreshModule {
        Ref<Module> module;
        std::string name;
        const ModuleSpec* extension = nullptr;
    };

    Ref<Module> sys;
    Ref<Module> builtins;
    Ref<Dict> modules;
    Ref<Dict> original_builtins;
    Owned original_import;
    Ref<Dict> late_modules;  // Those that native code asked for after shutdown had ended importing.

    Importlib importlib = Importlib::Absent;
    Owned bootstrap;  // importlib._bootstrap and importlib._bootstrap_external.
    Owned external;
    std::vector<AwaitingSpec> awaiting_specs;
    std::vector<FreshModule> fresh_modules;  // Native ones that are created and not yet initialised.
    const ImportSystem* replacement = nullptr;
};

inline ImportState& import_state(Thread& thread) { return thread.state<ImportState>(); }

// Start-up makes sys and builtins before any plugin needs their namespaces, and fills them once code can run.
Result<void> create_first_modules(Thread& thread);
Result<void> initialize_first_modules(Thread& thread);
bool is_dropped(Thread& thread, std::string_view name);  // By --module NAME=none.
Result<Ref<Code>> compile_text(Thread& thread, std::string_view text, Str& filename,
                               Source::Origin origin = Source::Origin::Bytes, ParseMode mode = ParseMode::Module);
Result<Ref<Code>> code_of_found_file(Thread& thread, const std::string& path, const struct stat& status);
Result<void> run_in_module(Thread& thread, Code& code, Dict& globals);

// Imports a module by its full name, its packages first.
Result<Owned> import_absolute(Thread& thread, const Str& name);
Raised raise_import_error(Thread& thread, Exc kind, Result<Ref<Str>> message, Value name, Value path = None);

// Takes __spec__ and __loader__ out of the module until importlib is loaded.
Result<void> defer_spec(Thread& thread, Module& module, Origin origin);
// Whether imports must go through sys.meta_path. Loads importlib if a program has assigned to its state.
Result<bool> uses_import_hooks(Thread& thread);
// Once importlib is loaded: whether its finders would find just what the native search does.
bool has_standard_finders(Thread& thread);
Result<bool> has_standard_finder(Thread& thread, const Str& path_entry);
// Once its bootstrap modules have run: whether the classes of its finders and loaders are as they were made.
bool has_standard_classes(Thread& thread);
bool has_standard_loader(Thread& thread);  // The same for SourceFileLoader alone.
void note_standard_classes(Thread& thread);
Result<void> install_standard_finders(Thread& thread);
Result<void> load_dormant_importlib(Thread& thread);
void remove_importlib_frames(Thread& thread);  // From the pending exception's traceback.

// Lib has no extension modules, which spares its imports a system call.
bool may_hold_extensions(Thread& thread, std::string_view folder);
// For a module that was not found: raises ImportError if CPython would have found a C extension.
Result<void> refuse_cpython_extension(Thread& thread, const Str& name);
Result<void> explain_extensions_in(Thread& thread, Module& bootstrap);  // Has importlib's own imports do the same.

bool is_library_code(Thread& thread, const Code& code);
std::string cache_path_of(Thread& thread, const std::string& source_path);

// A thread holds a module's lock while it imports that module. It may take it again.
enum class LockOutcome : uint8_t { Acquired, WouldDeadlock };
Result<LockOutcome> acquire_module_lock(Thread& thread, const Str& name);
void release_module_lock(Thread& thread, const Str& name);
Owned module_lock_factory(Thread& thread);  // Stands in for importlib's _get_module_lock().
void reset_import_locks(Thread& thread);

}  // namespace pycore
