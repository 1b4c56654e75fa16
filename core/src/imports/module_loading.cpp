// Finding a module by its full name, and running it.
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "imports/folder_listings.h"
#include "imports/import_state.h"
#include "imports/startup_modules.h"
#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/command_source.h"
#include "pycore/extensions.h"
#include "pycore/files.h"
#include "pycore/interpreter.h"

namespace pycore {
namespace {

struct Finding {
    // Zip files, namespace packages and modules with no source are left to importlib.
    enum class Type : uint8_t { Nothing, Module, Package, ForImportlib };

    bool is_file() const { return type == Type::Module || type == Type::Package; }

    Type type = Type::Nothing;
    std::string path{};
    struct stat status{};
};

// Looks for the file of an extension or of source, in importlib's order.
bool find_module_file(const std::string& stem, bool may_be_extension, Finding& finding) {
    auto has_file = [&](std::string_view suffix) {
        finding.path.assign(stem).append(suffix);
        return stat(finding.path.c_str(), &finding.status) == 0 && S_ISREG(finding.status.st_mode);
    };
    return (may_be_extension && has_file(extension_suffix())) || has_file(".py");
}

Finding find_in_folder(Thread& thread, const std::string& folder, std::string_view tail, bool& saw_bare_folder) {
    if (!may_hold_module(thread, folder, tail))
        return {};
    bool may_be_extension = may_hold_extensions(thread, folder);
    std::string stem = files::join(folder, tail);
    struct stat status;
    if (stat(stem.c_str(), &status) != 0) {
        if (errno == ENOTDIR)
            return {Finding::Type::ForImportlib};
    } else if (S_ISDIR(status.st_mode)) {
        if (Finding package{Finding::Type::Package}; find_module_file(stem + "/__init__", may_be_extension, package))
            return package;
        if (files::is_file(stem + "/__init__.pyc"))
            return {Finding::Type::ForImportlib};
        saw_bare_folder = true;
    }
    if (Finding module{Finding::Type::Module}; find_module_file(stem, may_be_extension, module))
        return module;
    return {files::is_file(stem + ".pyc") ? Finding::Type::ForImportlib : Finding::Type::Nothing};
}

Finding find_in_lib(Thread& thread, const Str& parent, const Str& tail) {
    const std::string& lib = thread.interpreter.folders.lib;
    bool saw_bare_folder = false;
    return find_in_folder(thread, parent.length() == 0 ? lib : files::join(lib, parent.utf8()), tail.utf8(),
                          saw_bare_folder);
}

Result<Finding> find_on_path(Thread& thread, Value search_path, std::string_view tail) {
    if (!search_path.is_exact<List>())
        return Finding{Finding::Type::ForImportlib};
    if (tail.empty() || tail.find_first_of(std::string_view{"/\0", 2}) != std::string_view::npos)
        return Finding{};
    bool saw_bare_folder = false;
    bool has_hooks = TRY(uses_import_hooks(thread));
    Ref<Tuple> entries = TRY(Tuple::from_iterable(thread, search_path));
    for (Value entry : *entries) {
        if (!entry.is<Str>())
            continue;
        if (has_hooks && !TRY(has_standard_finder(thread, entry.as<Str>())))
            return Finding{Finding::Type::ForImportlib};
        std::string folder = TRY(to_system_path(thread, entry));
        if (!folder.starts_with('/'))
            folder = folder.empty() || folder == "." ? files::current_folder()
                                                     : files::join(files::current_folder(), folder);
        if (Finding finding = find_in_folder(thread, folder, tail, saw_bare_folder);
            finding.type != Finding::Type::Nothing)
            return finding;
        note_absent_module(thread, folder);
    }
    return Finding{saw_bare_folder ? Finding::Type::ForImportlib : Finding::Type::Nothing};
}

// Runs `body` with the module in sys.modules, and gives what is there afterwards, which the module may have replaced.
template <class Body>
Result<Owned> execute(Thread& thread, const Str& name, Module& module, Body body) {
    Dict& modules = loaded_modules(thread);
    TRY(modules.set(thread, name, module));
    Ref<Exception> failure = body().failed() ? thread.take_exception() : nullptr;
    Owned spec = module.globals().get_name(thread.name<"__spec__">());
    if (spec.is_object() && own_attribute(spec, thread.name<"_initializing">()))
        TRY(set_attr(thread, spec, "_initializing", False));
    Owned result = TRY(modules.pop(thread, name));
    if (failure)
        return thread.restore(std::move(failure));
    if (!result)
        return thread.raise_with(Exc::KeyError, name);
    // Modules end up in the order in which they finished, which shutdown relies on.
    TRY(modules.set(thread, name, result));
    return result;
}

Result<Owned> execute_source(Thread& thread, const Str& name, Module& module, const std::string& path,
                             const struct stat* status = nullptr) {
    return execute(thread, name, module, [&]() -> Result<void> {
        Ref<Code> code = TRY(status ? code_of_found_file(thread, path, *status) : code_of_file(thread, path));
        if (is_frozen_in_cpython(name) && path.starts_with(thread.interpreter.folders.lib + "/"))
            rename_code_file(*code, *TRY(format_str(thread, "<frozen {}>", name)));
        return run_in_module(thread, *code, module.globals());
    });
}

Result<Owned> load_native(Thread& thread, const Str& name) {
    Ref<Module> module = TRY(create_native_module(thread, name));
    TRY(defer_spec(thread, *module, {Origin::Type::Native, name, nullptr}));
    return execute(thread, name, *module, [&] { return initialize_native_module(thread, *module); });
}

Result<Owned> load_file(Thread& thread, const Str& name, const Str& parent, const Finding& finding) {
    bool is_package = finding.type == Finding::Type::Package;
    Ref<Str> path = Str::from(thread, finding.path);
    bool is_extension = finding.path.ends_with(extension_suffix());
    Ref<Module> module =
        TRY(is_extension ? create_extension_module(thread, name, *path) : Module::create(thread, name));
    TRY(module->add(thread, "__package__", is_package ? name : parent));
    if (is_package) {
        Ref<List> package_path = make<List>(thread);
        TRY(package_path->append(thread, Str::from(thread, files::parent(finding.path))));
        TRY(module->add(thread, "__path__", package_path));
    }
    TRY(module->add(thread, "__file__", path));
    TRY(defer_spec(thread, *module, {Origin::Type::File, name, path}));
    if (is_extension)
        return execute(thread, name, *module, [&] { return initialize_native_module(thread, *module); });
    TRY(module->add(thread, "__cached__", Str::from(thread, cache_path_of(thread, finding.path))));
    return execute_source(thread, name, *module, finding.path, &finding.status);
}

// Empty if no finder knows the module.
Result<Owned> load_through_hooks(Thread& thread, const Str& name, Value package_path) {
    const ImportState& state = import_state(thread);
    Owned spec = TRY(call_method(thread, state.bootstrap, "_find_spec", name, package_path));
    if (spec.is_none())
        return Owned{};
    Owned loader = TRY(get_attr(thread, spec, "loader"));
    Owned source_loader = TRY(get_attr(thread, state.external, "SourceFileLoader"));
    if (Value{type_of(thread, loader)} != source_loader || !has_standard_loader(thread))
        return call_method(thread, state.bootstrap, "_load_unlocked", spec);
    // The plain loader's work is done natively, which is quicker and recovers from a damaged cache.
    Owned module = TRY(call_method(thread, state.bootstrap, "module_from_spec", spec));
    Owned spec_name = TRY(get_attr(thread, spec, "name"));
    if (!module.is<Module>() || !spec_name.is<Str>())
        return call_method(thread, state.bootstrap, "_load_unlocked", spec);
    std::string path = TRY(to_system_path(thread, TRY(get_attr(thread, loader, "path"))));
    TRY(set_attr(thread, spec, "_initializing", True));
    return execute_source(thread, spec_name.as<Str>(), module.as<Module>(), path);
}

// Empty if there is no such module. `package_path` is None for a top-level one.
Result<Owned> find_and_load(Thread& thread, const Str& name, const Str& parent, const Str& tail, Value package_path) {
    if (name.equals("_frozen_importlib") || name.equals("_frozen_importlib_external") || name.equals("zipimport")) {
        // Many programs import importlib only for its classes.
        TRY(name.equals("zipimport") || !is_running_library(thread) ? load_importlib(thread)
                                                                    : load_dormant_importlib(thread));
        if (Owned module = loaded_modules(thread).get_name(name))
            return module;
    }
    bool is_preloaded = take_preloaded(thread, name);
    if (!is_preloaded && TRY(uses_import_hooks(thread)) && !has_standard_finders(thread))
        return load_through_hooks(thread, name, package_path);
    if (has_native_module(thread, name.utf8()))
        return load_native(thread, name);
    if (is_preloaded || (package_path.is_none() && is_frozen_in_cpython(name))) {
        if (Finding finding = find_in_lib(thread, parent, tail); finding.is_file())
            return load_file(thread, name, parent, finding);
    }
    Owned search_path = package_path.is_none() ? sys_namespace(thread).get_name(thread.name<"path">()) : package_path;
    Finding finding = TRY(find_on_path(thread, search_path, tail.utf8()));
    if (finding.is_file())
        return load_file(thread, name, parent, finding);
    if (finding.type == Finding::Type::ForImportlib)
        TRY(load_importlib(thread));
    return TRY(uses_import_hooks(thread)) ? load_through_hooks(thread, name, package_path) : Owned{};
}

Result<void> bind_in_package(Thread& thread, const Str& parent, const Str& tail, Value module) {
    Owned package = TRY(get_item(thread, loaded_modules(thread), parent));
    if (set_attr(thread, package, *intern(thread, tail), module).ok())
        return {};
    if (!thread.catch_exception(Exc::AttributeError))
        return Raised{};
    Ref<Str> message =
        TRY(format_str(thread, "Cannot set an attribute on {} for child module {}", Repr{parent}, Repr{tail}));
    return warn(thread, Exc::ImportWarning, message->utf8());
}

bool has_importing_ended(Thread& thread) {
    return thread.interpreter.is_finalizing && sys_namespace(thread).get_name(thread.name<"meta_path">()).is_none();
}

Result<Owned> import_locked(Thread& thread, const Str& name) {
    Dict& modules = loaded_modules(thread);
    if (Value known = modules.get_name(name))
        return known;
    if (has_importing_ended(thread))
        return thread.raise(Exc::ImportError, "sys.meta_path is None, Python is likely shutting down");
    Index dot = name.length() - 1;
    while (dot >= 0 && name[dot] != '.')
        --dot;
    Ref<Str> parent = TRY(name.substring(thread, 0, std::max<Index>(dot, 0)));
    Ref<Str> tail = TRY(name.substring(thread, dot + 1, name.length()));
    Owned package_path = None;
    if (parent->length() > 0) {
        if (!modules.get_name(*parent))
            TRY(import_absolute(thread, *parent));
        if (Value imported_by_parent = modules.get_name(name))
            return imported_by_parent;
        package_path = TRY(find_attr(thread, TRY(get_item(thread, modules, parent)), thread.name<"__path__">()));
        if (!package_path) {
            return raise_import_error(
                thread, Exc::ModuleNotFoundError,
                format_str(thread, "No module named {}; {} is not a package", Repr{name}, Repr{parent}), name);
        }
    }
    Owned module = TRY(find_and_load(thread, name, *parent, *tail, package_path));
    if (!module) {
        TRY(refuse_cpython_extension(thread, name));
        return raise_import_error(thread, Exc::ModuleNotFoundError,
                                  format_str(thread, "No module named {}", Repr{name}), name);
    }
    if (parent->length() > 0)
        TRY(bind_in_package(thread, *parent, *tail, module));
    else if (name.equals("linecache"))
        TRY(share_command_source(thread, module));
    return module;
}

}  // namespace

Raised raise_import_error(Thread& thread, Exc kind, Result<Ref<Str>> message, Value name, Value path) {
    Owned error = TRY(call(thread, thread.type(kind), TRY(std::move(message))));
    TRY(set_attr(thread, error, "name", name));
    TRY(set_attr(thread, error, "path", path));
    return thread.raise_exception(std::move(error).cast<Exception>());
}

// Native modules stay available during shutdown. Those such as _warnings are in CPython's core, so finalizers rely on
// them.
Result<Owned> import_module(Thread& thread, std::string_view dotted_name) {
    Ref<Str> name = intern(thread, dotted_name);
    ImportState& state = import_state(thread);
    if (state.replacement || !has_importing_ended(thread) || !has_native_module(thread, dotted_name))
        return import_absolute(thread, *name);
    if (dotted_name == "sys" || dotted_name == "builtins")
        return dotted_name == "sys" ? state.sys : state.builtins;
    if (!state.late_modules)
        state.late_modules = make<Dict>(thread);
    if (Value known = state.late_modules->get_name(*name))
        return known;
    Ref<Module> module = TRY(create_native_module(thread, *name));
    TRY(initialize_native_module(thread, *module));
    TRY(state.late_modules->set(thread, name, module));
    return module;
}

Result<Owned> import_absolute(Thread& thread, const Str& name) {
    if (const ImportSystem* system = import_state(thread).replacement)
        return system->import_absolute(thread, name);
    Owned module = loaded_modules(thread).get_name(name);
    if (!module || is_being_imported(thread, name)) {
        TRY(thread.check_stack());
        if (!module && !thread.interpreter.audit_hooks.empty()) {
            auto in_sys = [&](const char* key) { return Owned{sys_namespace(thread).get_name(thread, key)}.or_none(); };
            TRY(audit(thread, "import", {name, None, in_sys("path"), in_sys("meta_path"), in_sys("path_hooks")}));
        }
        // Where waiting would deadlock, the import goes on with a module that is only partly initialised.
        LockOutcome lock = TRY(acquire_module_lock(thread, name));
        Result<Owned> imported = import_locked(thread, name);
        if (lock == LockOutcome::Acquired)
            release_module_lock(thread, name);
        if (imported.failed())
            remove_importlib_frames(thread);
        module = TRY(std::move(imported));
    }
    if (module.is_none()) {
        return raise_import_error(thread, Exc::ModuleNotFoundError,
                                  format_str(thread, "import of {} halted; None in sys.modules", name), name);
    }
    return module;
}

}  // namespace pycore
