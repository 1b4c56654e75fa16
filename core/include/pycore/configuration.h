// What an interpreter is made from: a variant, python's own options, and what an embedding host supplies.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pycore {

struct ModuleSpec;

// Why something could not be set up, as one line. Empty if it could.
using Problem = std::optional<std::string>;

// A choice of plugins and settings. A plugin is given by its name, or by a path.
struct Variant {
    // Takes one choice, named as on the command line without its dashes: `choose("parser", "pgen")`.
    [[nodiscard]] Problem choose(std::string_view option, std::string_view value);
    // Takes the choices of a variant file, one `option value` to a line. Paths are relative to `folder`.
    [[nodiscard]] Problem read(std::string_view text, std::string_view folder = {});
    static std::span<const std::string_view> options();
    static bool is_option(std::string_view option);
    std::string to_text() const;  // The choices that differ from the defaults, as read() takes them.

    std::string dialect = "3.13";  // Any other names a plugin, and brings its own defaults for what follows.
    std::string tokenizer = "python3";
    std::string parser = "descent";
    std::string compiler = "standard";
    std::string opcodes = "register";
    bool jit = true;
    std::vector<std::string> passes = {"fold", "jump-threading", "dead-code", "peephole"};
    std::vector<std::string> plugins;             // Loaded at start-up, in this order.
    std::map<std::string, std::string> modules;   // A module's name, and its replacement or "none".
    std::map<std::string, std::string> settings;  // "PLUGIN.SETTING", and its value.
    std::vector<std::string> plugin_folders;      // Searched before the bundled plugins.
};

// python's own options, after the environment has had its say.
struct Options {
    // The value of `-X name=value`, which is empty for a bare `-X name`.
    std::optional<std::string_view> extra(std::string_view name) const;

    int optimize = 0;       // -O
    int bytes_warning = 0;  // -b
    int verbose = 0;        // -v
    int debug = 0;          // -d
    int quiet = 0;          // -q
    int inspect = 0;        // -i, or PYTHONINSPECT
    int interactive = 0;    // -i
    int int_max_str_digits = 4300;
    bool isolated = false;
    bool ignore_environment = false;
    bool imports_site = true;
    bool uses_user_site = true;
    bool safe_path = false;
    bool writes_bytecode = true;
    bool unbuffered = false;
    bool dev_mode = false;
    bool utf8_mode = false;
    bool warns_default_encoding = false;
    std::optional<uint32_t> hash_seed;  // Random if absent. The process's first interpreter decides.
    std::string stream_encoding = "utf-8";
    std::string stream_errors = "surrogateescape";
    std::string pycache_prefix;
    std::vector<std::string> warning_filters;  // -W, lowest priority first.
    std::vector<std::string> extras;           // -X
    std::vector<std::string> argv = {""};
    std::vector<std::string> original_argv;
    std::vector<std::string> module_folders;  // PYTHONPATH
};

// What a host may supply or restrict. None of it is a defence against hostile code.
struct Host {
    std::vector<const ModuleSpec*> native_modules;
    std::map<std::string, std::string> source_modules;  // Dotted names and source. A package is "name.__init__".
    // If present, programs can import only these top-level modules, and what those import for themselves.
    std::optional<std::vector<std::string>> allowed_modules;
    std::function<void(std::string_view)> write_output;  // Each of these three replaces a standard stream.
    std::function<void(std::string_view)> write_error;
    std::function<std::string()> read_line;  // With its newline. Empty at the end.
    bool handles_signals = false;            // Whether Ctrl-C raises KeyboardInterrupt, and SIGPIPE is ignored.
};

struct Configuration {
    // Applies PYCORE_* and, unless options.ignore_environment is set, PYTHON* variables, and then the -X options.
    [[nodiscard]] Problem read_environment();

    Variant variant;
    Options options;
    Host host;
    std::string executable;  // sys.executable. A pyvenv.cfg beside or above it selects a virtual environment.
    std::string lib_folder;  // CPython's Lib. Empty: the bundled one.
};

}  // namespace pycore
