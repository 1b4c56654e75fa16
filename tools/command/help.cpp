#include "help.h"

#include <cstdio>

namespace pycore::command {
namespace {

constexpr std::string_view names[] = {"run",   "plugins", "tokens",  "parse", "dis",
                                      "trace", "profile", "conform", "bench", "new-plugin"};

constexpr const char* overview = R"(usage: pycore [run] [OPTIONS] [FILE | -c CODE | -m MODULE | -] [ARGS]
       pycore SUBCOMMAND [ARGS]

Runs a Python 3.13 or 2.7 program. With no program, on a terminal, it starts the REPL.

Subcommands (each takes --help; `pycore help SUBCOMMAND` is the same):
  run          run a program                       pycore run --opcodes stack app.py
  plugins      list plugins and their settings     pycore plugins --parser pgen
  tokens       show a file's tokens                pycore tokens app.py
  parse        show a file's syntax tree           pycore parse app.py
  dis          show a file's bytecode              pycore dis --passes none app.py
  trace        show each instruction as it runs    pycore trace --html steps.html app.py
  profile      count what a program executes       pycore profile app.py
  conform      run the conformance suite           pycore conform --matrix
  bench        time the benchmarks                 pycore bench --against python3
  new-plugin   start a plugin project              pycore new-plugin module greeter

Python's options:
  -b, -bb      warn of, or refuse, comparing bytes with str
  -B           write no bytecode caches
  -c CODE      run this text
  -E           ignore PYTHON* variables
  -i           start the REPL after the program
  -I           isolate: -E, -P and -s together
  -m MODULE    run a module as the program
  -O, -OO      drop asserts; drop docstrings too
  -P           do not put the program's folder on sys.path
  -q           start the REPL without its banner
  -s, -S       skip the user's site-packages; skip site altogether
  -u           do not buffer standard output and error
  -V           print the Python version; --version also prints pycore's
  -W FILTER    add a warning filter
  -x           skip the file's first line
  -X OPTION    dev, utf8, int_max_str_digits=N, pycache_prefix=DIR, warn_default_encoding
)";

constexpr const char* variant_options = R"(
Variant options (a plugin is a name or a path):
  --tokenizer PLUGIN, --parser PLUGIN, --compiler PLUGIN, --opcodes PLUGIN
  --passes A,B|none            the passes to run, in order
  --dialect 3.13|2.7           the version of Python
  --jit on|off                 compile hot code to machine code
  --plugin PLUGIN              load one more plugin, or a pass written in Python
  --module NAME=PATH|none      replace or drop a module
  --set PLUGIN.SETTING=VALUE   change a setting
  --grammar FILE               a grammar for the pgen parser
  --plugin-folder DIR          search this folder for plugins first, as PYCORE_PLUGIN_PATH does
  --variant NAME|FILE          the same choices, one to a line
)";

struct Topic {
    std::string_view subcommand;
    const char* text;
};

constexpr Topic topics[] = {
    {"trace", R"(usage: pycore trace [OPTIONS] FILE | -c CODE | -m MODULE | - [ARGS]

Runs a program, and prints each instruction to standard error with its source line, temporaries and locals.

  --steps N       stop tracing after N instructions (1000; 0 for no limit), and let the program go on
  --lib           also trace the modules that the program uses
  --startup       also show plugins and modules being initialised
  --output FILE   write the trace to a file
  --html FILE     write a page that steps through source, bytecode, frames and objects

  pycore trace --opcodes stack --html steps.html app.py
)"},
    {"profile", R"(usage: pycore profile [OPTIONS] FILE | -c CODE | -m MODULE | - [ARGS]

Runs a program, then prints counts of its instructions, their pairs, its cache hits and its hot functions.

  --lib               count code in the standard library too
  --top N             rows in each table (default: 15, or all with --json)
  --json              give JSON in place of tables
  --output FILE       write the report there, and not after the program's own output
  --observer FILE.py  call that file's on_* functions in place of counting
  --jit on            let the JIT run, and count its compilations and bail-outs in place of instructions

  pycore profile --opcodes stack --json --output counts.json app.py
)"},
    {"plugins", R"(usage: pycore plugins [OPTIONS] [NAME... | --ablations]

Lists the plugins in the plugin folders, marks the active ones with *, and shows their settings.
With names, shows only those, each with its file.
--ablations lists, one to a line, each active optimisation and the option that turns it off.

  pycore plugins --opcodes stack --plugin ./my_pass.so
)"},
    {"tokens", R"(usage: pycore tokens [OPTIONS] FILE | -c CODE | -

Prints the tokens of a program, with their positions.

  pycore tokens -c 'x = f"{1 + 2}"'
)"},
    {"parse", R"(usage: pycore parse [OPTIONS] [--positions] [--concrete] FILE | -c CODE | -

Prints the syntax tree of a program, as ast.dump() does. --positions adds lines and columns.
--concrete prints the parse tree instead, if the parser makes one.

  pycore parse --parser pgen --concrete -c 'x = 1'
)"},
    {"dis", R"(usage: pycore dis [OPTIONS] [--after PASS] FILE | -c CODE | -

Prints the bytecode of a program. --after prints the program as that pass left it.

  pycore dis --opcodes stack -c 'print(1 + x)'
)"},
};

}  // namespace

std::span<const std::string_view> subcommand_names() { return names; }

void print_help(std::string_view subcommand) {
    const char* text = overview;
    for (const Topic& topic : topics) {
        if (topic.subcommand == subcommand)
            text = topic.text;
    }
    std::printf("%s%s", text, variant_options);
}

void print_version(const std::string& dialect, bool as_python) {
    std::string micro = dialect == "3.13" ? "." PYCORE_LIB_MICRO : "";
    std::printf(as_python ? "Python %s%s\n" : "pycore " PYCORE_VERSION " (Python %s%s)\n", dialect.c_str(),
                micro.c_str());
}

}  // namespace pycore::command
