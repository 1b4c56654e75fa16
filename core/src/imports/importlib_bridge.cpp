// Loads Lib's importlib when a program first looks at its state, and hands it what was imported before.
#include <algorithm>

#include "imports/import_state.h"
#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/files.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"

namespace pycore {
namespace {

using Importlib = ImportState::Importlib;

constexpr std::string_view hook_names[] = {"meta_path", "path_hooks", "path_importer_cache"};
// The warnings module and tracebacks know importlib's frames by this name.
constexpr std::string_view frozen_prefix = "<frozen importlib._bootstrap";

Result<Ref<Module>> run_bootstrap_module(Thread& thread, std::string_view name, const std::string& suffix) {
    std::string path = files::join(thread.interpreter.folders.lib, "importlib/_bootstrap" + suffix + ".py");
    Ref<Code> code = TRY(code_of_file(thread, path));
    rename_code_file(*code, *Str::from(thread, std::string{frozen_prefix} + suffix + ">"));
    Ref<Module> module = TRY(Module::create(thread, *Str::from(thread, name)));
    TRY(module->add(thread, "__package__", *thread.builtins.empty_str));
    TRY(loaded_modules(thread).set_name(thread, name, module));
    TRY(run_in_module(thread, *code, module->globals()));
    return module;
}

Result<Owned> make_file_spec(Thread& thread, const Origin& origin) {
    const ImportState& state = import_state(thread);
    if (!origin.path->is_ascii() || !origin.path->bytes().ends_with(".py"))
        return call_method(thread, state.external, "spec_from_file_location", origin.name, origin.path);
    Owned loader = TRY(call_method(thread, state.external, "SourceFileLoader", origin.name, origin.path));
    Owned spec = TRY(call_method(thread, state.bootstrap, "ModuleSpec", origin.name, loader));
    TRY(set_attr(thread, spec, thread.name<"origin">(), origin.path));
    TRY(set_attr(thread, spec, thread.name<"has_location">(), True));
    return spec;
}

Result<Owned> make_spec(Thread& thread, Module& module, const Origin& origin) {
    const ImportState& state = import_state(thread);
    Owned spec;
    if (origin.type == Origin::Type::File) {
        spec = TRY(make_file_spec(thread, origin));
    } else {
        Owned importer = TRY(get_attr(thread, state.bootstrap, "BuiltinImporter"));
        spec = TRY(call_method(thread, state.bootstrap, "ModuleSpec", origin.name, importer));
        TRY(set_attr(thread, spec, "origin", thread.name<"built-in">()));
    }
    if (Owned package_path = module.globals().get_name(thread.name<"__path__">()))
        TRY(set_attr(thread, spec, "submodule_search_locations", package_path));
    if (is_being_imported(thread, *origin.name))
        TRY(set_attr(thread, spec, "_initializing", True));
    return spec;
}

Result<Owned> main_loader(Thread& thread, const Origin& origin) {
    const ImportState& state = import_state(thread);
    if (!origin.path || origin.path->equals("<stdin>"))
        return get_attr(thread, state.bootstrap, "BuiltinImporter");
    const char* loader = origin.path->utf8().ends_with(".pyc") ? "SourcelessFileLoader" : "SourceFileLoader";
    return call_method(thread, state.external, loader, origin.name, origin.path);
}

// Leaves alone whatever a module has assigned to these names itself.
Result<void> give_spec(Thread& thread, Module& module, const Origin& origin) {
    Dict& globals = module.globals();
    if (origin.type == Origin::Type::Main) {
        TRY(globals.set_default(thread, thread.name<"__loader__">(), TRY(main_loader(thread, origin))));
        return {};
    }
    Owned spec = TRY(make_spec(thread, module, origin));
    TRY(globals.set_default(thread, thread.name<"__loader__">(), TRY(get_attr(thread, spec, "loader"))));
    TRY(globals.set_default(thread, thread.name<"__spec__">(), spec));
    return {};
}

Result<void> give_frozen_spec(Thread& thread, Module& module) {
    Value bootstrap = import_state(thread).bootstrap;
    Owned importer = TRY(get_attr(thread, bootstrap, "FrozenImporter"));
    Owned spec = TRY(call_method(thread, bootstrap, "ModuleSpec", TRY(get_attr(thread, module, "__name__")), importer));
    TRY(set_attr(thread, spec, "origin", thread.name<"frozen">()));
    TRY(module.add(thread, "__loader__", importer));
    return module.add(thread, "__spec__", spec);
}

// With what importlib's _setup() and _install() would give them, but for the specs and the hooks.
Result<void> run_bootstrap_modules(Thread& thread) {
    ImportState& state = import_state(thread);
    Ref<Module> bootstrap = TRY(run_bootstrap_module(thread, "_frozen_importlib", ""));
    state.bootstrap = bootstrap;
    TRY(bootstrap->add(thread, "_get_module_lock", module_lock_factory(thread)));
    TRY(explain_extensions_in(thread, *bootstrap));
    TRY(bootstrap->add(thread, "sys", state.sys));
    for (const char* needed : {"_imp", "_thread", "_warnings", "_weakref"})
        TRY(bootstrap->add(thread, needed, TRY(import_module(thread, needed))));
    TRY(bootstrap->add(thread, "_blocking_on", TRY(call_method(thread, bootstrap, "_WeakValueDictionary"))));
    Ref<Module> external = TRY(run_bootstrap_module(thread, "_frozen_importlib_external", "_external"));
    TRY(external->add(thread, "_bootstrap", bootstrap));
    TRY(bootstrap->add(thread, "_bootstrap_external", external));
    TRY(give_frozen_spec(thread, *bootstrap));
    TRY(give_frozen_spec(thread, *external));
    state.external = external;
    note_standard_classes(thread);
    return {};
}

Result<void> install_importlib(Thread& thread, Importlib wanted) {
    ImportState& state = import_state(thread);
    if (!state.external)
        TRY(run_bootstrap_modules(thread));
    if (wanted == Importlib::Dormant)
        return {};
    TRY(install_standard_finders(thread));
    while (!state.awaiting_specs.empty()) {
        ImportState::AwaitingSpec next = std::move(state.awaiting_specs.back());
        state.awaiting_specs.pop_back();
        if (Owned module = next.module->get())
            TRY(give_spec(thread, module.as<Module>(), next.origin));
    }
    return {};
}

// Tracers and the recursion limit do not see the loading.
// What the program assigned to the hooks before it ever read them is put back afterwards.
Result<void> install_unobserved(Thread& thread, Importlib wanted) {
    Dict& sys = sys_namespace(thread);
    std::vector<Owned> assigned;
    for (std::string_view name : hook_names)
        assigned.emplace_back(sys.get_name(thread, name));
    bool was_observed = std::exchange(thread.is_in_observer, true);
    constexpr int headroom = 50;
    thread.calls_left += headroom;
    bool is_installed = install_importlib(thread, wanted).ok();
    thread.calls_left -= headroom;
    thread.is_in_observer = was_observed;
    for (size_t position = 0; position < assigned.size(); ++position) {
        if (assigned[position])
            TRY(sys.set_name(thread, hook_names[position], assigned[position]));
        else if (!is_installed)
            TRY(sys.pop(thread, Str::from(thread, hook_names[position])));
    }
    return is_installed ? Result<void>{} : Raised{};
}

Result<Owned> builtin_module_names(Thread& thread) {
    Ref<List> names = make<List>(thread);
    for (const std::string& name : native_module_names(thread))
        TRY(names->append(thread, Str::from(thread, name)));
    return Tuple::from(thread, names->values());
}

Result<Owned> stdlib_module_names(Thread& thread) {
    const Folders& folders = thread.interpreter.folders;
    std::vector<std::string> found = {"_frozen_importlib", "_frozen_importlib_external"};
    for (const std::string& folder : {folders.lib, folders.overlay}) {
        for (const std::string& file : files::list(folder)) {
            if (file.ends_with(".py") || file.find_first_of(".-") == std::string::npos)
                found.push_back(file.substr(0, file.find('.')));
        }
    }
    for (const std::string& file : files::list(files::join(folders.home, "plugins"))) {
        if (file.starts_with("module-") && file.ends_with(".so"))
            found.push_back(file.substr(file.find('-') + 1, file.find('.') - file.find('-') - 1));
    }
    Ref<List> names = make<List>(thread);
    for (const std::string& name : found) {
        if (name != "test" && (!name.starts_with("__") || name == "__future__"))
            TRY(names->append(thread, Str::from(thread, name)));
    }
    return Set::from_iterable(thread, Kind::FrozenSet, names);
}

bool awaits_hooks(const ImportState& state) { return state.importlib < Importlib::Loading; }

Result<void> advance_importlib(Thread& thread, Importlib wanted) {
    ImportState& state = import_state(thread);
    if (state.importlib == Importlib::Loaded || state.replacement || thread.interpreter.is_finalizing)
        return {};
    // Another thread may be loading it now. If this one is, the lock is taken again and there is nothing to do.
    Str& lock_name = thread.name<"_frozen_importlib">();
    if (TRY(acquire_module_lock(thread, lock_name)) == LockOutcome::WouldDeadlock)
        return {};
    Result<void> outcome;
    if (awaits_hooks(state) && state.importlib != wanted) {
        Importlib before = std::exchange(state.importlib, Importlib::Loading);
        outcome = install_unobserved(thread, wanted);
        state.importlib = outcome.ok() ? wanted : before;
    }
    release_module_lock(thread, lock_name);
    return outcome;
}

}  // namespace

Result<void> load_importlib(Thread& thread) { return advance_importlib(thread, Importlib::Loaded); }
Result<void> load_dormant_importlib(Thread& thread) { return advance_importlib(thread, Importlib::Dormant); }

// Lib reads namespaces only for other names, and `import re` should not have to pay for importlib.
Result<void> complete_namespace(Thread& thread, const Dict& globals) {
    if (!awaits_hooks(import_state(thread)) || globals.get_name(thread.name<"__loader__">()) ||
        !globals.get_name(thread.name<"__package__">()) || is_running_library(thread))
        return {};
    return load_importlib(thread);
}

Result<bool> supply_import_state(Thread& thread, Dict& globals, const Str& name) {
    const ImportState& state = import_state(thread);
    if (state.replacement)
        return false;
    bool is_sys = &globals == &state.sys->globals();
    if (is_sys && (name.equals("builtin_module_names") || name.equals("stdlib_module_names"))) {
        TRY(globals.set(thread, name,
                        TRY(name[0] == 'b' ? builtin_module_names(thread) : stdlib_module_names(thread))));
        return true;
    }
    if (state.importlib == Importlib::Loaded)
        return false;
    auto is_named = [&](std::string_view text) { return name.equals(text); };
    if (!is_named("__spec__") && !is_named("__loader__") &&
        !(is_sys && std::any_of(std::begin(hook_names), std::end(hook_names), is_named)))
        return false;
    TRY(load_importlib(thread));
    return state.importlib == Importlib::Loaded;
}

Result<bool> uses_import_hooks(Thread& thread) {
    const ImportState& state = import_state(thread);
    const Dict& sys = sys_namespace(thread);
    if (awaits_hooks(state) && (sys.get_name(thread.name<"meta_path">()) || sys.get_name(thread.name<"path_hooks">()) ||
                                sys.get_name(thread.name<"path_importer_cache">()) || !has_standard_classes(thread)))
        TRY(load_importlib(thread));
    return state.importlib == Importlib::Loaded;
}

Result<void> defer_spec(Thread& thread, Module& module, Origin origin) {
    ImportState& state = import_state(thread);
    if (state.replacement)
        return {};
    TRY(module.globals().pop(thread, thread.name<"__loader__">()));
    if (origin.type != Origin::Type::Main)
        TRY(module.globals().pop(thread, thread.name<"__spec__">()));
    if (state.importlib == Importlib::Loaded)
        return give_spec(thread, module, origin);
    // Later entries are served first, so one for the same module overrides an earlier one.
    state.awaiting_specs.push_back({TRY(WeakRef::create(thread, module)), std::move(origin)});
    return {};
}

Result<void> set_main_file(Thread& thread, const std::string& path) {
    Str& name = thread.name<"__main__">();
    Owned main = loaded_modules(thread).get_name(name);
    if (!main.is<Module>())
        return {};
    Ref<Str> filename = Str::from(thread, path);
    TRY(main.as<Module>().add(thread, "__file__", filename));
    if (!import_state(thread).replacement)
        TRY(main.as<Module>().add(thread, "__cached__", None));
    return defer_spec(thread, main.as<Module>(), {Origin::Type::Main, name, filename});
}

// As in CPython, a run of importlib's frames goes if it led to a module's own code, or if the error is an ImportError.
void remove_importlib_frames(Thread& thread) {
    auto code_of = [](const Traceback& entry) -> const Code& { return *entry.frame->frame->code; };
    bool removes_all = thread.exception_is(Exc::ImportError);
    Ref<Traceback>* run_start = nullptr;
    for (Ref<Traceback>* link = &thread.exception->traceback; *link;) {
        const Code& code = code_of(**link);
        bool is_importlib = code.filename->is_ascii() && code.filename->bytes().starts_with(frozen_prefix);
        run_start = !is_importlib ? nullptr : run_start ? run_start : link;
        if (is_importlib && (removes_all || code.name->equals("_call_with_frames_removed"))) {
            *run_start = Ref<Traceback>{(*link)->next};
            link = run_start;
        } else {
            link = &(*link)->next;
        }
    }
}

}  // namespace pycore
