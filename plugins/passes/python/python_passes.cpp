// Runs the AST passes that are written in Python: each `--plugin NAME.py` defines rewrite(tree, filename).
#include <deque>

#include "pycore/api.h"
#include "pycore/interpreter.h"
#include "pycore/pipeline.h"

namespace pycore {
namespace {

struct ScriptPass : Pass {
    std::string stem;
    Owned rewrite;
    Owned fix_missing_locations;
};

struct State {
    std::deque<ScriptPass> passes;
};

ParseMode mode_of(const ast::Mod& root) {
    if (root.is<ast::Module>())
        return ParseMode::Module;
    if (root.is<ast::Interactive>())
        return ParseMode::Interactive;
    return root.is<ast::Expression>() ? ParseMode::Expression : ParseMode::FunctionType;
}

Result<void> run_script(Thread& thread, ast::Tree& tree, const Pass& self) {
    const auto& pass = static_cast<const ScriptPass&>(self);
    Owned given = TRY(ast::to_objects(thread, tree));
    Owned returned = TRY(call(thread, pass.rewrite, given, tree.filename));
    Value rewritten = returned.is_none() ? given : returned;
    if (!TRY(ast::is_ast_object(thread, rewritten)))
        return thread.raise(Exc::TypeError, "pass '{}' must return a tree or None, not {}", pass.name,
                            TypeName{rewritten});
    TRY(call(thread, pass.fix_missing_locations, rewritten));
    const auto* objects = static_cast<const AstObjects*>(offers_of(thread, AstObjects::interface).back());
    return objects->from_objects(thread, rewritten, mode_of(*tree.root), tree);
}

Result<Owned> load_rewrite(Thread& thread, const std::string& path, const std::string& stem) {
    Ref<Str> filename = Str::from(thread, path);
    Owned file = TRY(call(thread, TRY(import_attr(thread, "_io", "open_code")), filename));
    Owned bytes = TRY(call_method(thread, file, "read"));
    TRY(call_method(thread, file, "close"));
    Source source =
        TRY(Source::decode(thread, TRY(Buffer::of(thread, bytes)).view(), Source::Origin::Bytes, *filename));
    Ref<Module> module = TRY(Module::create(thread, *Str::from(thread, stem)));
    TRY(module->add(thread, "__file__", filename));
    TRY(module->add(thread, "__builtins__", builtins_namespace(thread)));
    // Dataclasses and the like look their module up.
    TRY(loaded_modules(thread).set_default(thread, intern(thread, stem), module));
    TRY(run_code(thread, *TRY(compile_source(thread, std::move(source))), module->globals(), module->globals()));
    Value rewrite = module->globals().get_name(thread, "rewrite");
    if (!rewrite || !is_callable(thread, rewrite))
        return thread.raise(plugin_error(thread), "{} is not a plugin: it defines no rewrite(tree, filename)", path);
    return rewrite;
}

Result<void> install(Registry& registry) {
    constexpr std::string_view suffix = ".py";
    Thread& thread = registry.thread;
    Owned fix_missing_locations = TRY(import_attr(thread, "ast", "fix_missing_locations"));
    std::deque<ScriptPass>& passes = thread.state<State>().passes;
    for (const std::string& path : thread.interpreter.variant().plugins) {
        if (!path.ends_with(suffix))
            continue;
        size_t start = path.rfind('/') + 1;
        ScriptPass& pass = passes.emplace_back();
        pass.stem = path.substr(start, path.size() - suffix.size() - start);
        pass.name = pass.stem.c_str();
        pass.rewrite_tree_as = run_script;
        pass.rewrite = TRY(load_rewrite(thread, path, pass.stem));
        pass.fix_missing_locations = fix_missing_locations;
        TRY(registry.add(pass));
    }
    return {};
}

}  // namespace
}  // namespace pycore

PYCORE_PLUGIN(.name = "python", .summary = "Runs AST passes that are written in Python.", .install = pycore::install)
