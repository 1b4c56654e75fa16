// Modules that are not found on sys.path: those of plugins, of the host, and the variant's replacements.
#include <algorithm>

#include "imports/import_state.h"
#include "pycore/call.h"
#include "pycore/catalog.h"
#include "pycore/extensions.h"
#include "pycore/files.h"
#include "pycore/pipeline.h"
#include "pycore/trace.h"
#include "runtime/plugin_table.h"

namespace pycore {
namespace {

constexpr std::string_view package_suffix = ".__init__";

const std::string* value_in(const std::map<std::string, std::string>& table, std::string_view key) {
    auto found = table.empty() ? table.end() : table.find(std::string{key});
    return found == table.end() ? nullptr : &found->second;
}

const std::string* replacement_of(Thread& thread, std::string_view name) {
    return value_in(thread.interpreter.variant().modules, name);
}

const std::string* host_package(Thread& thread, std::string_view name) {
    return value_in(thread.interpreter.configuration.host.source_modules, std::string{name}.append(package_suffix));
}

const std::string* host_source(Thread& thread, std::string_view name) {
    const std::string* source = value_in(thread.interpreter.configuration.host.source_modules, name);
    return source ? source : host_package(thread, name);
}

std::string bundled_path(Thread& thread, std::string_view name) {
    return files::join(thread.interpreter.plugins->folders.back(), "module-" + std::string{name} + ".so");
}

// The bundled module plugins are the default dialect's.
bool is_hidden(Thread& thread, std::string_view name, const std::string& plugin_path) {
    const ImportSystem* system = import_state(thread).replacement;
    return system && name != system->builtins_name && plugin_path == bundled_path(thread, name);
}

// A plugin that was found on sys.path does not make its modules built-in.
bool is_native_module(Thread& thread, const Part& part) {
    return part.kind == "module" && !is_hidden(thread, part.name, part.plugin->path) &&
           (part.plugin->is_extra || !part.plugin->path.ends_with(extension_suffix()));
}

const ModuleSpec* registered_spec(Thread& thread, std::string_view name) {
    for (const ModuleSpec* spec : thread.interpreter.configuration.host.native_modules) {
        if (spec->name == name)
            return spec;
    }
    for (const Part& part : thread.interpreter.plugins->parts) {
        if (part.name == name && is_native_module(thread, part))
            return static_cast<const ModuleSpec*>(part.definition);
    }
    return nullptr;
}

// The module of that name that the plugin gives, or else its first.
Result<const ModuleSpec*> spec_from_plugin(Thread& thread, std::string_view plugin_name, std::string_view name) {
    const LoadedPlugin* plugin = TRY(install_plugin(thread, "module", plugin_name));
    const Part* chosen = find_part(*thread.interpreter.plugins, "module", *plugin);
    for (const Part& part : thread.interpreter.plugins->parts) {
        if (part.plugin == plugin && part.kind == "module" && part.name == name)
            chosen = &part;
    }
    if (!chosen)
        return thread.raise(plugin_error(thread), "plugin {} gives no module", plugin->path);
    return static_cast<const ModuleSpec*>(chosen->definition);
}

Result<void> apply_spec(Thread& thread, Module& module, const ModuleSpec& spec) {
    TRY(module.globals().reserve(thread, module.globals().length() + std::ssize(spec.functions)));
    if (spec.doc)
        TRY(module.add(thread, "__doc__", Str::from(thread, spec.doc)));
    TRY(add_functions(thread, module, spec.functions));
    return spec.initialize ? spec.initialize(thread, module) : Result<void>{};
}

const char* builtins_name(Thread& thread) {
    const ImportSystem* system = import_state(thread).replacement;
    return system ? system->builtins_name : "builtins";
}

Result<void> fill_module(Thread& thread, Module& module, const std::string& name) {
    load_events(thread).push_back({"module", name, ""});
    if (const std::string* replacement = replacement_of(thread, name)) {
        if (!replacement->ends_with(".py"))
            return apply_spec(thread, module, *TRY(spec_from_plugin(thread, *replacement, name)));
        return run_file(thread, *replacement, module.globals());
    }
    if (const std::string* source = host_source(thread, name)) {
        Ref<Str> filename = Str::from(thread, "<" + name + ">");
        return run_in_module(thread, *TRY(compile_text(thread, *source, *filename, Source::Origin::Text)),
                             module.globals());
    }
    const ModuleSpec* spec = registered_spec(thread, name);
    return apply_spec(thread, module, *(spec ? spec : TRY(spec_from_plugin(thread, name, name))));
}

Result<void> prepare_module(Thread& thread, Module& module, const Str& name) {
    if (!import_state(thread).replacement)
        TRY(module.add(thread, "__package__", *thread.builtins.empty_str));
    TRY(defer_spec(thread, module, {Origin::Type::Native, name, nullptr}));
    return loaded_modules(thread).set(thread, name, module);
}

}  // namespace

bool is_dropped(Thread& thread, std::string_view name) {
    const std::string* replacement = replacement_of(thread, name);
    return replacement && *replacement == "none";
}

bool has_native_module(Thread& thread, std::string_view name) {
    if (replacement_of(thread, name))
        return !is_dropped(thread, name);
    if (host_source(thread, name) || registered_spec(thread, name))
        return true;
    if (name.find_first_of(std::string_view{"./\0", 3}) != std::string_view::npos)
        return false;
    std::string path = find_plugin(*thread.interpreter.plugins, "module", name);
    return !path.empty() && !is_hidden(thread, name, path);
}

bool has_bundled_module(Thread& thread, std::string_view name) { return files::is_file(bundled_path(thread, name)); }

void replace_import_system(Thread& thread, const ImportSystem& system) { import_state(thread).replacement = &system; }
const ImportSystem* replaced_import_system(Thread& thread) { return import_state(thread).replacement; }

std::vector<std::string> native_module_names(Thread& thread) {
    constexpr std::string_view prefix = "module-";
    const Configuration& configuration = thread.interpreter.configuration;
    std::vector<std::string> names;
    for (const std::string& folder : thread.interpreter.plugins->folders) {
        for (const std::string& file : files::list(folder)) {
            if (!file.starts_with(prefix) || !file.ends_with(".so"))
                continue;
            std::string name = file.substr(prefix.size(), file.size() - prefix.size() - 3);
            if (!is_hidden(thread, name, files::join(folder, file)))
                names.push_back(std::move(name));
        }
    }
    for (const Part& part : thread.interpreter.plugins->parts) {
        if (is_native_module(thread, part))
            names.emplace_back(part.name);
    }
    for (const ModuleSpec* spec : configuration.host.native_modules)
        names.emplace_back(spec->name);
    for (const auto& [name, source] : configuration.host.source_modules)
        names.push_back(name.substr(0, name.size() - (name.ends_with(package_suffix) ? package_suffix.size() : 0)));
    for (const auto& [name, replacement] : configuration.variant.modules)
        names.push_back(name);
    std::erase_if(names, [&](const std::string& name) { return is_dropped(thread, name); });
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

Result<Ref<Module>> create_native_module(Thread& thread, const Str& name) {
    ImportState& state = import_state(thread);
    std::string text = name.utf8();
    if (text == "sys" || text == builtins_name(thread))
        return text == "sys" ? state.sys : state.builtins;
    Ref<Module> module = TRY(Module::create(thread, name));
    bool is_package = host_package(thread, text) != nullptr;
    size_t last_dot = text.rfind('.');
    size_t package_length = is_package ? text.size() : last_dot == std::string::npos ? 0 : last_dot;
    if (!state.replacement)
        TRY(module->add(thread, "__package__", Str::from(thread, text.substr(0, package_length))));
    if (is_package)
        TRY(module->add(thread, "__path__", make<List>(thread)));
    state.fresh_modules.push_back({module, std::move(text)});
    return module;
}

Result<void> initialize_native_module(Thread& thread, Module& module) {
    auto& fresh = import_state(thread).fresh_modules;
    auto found = std::find_if(fresh.begin(), fresh.end(),
                              [&](const ImportState::FreshModule& entry) { return entry.module.get() == &module; });
    if (found == fresh.end())
        return {};
    ImportState::FreshModule taken = std::move(*found);
    fresh.erase(found);
    return taken.extension ? apply_spec(thread, module, *taken.extension) : fill_module(thread, module, taken.name);
}

Result<void> initialize_as_bundled(Thread& thread, Module& module, std::string_view name) {
    return apply_spec(thread, module, *TRY(spec_from_plugin(thread, bundled_path(thread, name), name)));
}

Result<void> create_first_modules(Thread& thread) {
    ImportState& state = import_state(thread);
    state.modules = make<Dict>(thread);
    state.sys = TRY(Module::create(thread, thread.name<"sys">()));
    Ref<Str> name = intern(thread, builtins_name(thread));
    state.builtins = TRY(Module::create(thread, *name));
    TRY(prepare_module(thread, *state.sys, thread.name<"sys">()));
    TRY(prepare_module(thread, *state.builtins, *name));

    const Interpreter& interpreter = thread.interpreter;
    Ref<List> path = make<List>(thread);
    for (const std::string& folder : interpreter.options().module_folders)
        TRY(path->append(thread, Str::from(thread, folder)));
    TRY(path->append(thread, Str::from(thread, interpreter.folders.overlay)));
    TRY(path->append(thread, Str::from(thread, interpreter.folders.lib)));
    TRY(state.sys->add(thread, "path", path));
    return state.sys->add(thread, "modules", state.modules);
}

Result<void> initialize_first_modules(Thread& thread) {
    ImportState& state = import_state(thread);
    const std::pair<Module*, std::string> first_modules[] = {{state.builtins.get(), builtins_name(thread)},
                                                             {state.sys.get(), "sys"}};
    // Python code cannot run without these two, so a replacement written in Python edits the bundled module.
    auto is_edited = [&](const std::string& name) {
        const std::string* replacement = replacement_of(thread, name);
        return replacement && replacement->ends_with(".py");
    };
    for (const auto& [name, replacement] : thread.interpreter.variant().modules) {
        if (replacement == "none")
            TRY(state.modules->set_name(thread, name, None));
    }
    for (const auto& [module, name] : first_modules) {
        if (!is_dropped(thread, name))
            TRY(is_edited(name) ? initialize_as_bundled(thread, *module, name) : fill_module(thread, *module, name));
    }
    if (!state.replacement && !is_dropped(thread, "builtins") && !is_dropped(thread, "_io"))
        TRY(state.builtins->add(thread, "open", TRY(import_attr(thread, "_io", "open"))));
    state.original_import = state.builtins->globals().get_name(thread.name<"__import__">());
    for (const auto& [module, name] : first_modules) {
        if (is_edited(name))
            TRY(fill_module(thread, *module, name));
    }
    state.original_builtins = TRY(state.builtins->globals().copy(thread));
    // CPython adds it later, so a finalizer at shutdown has it only if the program kept a reference.
    if (!state.replacement)
        TRY(state.original_builtins->pop(thread, thread.name<"open">()));

    Ref<Module> main = TRY(Module::create(thread, thread.name<"__main__">()));
    if (!state.replacement)
        TRY(main->add(thread, "__annotations__", make<Dict>(thread)));
    TRY(main->add(thread, "__builtins__", state.builtins));
    TRY(defer_spec(thread, *main, {Origin::Type::Main, thread.name<"__main__">(), nullptr}));
    return state.modules->set(thread, thread.name<"__main__">(), main);
}

Dict& builtins_namespace(Thread& thread) { return import_state(thread).builtins->globals(); }
Dict& sys_namespace(Thread& thread) { return import_state(thread).sys->globals(); }
Dict& loaded_modules(Thread& thread) { return *import_state(thread).modules; }

}  // namespace pycore
