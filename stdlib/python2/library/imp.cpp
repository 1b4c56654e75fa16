// The imp module.
#include "file.h"
#include "finding.h"
#include "pycore/files.h"
#include "pycore/import_system.h"
#include "pycore/interpreter.h"

namespace pycore::python2 {
namespace {

struct NullImporter : Object {
    static const TypeSpec spec;
};

Result<Ref<NullImporter>> null_importer_new(Thread& thread, Type&, const std::string& path) {
    if (path.empty() || files::is_folder(path))
        return thread.raise(Exc::ImportError, path.empty() ? "empty pathname" : "existing directory");
    return make<NullImporter>(thread);
}

constexpr MethodDef null_importer_methods[] = {
    method<"__new__(cls, path, /)", null_importer_new>("Raises ImportError for a folder."),
    method<"find_module(self, /, *args)", [](Thread&, Value, Args) {}>("Gives None."),
};
constinit const TypeSpec NullImporter::spec{.name = "imp.NullImporter",
                                            .doc = "The importer of a path where nothing can be found.",
                                            .layout = &layout_of<NullImporter>,
                                            .methods = null_importer_methods};

Ref<Tuple> description_of(Thread& thread, Finding::Type type) {
    if (type == Finding::Source)
        return pack(thread, ".py", "U", int{type});
    if (type == Finding::Compiled || type == Finding::Extension)
        return pack(thread, type == Finding::Compiled ? ".pyc" : ".so", "rb", int{type});
    return pack(thread, "", "", int{type});
}

Result<Ref<List>> get_suffixes(Thread& thread) {
    return List::from_iterable(
        thread, pack(thread, description_of(thread, Finding::Source), description_of(thread, Finding::Compiled)));
}

Result<Ref<Tuple>> imp_find_module(Thread& thread, const std::string& name, Value folders) {
    // A name within a package must not be taken for a native module's.
    Finding finding = TRY(folders.is_none() ? find_module(thread, name, name, {}, false)
                                            : find_module(thread, "." + name, name, folders, false));
    if (finding.type == Finding::Nothing)
        return raise_no_module(thread, name);
    Ref<Tuple> description = description_of(thread, finding.type);
    Ref<Str> path = Str::from(thread, finding.path);
    std::string_view mode = (*description)[1].as<Str>().bytes();
    return pack(thread, mode.empty() ? Ref<File>{} : TRY(File::open(thread, path, mode)), path, description);
}

Result<Owned> load_from(Thread& thread, const std::string& name, const Finding& finding, File* file) {
    bool is_source = finding.type == Finding::Source;
    bool is_own_file = file && file->name.is<Str>() && file->name.as<Str>().utf8() == finding.path;
    if (!file || (is_source && is_own_file) || (!is_source && finding.type != Finding::Compiled))
        return load_module(thread, name, finding);
    Ref<Str> contents = TRY(file->read(thread));
    Ref<Code> code = TRY((is_source ? compile_module : code_of_compiled)(thread, contents->bytes(), finding.path));
    return run_as_module(thread, name, *code, finding.path);
}

Result<Owned> imp_load_module(Thread& thread, const std::string& name, Value file, const std::string& path,
                              const Tuple& description) {
    if (description.length() != 3)
        return thread.raise(Exc::TypeError, "load_module() argument 4 must be sequence of length 3, not {}",
                            description.length());
    if (!file.is_none() && !file.is<File>())
        return thread.raise(Exc::ValueError, "load_module arg#2 should be a file or None");
    auto type = static_cast<Finding::Type>(TRY(convert<int>(thread, description[2], {})));
    if (file.is_none() && (type == Finding::Source || type == Finding::Compiled))
        return thread.raise(Exc::ValueError, "file object required for import (type code {})", int{type});
    return load_from(thread, name, {type, path}, file.as_if<File>());
}

template <Finding::Type Type>
Result<Owned> load_as(Thread& thread, const std::string& name, const std::string& path, File* file) {
    return load_from(thread, name, {Type, path}, file);
}

int is_builtin(Thread& thread, const std::string& name) {
    return name == "sys" || name == "__builtin__" || name == "__main__" ? -1 : has_native_module(thread, name);
}

Result<Owned> init_builtin(Thread& thread, const std::string& name) {
    return has_native_module(thread, name) ? load_module(thread, name, {Finding::Builtin}) : None;
}

Result<void> release_lock(Thread& thread) {
    return release_import_lock(thread) ? Result<void>{}
                                       : thread.raise(Exc::RuntimeError, "not holding the import lock");
}

Result<Ref<Code>> code_of_lib_module(Thread& thread, const std::string& name) {
    std::string path = files::join(thread.interpreter.folders.lib, name + ".py");
    return files::is_file(path) ? code_of_file(thread, path) : raise_no_module(thread, name);
}

constexpr MethodDef functions[] = {
    method<"get_magic()", [](Thread&) { return compiled_magic; }>("Gives the bytes that start a compiled file."),
    method<"get_suffixes()", get_suffixes>("Lists the suffix, mode and type of each kind of module file."),
    method<"find_module(name, path=None, /)", imp_find_module>("Gives a module's open file, path and description."),
    method<"load_module(name, file, pathname, description, /)", imp_load_module>("Loads what find_module() found."),
    method<"load_source(name, pathname, file=None, /)", load_as<Finding::Source>>("Loads a source file."),
    method<"load_compiled(name, pathname, file=None, /)", load_as<Finding::Compiled>>("Loads a compiled file."),
    method<"load_package(name, pathname, file=None, /)", load_as<Finding::Package>>("Loads a package's folder."),
    method<"load_dynamic(name, pathname, file=None, /)", load_as<Finding::Extension>>("Raises ImportError."),
    method<"new_module(name, /)", Module::create>("Makes an empty module, and leaves it out of sys.modules."),
    method<"reload(module, /)", reload_module>("Runs a module's code again, in the same namespace."),
    method<"is_builtin(name, /)", is_builtin>("Gives 1 for a native module, -1 for one that is always loaded, or 0."),
    method<"init_builtin(name, /)", init_builtin>("Loads a native module, or gives None."),
    method<"is_frozen(name, /)", [](Thread&, const Str&) { return false; }>("Gives False: no module is frozen."),
    method<"init_frozen(name, /)", [](Thread&, const Str&) {}>("Gives None: no module is frozen."),
    method<"acquire_lock()", acquire_import_lock>("Takes the lock that imports hold."),
    method<"release_lock()", release_lock>("Gives the import lock up."),
    method<"lock_held()", is_import_lock_held>("Whether any thread holds the import lock."),
    method<"_code_of_lib_module(name, /)", code_of_lib_module>("Gives the code of a Lib module that ours hides."),
    method<"_write_cache(path, is_unchecked, /)", write_cache_of>("Compiles a file into the bytecode cache."),
};

constexpr Module::IntConstant constants[] = {{"SEARCH_ERROR", Finding::Nothing},
                                             {"PY_SOURCE", Finding::Source},
                                             {"PY_COMPILED", Finding::Compiled},
                                             {"C_EXTENSION", Finding::Extension},
                                             {"PY_RESOURCE", 4},
                                             {"PKG_DIRECTORY", Finding::Package},
                                             {"C_BUILTIN", Finding::Builtin},
                                             {"PY_FROZEN", 7},
                                             {"PY_CODERESOURCE", 8},
                                             {"IMP_HOOK", Finding::Hook}};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add_type(thread, thread.type<NullImporter>()));
    return module.add_ints(thread, constants);
}

}  // namespace

Type& null_importer_type(Thread& thread) { return thread.type<NullImporter>(); }

constinit const ModuleSpec imp_module{
    .name = "imp", .doc = "The steps of importing.", .functions = functions, .initialize = initialize};

}  // namespace pycore::python2
