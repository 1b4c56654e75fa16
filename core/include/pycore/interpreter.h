// An interpreter: its configuration, its plugins and its threads. One process can hold several.
#pragma once

#include <memory>

#include "pycore/configuration.h"
#include "pycore/plugin.h"

namespace pycore {

struct PluginTable;
struct ThreadTable;
struct StaticTable;

// Where an installation keeps its parts.
struct Folders {
    std::string home;     // Holds libpycore.so and plugins/.
    std::string prefix;   // sys.base_prefix
    std::string overlay;  // pycore's own Python modules, which come before the Lib.
    std::string lib;
};

class Interpreter {
public:
    // Gives null, and says why in `problem`, if it cannot start. The calling thread becomes its main thread.
    static std::unique_ptr<Interpreter> create(Configuration configuration, std::string& problem);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    ~Interpreter();  // Shuts down first, if that is still to do.

    // Waits for threads, runs atexit's functions, flushes the standard streams and tears down the modules.
    // Gives false if buffered output was lost.
    bool shut_down();

    Thread& main_thread() const { return *main_thread_; }
    const Options& options() const { return configuration.options; }
    const Variant& variant() const { return configuration.variant; }
    uint64_t next_version() { return ++last_version_; }  // For shapes, types and dicts. Never 0.

    Builtins builtins;
    Heap heap{};
    const Configuration configuration;
    const Folders folders;
    int recursion_limit = 1000;  // Change it with set_recursion_limit().
    bool is_finalizing = false;
    Owned run_exit_functions;  // What the atexit module wants called at shutdown.
    std::vector<Owned> audit_hooks;
    std::unique_ptr<StaticTable> statics;
    std::unique_ptr<ThreadTable> threads;
    std::unique_ptr<PluginTable> plugins;

private:
    explicit Interpreter(Configuration chosen);
    Problem start();

    uint64_t last_version_ = 0;
    std::unique_ptr<Thread> main_thread_;
    bool has_started_ = false;
    bool has_shut_down_ = false;
};

inline uint64_t next_version(Thread& thread) { return thread.interpreter.next_version(); }

// The parts of the pipeline. Each is loaded when first asked for, and raises an error that names it if it is absent.
Result<const Tokenizer*> active_tokenizer(Thread& thread);
Result<const Parser*> active_parser(Thread& thread);
Result<const Compiler*> active_compiler(Thread& thread);
// Those that the variant's extra plugins add come first, then the variant's passes in its order.
Result<std::span<const Pass* const>> active_passes(Thread& thread);
std::span<const Intrinsic* const> plugin_intrinsics(Thread& thread);  // In the order of loading.
// What plugins have given to Registry::offer() under this name, in the order of loading.
std::vector<const void*> offers_of(Thread& thread, std::string_view interface);

// Loads and installs KIND-NAME.so, or the file at a path, unless that has been done.
Result<void> load_plugin(Thread& thread, std::string_view kind, std::string_view name_or_path);
// The ImportError subclass for plugins that cannot be used. The command prints one as a single line.
Type& plugin_error(Thread& thread);

// Names the builds and settings that shape compiled code.
uint64_t code_fingerprint(Thread& thread);

}  // namespace pycore
