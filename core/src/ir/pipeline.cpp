#include "pycore/pipeline.h"

#include <algorithm>

#include "pycore/exception.h"

#include "pycore/interpreter.h"
#include "pycore/opcode_set.h"
#include "pycore/overlay.h"
#include "pycore/tree_folding.h"
#include "runtime/plugin_table.h"

namespace pycore {
namespace {

using Passes = std::span<const Pass* const>;

#ifdef NDEBUG
constexpr bool trusts_bundled_plugins = true;
#else
constexpr bool trusts_bundled_plugins = false;
#endif

// Checking after every pass takes a sixth of the time. The emitter checks the final IR in any case.
bool checks_each_pass(Thread& thread) {
    const PluginTable& table = *thread.interpreter.plugins;
    auto is_bundled = [&](const LoadedPlugin& plugin) { return plugin.path.starts_with(table.folders.back()); };
    return !trusts_bundled_plugins || !std::ranges::all_of(table.loaded, is_bundled);
}

// Turns the pending complaint about a pass's output into one that names the pass.
Raised blame(Thread& thread, const Pass& pass) {
    if (!thread.exception_is(Exc::Exception) || thread.exception_is(Exc::RecursionError))
        return Raised{};
    Ref<Exception> complaint = thread.take_exception();
    return thread.raise(Exc::SystemError, "after pass '{}': {}", pass.name, StrOf{complaint});
}

Result<void> run_tree_passes(Thread& thread, ast::Tree& tree, Passes passes) {
    for (const Pass* pass : passes) {
        if (!pass->rewrite_tree && !pass->rewrite_tree_as)
            continue;
        TRY(pass->rewrite_tree ? pass->rewrite_tree(thread, tree) : pass->rewrite_tree_as(thread, tree, *pass));
        if ((!pass->rewrite_tree || checks_each_pass(thread)) && ast::validate(thread, tree).failed())
            return blame(thread, *pass);
    }
    return {};
}

Result<void> run_unit_passes(Thread& thread, ir::Unit& unit, Passes passes, bool checks) {
    TRY(thread.check_stack(" during compilation"));
    for (const std::unique_ptr<ir::Unit>& child : unit.children)
        TRY(run_unit_passes(thread, *child, passes, checks));
    if (checks)
        TRY(ir::entry_depths(thread, unit));
    for (const Pass* pass : passes) {
        if (!pass->rewrite_unit)
            continue;
        TRY(pass->rewrite_unit(thread, unit));
        if (checks && ir::entry_depths(thread, unit).failed())
            return blame(thread, *pass);
    }
    return {};
}

Result<std::unique_ptr<ir::Unit>> lower(Thread& thread, ast::Tree& tree, CompileOptions options, Passes passes) {
    if (options.optimize < 0)
        options.optimize = thread.interpreter.options().optimize;
    std::unique_ptr<ir::Unit> unit = TRY(TRY(active_compiler(thread))->compile(thread, tree, options));
    TRY(apply_replacements(thread, *unit));
    TRY(run_unit_passes(thread, *unit, passes, checks_each_pass(thread)));
    return unit;
}

// A copy, since a pass may run code that loads another plugin.
Result<std::vector<const Pass*>> current_passes(Thread& thread) {
    Passes passes = TRY(active_passes(thread));
    return std::vector<const Pass*>{passes.begin(), passes.end()};
}

}  // namespace

Result<void> rewrite_tree(Thread& thread, ast::Tree& tree) {
    return run_tree_passes(thread, tree, TRY(current_passes(thread)));
}

Result<void> optimize_tree(Thread& thread, ast::Tree& tree, int optimize) {
    TRY(rewrite_tree(thread, tree));
    bool is_debug = (optimize < 0 ? thread.interpreter.options().optimize : optimize) == 0;
    for (const void* folder : offers_of(thread, TreeFolder::interface))
        TRY(static_cast<const TreeFolder*>(folder)->fold(thread, tree, is_debug));
    return {};
}

Result<Ref<Code>> compile_source(Thread& thread, Source source, const CompileOptions& options) {
    ParseOptions parsing{.mode = options.mode, .flags = options.flags, .feature_version = options.feature_version};
    std::unique_ptr<ast::Tree> tree = TRY(parse(thread, std::move(source), parsing));
    return compile_tree(thread, *tree, options);
}

Result<Ref<Code>> compile_tree(Thread& thread, ast::Tree& tree, const CompileOptions& options) {
    std::vector<const Pass*> passes = TRY(current_passes(thread));
    TRY(run_tree_passes(thread, tree, passes));
    return assemble(thread, *TRY(lower(thread, tree, options, passes)));
}

Result<std::string> show_after(Thread& thread, ast::Tree& tree, const CompileOptions& options, std::string_view stage) {
    constexpr int indent = 2;
    if (stage == "parser")
        return ast::dump(thread, *tree.root, false, indent);
    std::vector<const Pass*> passes = TRY(current_passes(thread));
    auto last = std::ranges::find_if(passes, [&](const Pass* pass) { return stage == pass->name; });
    if (last == passes.end() && stage != "compiler") {
        std::string known = "parser, compiler";
        for (const Pass* pass : passes)
            known += std::string{", "} + pass->name;
        return thread.raise(plugin_error(thread), "no active pass is named '{}'; the stages are {}", stage, known);
    }
    Passes so_far = last == passes.end() ? Passes{} : Passes{passes.begin(), last + 1};
    bool shows_tree = !so_far.empty() && !so_far.back()->rewrite_unit;
    TRY(run_tree_passes(thread, tree, shows_tree ? so_far : Passes{passes}));
    if (shows_tree)
        return ast::dump(thread, *tree.root, false, indent);
    return ir::to_text(thread, *TRY(lower(thread, tree, options, so_far)));
}

}  // namespace pycore
