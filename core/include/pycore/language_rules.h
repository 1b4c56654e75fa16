// Where a dialect's source may mean something other than Python 3's. The core and the compiler read these, so that one
// lowering serves every dialect. The defaults are Python 3.13's. Intrinsics are given by name.
#pragma once

#include "pycore/pipeline.h"

namespace pycore {

// What `from __future__ import` accepts.
struct FutureFeature {
    std::string_view name;
    uint32_t flag = 0;  // In co_flags and compile()'s flags. 0 if it is always in force.
};

// For a dialect in which a caught exception stays current until the function that caught it ends.
struct LastingExceptions {
    const char* enter_handler;  // exception -> the arguments for __exit__. It is now the current one.
    const char* accept;         // exception -> what the clause's name is bound to, and stays bound to
    // The operands of `raise`, which the tree holds as one Tuple -> exception. There is one for each count.
    // Those for none and for three give it its traceback, so it is raised without adding to that.
    const char* to_raise[4];
};

// For a dialect in which a function may gain variables as it runs, by `import *` or by an intrinsic.
struct OpenScopes {
    const char* load_name;      // name -> x, for a name that such a function does not bind
    const char* exec;           // An IntrinsicCall of either of these two opens the scope.
    const char* exec_in_place;  // This one is refused where closures could not see what it binds.
    // These copy a function's variables to the dict that stands for them, and back. They run around a trace function.
    Result<void> (*export_variables)(Thread&, Frame&);
    Result<void> (*import_variables)(Thread&, Frame&);
};

struct LanguageRules {
    // Source. If set, this replaces the checks and the transcoding that follow finding the declared encoding.
    Result<void> (*settle_encoding)(Thread&, Source&, Source::Origin) = nullptr;
    bool errors_have_ranges = true;  // Otherwise a SyntaxError has one offset, in bytes, where the fault ends.

    // Features. No list means 3.13's.
    std::span<const FutureFeature> future_features{};
    uint32_t future_flags = CompileOptions::future_flags;
    uint32_t true_division_flag = 0;    // If not 0, `/` is BinaryOp::ClassicDivide unless this is in force.
    uint32_t absolute_import_flag = 0;  // If not 0, imports have level -1 unless this is in force.

    // Scopes.
    bool list_comprehensions_leak = false;    // They have no scope, and the other kinds have a frame of their own.
    bool classes_describe_themselves = true;  // With __class__ cells, __qualname__ and __firstlineno__.
    bool late_global_is_error = true;         // Otherwise `global` after a use is a warning.
    bool may_delete_cells = true;
    bool parameters_unpack = false;  // An Arg's annotation is the tuple of names that its value is unpacked into.
    const OpenScopes* open_scopes = nullptr;

    // Statements and expressions.
    bool has_boolean_keywords = true;  // Otherwise True and False are names.
    bool generators_return_values = true;
    bool stop_ends_generators = false;  // Otherwise a StopIteration that leaves one becomes a RuntimeError.
    bool may_continue_in_finally = true;
    uint32_t max_nested_blocks = 21;
    bool evaluates_as_written = true;  // Otherwise a dict's value precedes its key, and keywords precede *arguments.
    bool cleans_docstrings = true;
    bool warns_of_literals = true;       // Of one that is called, wrongly indexed or tested with `is`.
    bool lines_only_advance = false;     // Within a statement, an operation is on the last line reached so far.
    const char* store_slice = nullptr;   // x, container, start, stop -> ; for a slice with one colon
    const char* delete_slice = nullptr;  // container, start, stop ->
    const LastingExceptions* lasting_exceptions = nullptr;
};

// A dialect assigns to this when it is installed.
LanguageRules& language_rules(Thread& thread);

// Two names of IntrinsicCall that the compiler knows, for a statement that is made of several calls.
// The operands are IntrinsicCalls, which run in turn. No result is kept, nor printed at the prompt.
inline constexpr std::string_view each_call = "<each>";
// The same, but the first operand is any expression. It is evaluated once, and is the last operand of every call.
inline constexpr std::string_view each_call_with = "<each with>";

}  // namespace pycore
