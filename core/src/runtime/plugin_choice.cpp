// Turns a variant's choices into the active parts of the pipeline. Default parts load when first needed, so that a
// cached program pays for none of them. Any other choice loads at start-up, so that a bad one is refused at once.
#include <algorithm>

#include "pycore/attributes.h"
#include "pycore/catalog.h"
#include "pycore/files.h"
#include "pycore/importing.h"
#include "pycore/opcode_set.h"
#include "pycore/tier.h"
#include "runtime/fingerprint.h"
#include "runtime/plugin_table.h"

namespace pycore {
namespace {

// The bundled plugin that runs passes written in Python. It reads the variant to find them.
constexpr std::string_view python_passes = "python";

struct Choice {
    std::string_view kind;  // Empty for an extra plugin.
    std::string_view name;
};

bool is_python(std::string_view plugin) { return plugin.ends_with(".py"); }

bool has_dialect_plugin(const Variant& variant) { return variant.dialect != Variant{}.dialect; }

// Whether the pipeline is the dialect's own, whose parts are known to fit.
bool is_usual(const Variant& variant) {
    std::string text = variant.to_text();
    return std::ranges::all_of(files::split(text, '\n'), [](std::string_view line) {
        return line.empty() || line.starts_with("jit ") || line.starts_with("dialect ");
    });
}

std::vector<Choice> pipeline_choices(const Variant& variant) {
    std::vector<Choice> choices{{"tokenizer", variant.tokenizer},
                                {"parser", variant.parser},
                                {"compiler", variant.compiler},
                                {"opcodes", variant.opcodes}};
    if (has_dialect_plugin(variant))
        choices.push_back({"dialect", variant.dialect});
    for (const std::string& pass : variant.passes)
        choices.push_back({"pass", pass});
    for (const std::string& plugin : variant.plugins)
        choices.push_back({"", plugin});
    return choices;
}

Result<const Part*> chosen_part(Thread& thread, std::string_view kind, std::string_view name) {
    const PluginTable& table = *thread.interpreter.plugins;
    if (const Part* part = find_part(table, kind, name))
        return part;
    const LoadedPlugin* plugin = TRY(install_plugin(thread, kind, name));
    if (const Part* part = find_part(table, kind, *plugin))
        return part;
    return thread.raise(plugin_error(thread), "plugin {} gives no {}", plugin->path, kind);
}

template <class Definition>
Result<const Definition*> activate(Thread& thread, const Definition*& active, std::string_view kind,
                                   std::string_view name) {
    if (!active)
        active = static_cast<const Definition*>(TRY(chosen_part(thread, kind, name))->definition);
    return active;
}

Result<void> activate_pipeline(Thread& thread) {
    TRY(active_tokenizer(thread));
    TRY(active_parser(thread));
    TRY(active_compiler(thread));
    TRY(active_passes(thread));
    return {};
}

// Loading a plugin checks the settings that name it. This finds those that name no plugin in use.
Result<void> check_setting_owners(Thread& thread) {
    const PluginTable& table = *thread.interpreter.plugins;
    for (const auto& [key, value] : thread.interpreter.variant().settings) {
        std::string owner = key.substr(0, key.find('.'));
        if (std::any_of(table.loaded.begin(), table.loaded.end(),
                        [&](const LoadedPlugin& plugin) { return plugin.info->name == owner; }))
            continue;
        if (find_plugin(table, "module", owner).empty())
            return thread.raise(plugin_error(thread), "setting {} is for plugin '{}', which is not in use", key, owner);
        TRY(load_plugin(thread, "module", owner));
    }
    return {};
}

bool is_tier_setting(std::string_view key) { return key.starts_with("jit."); }

// Its settings may change how code is linked, so with any it loads at once.
Result<void> choose_tier(Thread& thread) {
    expect_tier(thread);
    const auto& settings = thread.interpreter.variant().settings;
    if (std::any_of(settings.begin(), settings.end(), [](const auto& each) { return is_tier_setting(each.first); }))
        return load_plugin(thread, "tier", "jit");
    return {};
}

Result<void> install_extras(Thread& thread) {
    for (const std::string& name : thread.interpreter.variant().plugins) {
        if (!is_python(name))
            TRY(install_plugin(thread, "", name))->is_extra = true;
        else if (!files::is_file(name))
            return thread.raise(plugin_error(thread), "plugin '{}' was not found", name);
    }
    return {};
}

Result<void> check_module_replacements(Thread& thread) {
    for (const auto& [name, replacement] : thread.interpreter.variant().modules) {
        if (is_python(replacement) && !files::is_file(replacement))
            return thread.raise(plugin_error(thread), "the replacement for {}, {}, was not found", name, replacement);
        if (replacement != "none" && !is_python(replacement))
            TRY(chosen_part(thread, "module", replacement));
    }
    return {};
}

CatalogEntry catalog_entry(const std::string& path) {
    CatalogEntry entry;
    std::string_view stem = files::base_name(path);
    stem = stem.substr(0, stem.rfind('.'));
    std::string_view kind = stem.substr(0, stem.find('-'));
    bool has_kind =
        kind != stem && std::find(std::begin(plugin_kinds), std::end(plugin_kinds), kind) != std::end(plugin_kinds);
    entry.kind = has_kind ? kind : "plugin";
    entry.name = has_kind ? stem.substr(kind.size() + 1) : stem;
    entry.path = path;
    if (!is_python(path))
        entry.info = open_plugin(path, entry.problem);
    return entry;
}

}  // namespace

Result<const Tokenizer*> active_tokenizer(Thread& thread) {
    return activate(thread, thread.interpreter.plugins->tokenizer, "tokenizer", thread.interpreter.variant().tokenizer);
}

Result<const Parser*> active_parser(Thread& thread) {
    return activate(thread, thread.interpreter.plugins->parser, "parser", thread.interpreter.variant().parser);
}

Result<const Compiler*> active_compiler(Thread& thread) {
    return activate(thread, thread.interpreter.plugins->compiler, "compiler", thread.interpreter.variant().compiler);
}

Result<std::span<const Pass* const>> active_passes(Thread& thread) {
    PluginTable& table = *thread.interpreter.plugins;
    if (!table.passes) {
        std::vector<const Pass*> chosen;
        for (const std::string& name : thread.interpreter.variant().passes)
            chosen.push_back(static_cast<const Pass*>(TRY(chosen_part(thread, "pass", name))->definition));
        std::vector<const Pass*> passes;
        for (const Part& part : table.parts) {
            const auto* pass = static_cast<const Pass*>(part.definition);
            if (part.kind == "pass" && part.plugin->is_extra && std::count(chosen.begin(), chosen.end(), pass) == 0)
                passes.push_back(pass);
        }
        passes.insert(passes.end(), chosen.begin(), chosen.end());
        table.passes = std::move(passes);
    }
    return std::span<const Pass* const>{*table.passes};
}

Result<void> Registry::require(std::string_view kind, std::string_view name) {
    const PluginTable& table = *thread.interpreter.plugins;
    std::string path = find_plugin(table, kind, name);
    for (Choice choice : pipeline_choices(thread.interpreter.variant())) {
        if (!choice.kind.empty() && choice.kind != kind)
            continue;
        if (choice.name == name || (!path.empty() && find_plugin(table, choice.kind, choice.name) == path))
            return {};
    }
    std::string_view option = kind == "pass"                                 ? "passes"
                              : Variant::is_option(kind) && kind != "module" ? kind
                                                                             : "plugin";
    return thread.raise(plugin_error(thread), "plugin '{}' needs --{} {}", plugin_.info->name, option, name);
}

Result<void> install_dialect(Thread& thread) {
    const Variant& variant = thread.interpreter.variant();
    return has_dialect_plugin(variant) ? load_plugin(thread, "dialect", variant.dialect) : Result<void>{};
}

Result<void> assemble_variant(Thread& thread) {
    const Variant& variant = thread.interpreter.variant();
    // Overlays add to a set that is already there. Failing that, an extra plugin may be the set itself.
    if (!variant.plugins.empty() && !find_plugin(*thread.interpreter.plugins, "opcodes", variant.opcodes).empty())
        TRY(load_plugin(thread, "opcodes", variant.opcodes));
    TRY(install_extras(thread));
    const Part* opcodes = TRY(chosen_part(thread, "opcodes", variant.opcodes));
    TRY(activate_opcodes(thread, *static_cast<const OpcodeSet*>(opcodes->definition)));
    if (variant.jit)
        TRY(choose_tier(thread));
    if (is_usual(variant))
        return {};
    TRY(activate_pipeline(thread));
    TRY(check_module_replacements(thread));
    return check_setting_owners(thread);
}

Result<void> run_python_plugins(Thread& thread) {
    const std::vector<std::string>& plugins = thread.interpreter.variant().plugins;
    if (std::none_of(plugins.begin(), plugins.end(), is_python))
        return {};
    // What they import is compiled without them, and so is cached under another fingerprint.
    TRY(install_plugin(thread, "pass", python_passes))->is_extra = true;
    thread.interpreter.plugins->has_python_passes = true;
    thread.interpreter.plugins->passes.reset();
    thread.interpreter.plugins->fingerprint.reset();
    Owned implementation = sys_namespace(thread).get_name(thread, "implementation");
    return implementation ? set_attr(thread, implementation, "cache_tag", Str::from(thread, cache_tag(thread)))
                          : Result<void>{};
}

Result<const void*> part_named(Thread& thread, std::string_view kind, std::string_view name_or_path) {
    return TRY(chosen_part(thread, kind, name_or_path))->definition;
}

uint64_t code_fingerprint(Thread& thread) {
    PluginTable& table = *thread.interpreter.plugins;
    if (table.fingerprint)
        return *table.fingerprint;
    const Variant& variant = thread.interpreter.variant();
    uint64_t hash = stable_hash(build_identity(core_library_path()));
    for (Choice choice : pipeline_choices(variant)) {
        const Part* part = find_part(table, choice.kind, choice.name);
        if (is_python(choice.name) && !table.has_python_passes)
            continue;
        if (!is_plugin_path(choice.name))
            hash = stable_hash(choice.name, hash);
        hash =
            stable_hash(build_identity(part ? part->plugin->path : find_plugin(table, choice.kind, choice.name)), hash);
    }
    for (const auto& [key, value] : variant.settings) {
        if (is_tier_setting(key))
            continue;
        // A setting may name a file, such as a grammar, whose contents shape the code.
        bool names_file = value.starts_with('/') && files::is_file(value);
        hash = stable_hash(names_file ? build_identity(value) : value, stable_hash(key, hash));
    }
    table.fingerprint = hash;
    return hash;
}

std::vector<CatalogEntry> plugin_catalog(Thread& thread) {
    const PluginTable& table = *thread.interpreter.plugins;
    std::vector<std::string> active;
    for (Choice choice : pipeline_choices(thread.interpreter.variant()))
        active.push_back(find_plugin(table, choice.kind, choice.name));
    if (thread.interpreter.variant().jit)
        active.push_back(find_plugin(table, "tier", "jit"));
    for (const LoadedPlugin& plugin : table.loaded)
        active.push_back(plugin.path);

    std::vector<std::string> paths;
    for (const std::string& folder : table.folders) {
        for (const std::string& file : files::list(folder)) {
            if (file.ends_with(".so"))
                paths.push_back(files::join(folder, file));
        }
    }
    paths.insert(paths.end(), active.begin(), active.end());

    std::vector<CatalogEntry> catalog;
    for (auto path = paths.begin(); path != paths.end(); ++path) {
        if (path->empty() || std::find(paths.begin(), path, *path) != path)
            continue;
        catalog.push_back(catalog_entry(*path));
        catalog.back().is_active = std::find(active.begin(), active.end(), *path) != active.end();
    }
    return catalog;
}

}  // namespace pycore
