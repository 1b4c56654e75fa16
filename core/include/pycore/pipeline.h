// From source to a code object: source -> AST -> AST passes -> compiler -> IR -> IR passes -> opcode set.
#pragma once

#include "pycore/ir.h"
#include "pycore/syntax.h"

namespace pycore {

struct CompileOptions {
    // The bits of __future__ features that are in force from the start, and that co_flags shows.
    static constexpr uint32_t future_flags = 0x1fe0000;
    static constexpr uint32_t future_barry_as_bdfl = 0x400000;
    static constexpr uint32_t future_annotations = 0x1000000;
    static constexpr uint32_t allow_top_level_await = 0x2000;

    ParseMode mode = ParseMode::Module;
    uint32_t flags = 0;  // As compile() takes them.
    int optimize = -1;   // 1 drops asserts and 2 docstrings too. -1 is the interpreter's level.
    int feature_version = 13;
};

struct Compiler {
    const char* name = nullptr;
    // `options.optimize` is never -1 here.
    Result<std::unique_ptr<ir::Unit>> (*compile)(Thread&, ast::Tree&, const CompileOptions&) = nullptr;
};

// Has one of the three functions.
struct Pass {
    const char* name = nullptr;
    Result<void> (*rewrite_tree)(Thread&, ast::Tree&) = nullptr;
    // Called for each unit, children first. The IR is verified afterwards.
    Result<void> (*rewrite_unit)(Thread&, ir::Unit&) = nullptr;
    // For passes that share a function and keep their own data in a derived struct.
    Result<void> (*rewrite_tree_as)(Thread&, ast::Tree&, const Pass& self) = nullptr;
};

Result<Ref<Code>> compile_source(Thread& thread, Source source, const CompileOptions& options = {});
// All the steps after parsing. Passes may change the tree.
Result<Ref<Code>> compile_tree(Thread& thread, ast::Tree& tree, const CompileOptions& options = {});
Result<void> rewrite_tree(Thread& thread, ast::Tree& tree);  // Only the passes on the tree.
// The program as text, as the named pass leaves it: a tree or IR. "parser" and "compiler" name those two stages.
Result<std::string> show_after(Thread& thread, ast::Tree& tree, const CompileOptions& options, std::string_view stage);

}  // namespace pycore
