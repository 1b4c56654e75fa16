#include "finding.h"

#include "pycore/files.h"
#include "pycore/import_system.h"
#include "pycore/interpreter.h"
#include "pycore/marshal.h"
#include "pycore/pipeline.h"

namespace pycore::python2 {
namespace {

// CPython has these built in. Its other C modules lie late on sys.path, where a program's own modules hide them.
constexpr std::string_view built_in = " __builtin__ _codecs _sre _symtable _warnings _weakref errno exceptions gc "
                                      "imp marshal posix pwd signal site sys thread zipimport ";
constexpr std::string_view cpython_modules =
    " _bsddb _codecs_cn _codecs_hk _codecs_iso2022 _codecs_jp _codecs_kr _codecs_tw _ctypes _curses _curses_panel "
    "_elementtree _hotshot _json _md5 _multibytecodec _multiprocessing _sha _sha256 _sha512 _sqlite3 _ssl "
    "_symtable _tkinter audioop bz2 crypt dbm gdbm linuxaudiodev nis ossaudiodev spwd strop syslog ";

bool is_listed(std::string_view names, std::string_view name) {
    return name.find(' ') == std::string_view::npos && names.find(" " + std::string{name} + " ") != std::string::npos;
}

Result<Ref<Tuple>> sys_list(Thread& thread, Str& name, const char* items) {
    Owned list = sys_value(thread, name);
    if (!list.is<List>())
        return thread.raise(Exc::RuntimeError, "sys.{} must be a list of {}", name, items);
    return Tuple::from(thread, items_of(list));
}

// None if the entry is a plain folder.
Result<Owned> importer_of(Thread& thread, const Str& entry) {
    Owned cache = sys_value(thread, thread.name<"path_importer_cache">());
    if (!cache.is<Dict>())
        return thread.raise(Exc::RuntimeError, "sys.path_importer_cache must be a dict");
    if (Owned known = TRY(cache.as<Dict>().get(thread, entry)))
        return known;
    // A hook may import.
    TRY(cache.as<Dict>().set(thread, entry, None));
    Ref<List> hooks =
        TRY(List::from_iterable(thread, TRY(sys_list(thread, thread.name<"path_hooks">(), "import hooks"))));
    TRY(hooks->append(thread, null_importer_type(thread)));
    for (Value hook : hooks->values()) {
        if (Result<Owned> importer = call(thread, hook, entry); importer.ok()) {
            TRY(cache.as<Dict>().set(thread, entry, importer.value()));
            return importer;
        }
        if (!thread.catch_exception(Exc::ImportError))
            return Raised{};
    }
    return None;
}

Finding find_file(const std::string& stem) {
    if (std::string path = stem + ".py"; files::is_file(path))
        return {Finding::Source, path};
    if (std::string path = stem + ".pyc"; files::is_file(path))
        return {Finding::Compiled, path};
    return {};
}

Finding find_in_folder(const std::string& folder, std::string_view tail) {
    std::string stem = folder + (folder.empty() || folder.ends_with('/') ? "" : "/") + std::string{tail};
    if (files::is_folder(stem) && find_file(stem + "/__init__").type != Finding::Nothing)
        return {Finding::Package, stem};
    Finding finding = find_file(stem);
    if (finding.type == Finding::Nothing && files::is_file(stem + ".so"))
        return {Finding::Extension, stem + ".so"};
    return finding;
}

Result<Finding> ask(Thread& thread, Value finder, Values arguments) {
    Owned loader = TRY(call_method_with(thread, finder, thread.name<"find_module">(), arguments));
    return Finding{.type = loader.is_none() ? Finding::Nothing : Finding::Hook, .loader = loader};
}

Result<Owned> loaded_or_lost(Thread& thread, const std::string& name) {
    if (Value module = loaded_modules(thread).get_name(thread, name))
        return module;
    return thread.raise(Exc::ImportError, "Loaded module {} not found in sys.modules", name);
}

Raised forget_failed(Thread& thread, const std::string& name) {
    Ref<Exception> failure = thread.take_exception();
    TRY(loaded_modules(thread).pop(thread, Str::from(thread, name)));
    return thread.restore(std::move(failure));
}

// A native module is initialised once, since that wraps methods of types that outlive it.
Result<Owned> load_builtin(Thread& thread, const std::string& name) {
    struct Initialized {
        Ref<Dict> modules;
    };
    Ref<Dict>& initialized = thread.state<Initialized>().modules;
    if (!initialized)
        initialized = make<Dict>(thread);
    if (!has_native_module(thread, name))
        return thread.raise(Exc::ImportError, "Purported builtin module {} not found", name);
    Owned known = initialized->get_name(thread, name);
    Owned module = known ? known : Owned{TRY(create_native_module(thread, *intern(thread, name)))};
    TRY(loaded_modules(thread).set_name(thread, name, module));
    if (initialize_native_module(thread, module.as<Module>()).failed())
        return forget_failed(thread, name);
    TRY(initialized->set_name(thread, name, module));
    return loaded_or_lost(thread, name);
}

Result<Owned> load_package(Thread& thread, const std::string& name, const std::string& folder) {
    Ref<Module> module = TRY(module_named(thread, name));
    Owned path = Str::from(thread, folder);
    TRY(module->add(thread, "__file__", path));
    TRY(module->add(thread, "__path__", TRY(List::from(thread, borrow(&path, 1)))));
    Finding initializer = find_file(folder + "/__init__");
    return initializer.type == Finding::Nothing ? Owned{module} : load_module(thread, name, initializer);
}

}  // namespace

Result<Finding> find_module(Thread& thread, const std::string& full_name, std::string_view tail, Value folders,
                            bool uses_hooks) {
    Ref<Str> name = Str::from(thread, full_name);
    const Value arguments[] = {name, folders ? folders : None};
    if (uses_hooks) {
        for (Ref<Tuple> finders = TRY(sys_list(thread, thread.name<"meta_path">(), "import hooks"));
             Value finder : *finders) {
            if (Finding finding = TRY(ask(thread, finder, arguments)); finding.type != Finding::Nothing)
                return finding;
        }
    }
    const Configuration& configuration = thread.interpreter.configuration;
    bool comes_first = is_listed(built_in, full_name) || configuration.variant.modules.contains(full_name) ||
                       !configuration.host.source_modules.empty() || !configuration.host.native_modules.empty();
    if (comes_first && has_native_module(thread, full_name))
        return Finding{Finding::Builtin, full_name};
    if (folders && !folders.is<List>())
        return thread.raise(Exc::RuntimeError, "sys.path must be a list of directory names");
    Ref<Tuple> entries = folders ? TRY(Tuple::from(thread, items_of(folders)))
                                 : TRY(sys_list(thread, thread.name<"path">(), "directory names"));
    for (Value entry : *entries) {
        if (!entry.is<Str>() || entry.as<Str>().utf8().find('\0') != std::string::npos)
            continue;
        std::string folder = TRY(system_path(thread, entry));
        Owned importer = uses_hooks ? TRY(importer_of(thread, *Str::from(thread, folder))) : Owned{None};
        Finding finding =
            importer.is_none() ? find_in_folder(folder, tail) : TRY(ask(thread, importer, {arguments, 1}));
        if (finding.type != Finding::Nothing)
            return finding;
    }
    return has_native_module(thread, full_name) ? Finding{Finding::Builtin, full_name} : Finding{};
}

Result<Ref<Module>> module_named(Thread& thread, const std::string& name) {
    if (Module* known = loaded_modules(thread).get_name(thread, name).as_if<Module>())
        return *known;
    Ref<Module> module = TRY(Module::create(thread, *intern(thread, name)));
    TRY(loaded_modules(thread).set_name(thread, name, module));
    return module;
}

Result<Owned> run_as_module(Thread& thread, const std::string& name, Code& code, const std::string& path) {
    Ref<Module> module = TRY(module_named(thread, name));
    Ref<Dict> globals = module->globals();
    TRY(globals->set_default(thread, thread.name<"__builtins__">(), builtins_namespace(thread)));
    TRY(module->add(thread, "__file__", Str::from(thread, path)));
    if (run_code(thread, code, *globals, globals).failed())
        return forget_failed(thread, name);
    return loaded_or_lost(thread, name);
}

Result<Ref<Code>> compile_module(Thread& thread, std::string_view source, const std::string& path) {
    return compile_source(thread,
                          TRY(Source::decode(thread, source, Source::Origin::Script, *Str::from(thread, path))));
}

Result<Ref<Code>> code_of_compiled(Thread& thread, std::string_view contents, const std::string& path) {
    constexpr size_t header_size = 8;
    if (!contents.starts_with(compiled_magic) || contents.size() < header_size)
        return thread.raise(Exc::ImportError, "Bad magic number in {}", path);
    Owned code = TRY(unmarshal(thread, contents.substr(header_size)));
    if (!code.is<Code>())
        return thread.raise(Exc::ImportError, "Non-code object in {}", path);
    return code.as<Code>();
}

Result<Owned> load_module(Thread& thread, const std::string& name, const Finding& finding) {
    const std::string& path = finding.path;
    switch (finding.type) {
    case Finding::Source: {
        Owned code = TRY(recast_os_error(thread, code_of_file(thread, path), io_error(thread)));
        return run_as_module(thread, name, code.as<Code>(), path);
    }
    case Finding::Compiled: {
        std::optional<std::string> contents = files::read(path);
        if (int error = errno; !contents)
            return raise_io_error(thread, error);
        return run_as_module(thread, name, *TRY(code_of_compiled(thread, *contents, path)), path);
    }
    case Finding::Extension:
        return thread.raise(Exc::ImportError, "{}: pycore cannot load CPython's C extensions", path);
    case Finding::Package:
        return load_package(thread, name, path);
    case Finding::Builtin:
        return load_builtin(thread, name);
    case Finding::Hook:
        if (finding.loader)
            return call_method(thread, finding.loader, "load_module", Str::from(thread, name));
        break;
    case Finding::Nothing:
        break;
    }
    return thread.raise(Exc::ImportError, "Don't know how to import {} (type code {})", name, int{finding.type});
}

Raised raise_no_module(Thread& thread, std::string_view name) {
    const char* cause = is_listed(cpython_modules, name) ? " (pycore's 2.7 dialect does not have it)"
                        : files::is_folder(thread.interpreter.folders.lib)
                            ? ""
                            : " (this pycore was built without CPython 2.7's Lib)";
    return thread.raise(Exc::ImportError, "No module named {}{}", name, cause);
}

}  // namespace pycore::python2
