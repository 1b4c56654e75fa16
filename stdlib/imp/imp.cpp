// The _imp module: what Lib's importlib needs of the interpreter. There are no frozen modules.
#include "pycore/api.h"
#include "pycore/extensions.h"
#include "pycore/importing.h"

namespace pycore::imp {
namespace {

Result<void> release_lock(Thread& thread) {
    return release_import_lock(thread) ? Result<void>{}
                                       : thread.raise(Exc::RuntimeError, "not holding the import lock");
}

int is_builtin(Thread& thread, const Str& name) {
    return name.equals("sys") || name.equals("builtins") ? -1 : has_native_module(thread, name.utf8());
}

Result<Owned> create_builtin(Thread& thread, Value spec) {
    Owned name = TRY(get_attr(thread, spec, "name"));
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "name must be string, not {}", TypeName{name});
    if (!is_builtin(thread, name.as<Str>()))
        return None;
    return create_native_module(thread, name.as<Str>());
}

Result<int> exec_builtin(Thread& thread, Value module) {
    if (module.is<Module>())
        TRY(initialize_native_module(thread, module.as<Module>()));
    return 0;
}

Result<Ref<Module>> create_dynamic(Thread& thread, Value spec, Value) {
    Owned name = TRY(get_attr(thread, spec, "name"));
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "module name must be a string");
    Owned path = TRY(get_attr(thread, spec, "origin"));
    if (!path.is<Str>())
        return thread.raise(Exc::TypeError, "module filename must be a string");
    return create_extension_module(thread, name.as<Str>(), path.as<Str>());
}

Result<Ref<List>> extension_suffixes(Thread& thread) {
    Ref<List> suffixes = make<List>(thread);
    TRY(suffixes->append(thread, Str::from(thread, extension_suffix())));
    return suffixes;
}

Result<void> refuse_frozen(Thread& thread, const Str& name, Value) {
    return thread.raise(Exc::ImportError, "No such frozen object named {}", Repr{name});
}

Result<Ref<Bytes>> hash_source(Thread& thread, int64_t, const Buffer& source) {
    uint64_t hash = source_hash(source.view());
    return Bytes::from(thread, {reinterpret_cast<const char*>(&hash), sizeof hash});
}

Ref<List> no_names(Thread& thread) { return make<List>(thread); }

constexpr MethodDef functions[] = {
    method<"acquire_lock()", acquire_import_lock>("Takes the global import lock."),
    method<"release_lock()", release_lock>("Gives up the global import lock."),
    method<"lock_held()", is_import_lock_held>("Whether any thread holds the global import lock."),
    method<"is_builtin(name, /)", is_builtin>("Whether a native module has this name."),
    method<"create_builtin(spec, /)", create_builtin>("Makes an empty native module."),
    method<"exec_builtin(mod, /)", exec_builtin>("Fills in a native module."),
    method<"extension_suffixes()", extension_suffixes>("Gives the endings of the file names of extension modules."),
    method<"create_dynamic(spec, file=None, /)", create_dynamic>("Loads an extension, and makes its empty module."),
    method<"exec_dynamic(mod, /)", exec_builtin>("Fills in a native module."),
    method<"is_frozen(name, /)", [](Thread&, const Str&) { return false; }>("Gives False: no module is frozen."),
    method<"find_frozen(name, /, *, withdata=False)", [](Thread&, const Str&, bool) {}>("Gives None."),
    method<"init_frozen(name, /)", [](Thread&, const Str&) {}>("Gives None."),
    method<"get_frozen_object(name, data=None, /)", refuse_frozen>("Raises ImportError."),
    method<"is_frozen_package(name, unused=None, /)", refuse_frozen>("Raises ImportError."),
    method<"_frozen_module_names()", no_names>("Gives an empty list."),
    method<"_override_frozen_modules_for_tests(override, /)", [](Thread&, int) {}>(
        "Has no effect, with none to override."),
    method<"code_of_file(path, /)", code_of_file>("Gives a source file's code, through the bytecode cache."),
    method<"source_hash(key, source)", hash_source>("Gives what a hash-based cache file holds of its source."),
    method<"_fix_co_filename(code, path, /)", [](Thread&, Code& code, Str& path) { rename_code_file(code, path); }>(
        "Changes the file name of a code object and of those within it."),
};

Result<void> initialize(Thread& thread, Module& module) {
    return module.add(thread, "check_hash_based_pycs", thread.name<"default">());
}

constexpr ModuleSpec imp_module{
    .name = "_imp", .doc = "The interpreter's side of importlib.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(imp_module)

}  // namespace pycore::imp
