// Loading pycore's extension modules, and refusing CPython's.
#include "pycore/extensions.h"

#include "imports/import_state.h"
#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/files.h"
#include "runtime/plugin_table.h"

#if defined(__aarch64__)
#define HOST "aarch64-linux-gnu"
#else
#define HOST "x86_64-linux-gnu"
#endif

namespace pycore {
namespace {

constexpr std::string_view cpython_suffixes[] = {".cpython-313-" HOST ".so", ".abi3.so", ".so"};

Raised refuse_cpython_file(Thread& thread, const Str& name, const Str& path) {
    return raise_import_error(
        thread, Exc::ImportError,
        format_str(thread, "cannot import {}: pycore does not load CPython's C extensions ({})", Repr{name}, path),
        name, path);
}

Result<const ModuleSpec*> find_spec_in_plugin(Thread& thread, const std::string& path, std::string_view name) {
    const LoadedPlugin* plugin = TRY(install_plugin(thread, "module", path));
    std::string_view tail = name.substr(name.rfind('.') + 1);
    for (const Part& part : thread.interpreter.plugins->parts) {
        if (part.plugin == plugin && part.kind == "module" && (part.name == name || part.name == tail))
            return static_cast<const ModuleSpec*>(part.definition);
    }
    return thread.raise(plugin_error(thread), "plugin {} gives no module named '{}'", path, tail);
}

// Empty if the module's package is not loaded.
Result<Owned> search_path_of(Thread& thread, std::string_view package) {
    if (package.empty())
        return sys_namespace(thread).get_name(thread.name<"path">());
    Owned module = loaded_modules(thread).get_name(thread, package);
    return module ? find_attr(thread, module, thread.name<"__path__">()) : Owned{};
}

Result<Owned> load_or_explain(Thread& thread, Value load, Value name, Value importer) {
    Result<Owned> module = call(thread, load, name, importer);
    if (module.ok() || !name.is<Str>() || !thread.exception_is(Exc::ModuleNotFoundError))
        return module;
    Ref<Exception> error = thread.take_exception();
    if (TRY(same_or_equal(thread, TRY(get_attr(thread, error, "name")), name)))
        TRY(refuse_cpython_extension(thread, name.as<Str>()));
    return thread.restore(std::move(error));
}

constexpr MethodDef load_or_explain_def = method<"_find_and_load_unlocked(self, name, import_)", load_or_explain>(
    "Finds and loads a module, or says why its C extension cannot be used.");

}  // namespace

std::string_view extension_suffix() { return ".pycore-313-" HOST ".so"; }

bool may_hold_extensions(Thread& thread, std::string_view folder) {
    const Folders& folders = thread.interpreter.folders;
    return folder != folders.lib && folder != folders.overlay;
}

Result<Ref<Module>> create_extension_module(Thread& thread, const Str& name, const Str& path) {
    std::string file = files::absolute(TRY(to_system_path(thread, path)));
    TRY(audit(thread, "import", {name, path, None, None, None}));
    if (file.ends_with(".abi3.so") || files::base_name(file).find(".cpython-") != std::string_view::npos)
        return refuse_cpython_file(thread, name, path);
    Result<const ModuleSpec*> spec = find_spec_in_plugin(thread, file, name.utf8());
    if (spec.failed()) {
        if (!thread.exception_is(plugin_error(thread)))
            return Raised{};
        return raise_import_error(thread, Exc::ImportError, to_str(thread, thread.take_exception()), name, path);
    }
    Ref<Module> module = TRY(Module::create(thread, name));
    import_state(thread).fresh_modules.push_back({module, name.utf8(), spec.value()});
    return module;
}

Result<void> refuse_cpython_extension(Thread& thread, const Str& name) {
    std::string text = name.utf8();
    if (text.find_first_of(std::string_view{"/\0", 2}) != std::string::npos)
        return {};
    size_t dot = text.rfind('.');
    Owned search_path = TRY(search_path_of(thread, dot == std::string::npos ? "" : text.substr(0, dot)));
    if (!search_path || !is_iterable(thread, search_path))
        return {};
    Ref<Tuple> entries = TRY(Tuple::from_iterable(thread, search_path));
    for (Value entry : *entries) {
        std::string folder = entry.is<Str>() ? entry.as<Str>().utf8() : "";
        if (!entry.is<Str>() || !may_hold_extensions(thread, folder))
            continue;
        std::string stem = files::join(folder.empty() ? "." : folder, text.substr(dot + 1));
        for (std::string_view suffix : cpython_suffixes) {
            if (std::string path = stem + std::string{suffix}; files::is_file(path))
                return refuse_cpython_file(thread, name, *Str::from(thread, files::absolute(path)));
        }
    }
    return {};
}

Result<void> explain_extensions_in(Thread& thread, Module& bootstrap) {
    Owned load = TRY(get_attr(thread, bootstrap, load_or_explain_def.name()));
    return bootstrap.add(thread, load_or_explain_def.name(), NativeFunction::create(thread, load_or_explain_def, load));
}

}  // namespace pycore
