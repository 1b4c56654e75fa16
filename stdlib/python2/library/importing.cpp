// 2.7's import statement: dotted names, explicit and implicit relative imports, and reload().
#include "finding.h"
#include "pycore/import_system.h"
#include "pycore/interpreter.h"

namespace pycore::python2 {
namespace {

class ImportLock {
public:
    explicit ImportLock(Thread& thread) : thread_{thread} { acquire_import_lock(thread); }
    ImportLock(const ImportLock&) = delete;
    ImportLock& operator=(const ImportLock&) = delete;
    ~ImportLock() { release_import_lock(thread_); }

private:
    Thread& thread_;
};

// A module and its full name. The top level is None, with no name.
struct Place {
    std::string child_name(std::string_view child) const { return (name.empty() ? "" : name + ".").append(child); }

    Owned module = None;
    std::string name{};
};

// Empty outside any package. Records the answer in __package__.
Result<std::string> package_of(Thread& thread, Dict& globals) {
    if (Owned package = globals.get_name(thread.name<"__package__">()); package && !package.is_none()) {
        if (!package.is<Str>() || is_unicode(package))
            return thread.raise(Exc::ValueError, "__package__ set to non-string");
        return package.as<Str>().utf8();
    }
    const Str* own_name = globals.get_name(thread.name<"__name__">()).as_if<Str>();
    if (!own_name)
        return "";
    std::string name = own_name->utf8();
    if (!globals.get_name(thread.name<"__path__">()))
        name.resize(name.rfind('.') == std::string::npos ? 0 : name.rfind('.'));
    TRY(globals.set(thread, thread.name<"__package__">(), name.empty() ? Owned{None} : to_python(thread, name)));
    return name;
}

Result<Place> starting_place(Thread& thread, Value globals, int level) {
    if (level == 0 || !globals.is<Dict>())
        return Place{};
    std::string name = TRY(package_of(thread, globals.as<Dict>()));
    if (name.empty() && level > 0)
        return thread.raise(Exc::ValueError, "Attempted relative import in non-package");
    if (name.empty())
        return Place{};
    for (int climbed = 1; climbed < level; ++climbed) {
        if (name.rfind('.') == std::string::npos)
            return thread.raise(Exc::ValueError, "Attempted relative import beyond toplevel package");
        name.resize(name.rfind('.'));
    }
    if (Owned package = loaded_modules(thread).get_name(thread, name))
        return Place{package, name};
    if (level > 0)
        return thread.raise(Exc::SystemError, "Parent module '{}' not loaded, cannot perform relative import", name);
    TRY(warn(thread, Exc::RuntimeWarning, "Parent module '" + name + "' not found while handling absolute import"));
    return Place{};
}

// Gives None if there is no such module.
Result<Owned> import_child(Thread& thread, const Place& parent, std::string_view child) {
    std::string name = parent.child_name(child);
    if (Value known = loaded_modules(thread).get_name(thread, name))
        return known;
    TRY(thread.check_stack());
    Owned folders;
    if (!parent.module.is_none() && !(folders = TRY(find_attr(thread, parent.module, thread.name<"__path__">()))))
        return None;
    Result<Finding> finding = find_module(thread, name, child, folders, true);
    if (finding.failed() && !thread.catch_exception(Exc::ImportError))
        return Raised{};
    if (finding.value().type == Finding::Nothing)
        return None;
    Owned module = TRY(load_module(thread, name, finding.value()));
    if (Module* package = parent.module.as_if<Module>())
        TRY(package->add(thread, child, module));
    else if (!parent.module.is_none())
        TRY(set_attr(thread, parent.module, child, module));
    return module;
}

// Takes the first name off `rest`. An implicit relative import falls back on the top level, and remembers that it did.
Result<Place> import_next(Thread& thread, const Place& parent, std::string_view& rest, bool is_implicit) {
    std::string_view whole = rest;
    std::string_view child = rest.substr(0, rest.find('.'));
    rest.remove_prefix(std::min(child.size() + 1, rest.size()));
    if (child.empty())
        return thread.raise(Exc::ValueError, "Empty module name");
    Place found{TRY(import_child(thread, parent, child)), parent.child_name(child)};
    if (found.module.is_none() && is_implicit && !parent.module.is_none()) {
        found = {TRY(import_child(thread, {}, child)), std::string{child}};
        if (!found.module.is_none())
            TRY(loaded_modules(thread).set_name(thread, parent.child_name(child), None));
    }
    if (found.module.is_none())
        return raise_no_module(thread, whole);
    return found;
}

Result<void> import_listed(Thread& thread, const Place& package, Value names, bool is_all) {
    Owned iterator = TRY(get_iterator(thread, names));
    while (Owned name = TRY(next_item(thread, iterator))) {
        if (!name.is<Str>() || is_unicode(name))
            return thread.raise(Exc::TypeError, "Item in ``from list'' must be str, not {}", TypeName{name});
        if (!name.as<Str>().equals("*")) {
            if (!TRY(find_attr(thread, package.module, *intern(thread, name.as<Str>()))))
                TRY(import_child(thread, package, name.as<Str>().bytes()));
        } else if (Owned all = is_all ? Owned{} : TRY(find_attr(thread, package.module, thread.name<"__all__">()))) {
            TRY(import_listed(thread, package, all, true));
        }
    }
    return {};
}

Result<Owned> import_dotted(Thread& thread, Value name, Value globals, Value from_list, int level) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "__import__() argument 1 must be string, not {}", TypeName{name});
    Owned bytes = TRY(narrowed(thread, name));
    std::string_view rest = bytes.as<Str>().bytes();
    if (rest.find('\0') != std::string_view::npos)
        return thread.raise(Exc::TypeError, "__import__() argument 1 must be string without null bytes, not str");
    if (rest.find('/') != std::string_view::npos)
        return thread.raise(Exc::ImportError, "Import by filename is not supported.");

    ImportLock lock{thread};
    Place place = TRY(starting_place(thread, globals, level));
    if (!rest.empty())
        place = TRY(import_next(thread, place, rest, level < 0));
    Owned head = place.module;
    while (!rest.empty())
        place = TRY(import_next(thread, place, rest, false));
    if (place.module.is_none())
        return thread.raise(Exc::ValueError, "Empty module name");
    if (!from_list || !TRY(is_true(thread, from_list)))
        return head;
    if (TRY(find_attr(thread, place.module, thread.name<"__path__">())))
        TRY(import_listed(thread, place, from_list, false));
    return place.module;
}

// Native code that both dialects share asks for modules by their 3.13 names.
Result<Owned> import_for_native_code(Thread& thread, const Str& wanted) {
    constexpr std::pair<std::string_view, std::string_view> renamed[] = {
        {"builtins", "__builtin__"}, {"_operator", "operator"}, {"_thread", "thread"}, {"copyreg", "copy_reg"}};
    Ref<Str> name = wanted;
    for (auto [newer, older] : renamed) {
        if (wanted.equals(newer))
            name = intern(thread, older);
    }
    // Taking the lock could deadlock a thread that an unfinished import is waiting for.
    if (Value known = loaded_modules(thread).get_name(*name); known && !known.is_none())
        return known;
    // sys.path is gone by then.
    if (thread.interpreter.is_finalizing && has_native_module(thread, name->utf8()))
        return load_module(thread, name->utf8(), {Finding::Builtin});
    return import_dotted(thread, name, {}, pack(thread, "__name__"), 0);
}

constexpr ImportSystem import_system{.builtins_name = "__builtin__",
                                     .source_origin = Source::Origin::Script,
                                     .import_absolute = import_for_native_code,
                                     .import_at_level = import_dotted,
                                     .import_missing = [](Thread& thread, Value, Str& name) -> Result<Owned> {
                                         return thread.raise(Exc::ImportError, "cannot import name {}", name);
                                     }};

Result<Owned> builtin_import(Thread& thread, Value name, Value globals, Value, Value from_list, int level) {
    return import_at_level(thread, name, globals, from_list, level);
}

constexpr MethodDef functions[] = {
    method<"__import__(name, globals=None, locals=None, fromlist=None, level=-1)", builtin_import>(
        "Imports a module, as the import statement does."),
    method<"reload(module, /)", reload_module>("Runs a module's code again, in the same namespace."),
};

}  // namespace

Result<Owned> reload_module(Thread& thread, Value module) {
    struct Reloads {
        std::vector<Value> in_progress;
    };
    const Module* given = module.as_if<Module>();
    if (!given)
        return thread.raise(Exc::TypeError, "reload() argument must be module");
    const Str* own_name = given->globals().get_name(thread.name<"__name__">()).as_if<Str>();
    if (!own_name)
        return thread.raise(Exc::SystemError, "nameless module");
    std::string name = own_name->utf8();
    ImportLock lock{thread};
    Dict& modules = loaded_modules(thread);
    if (modules.get_name(thread, name) != module)
        return thread.raise(Exc::ImportError, "reload(): module {} not in sys.modules", name);
    std::vector<Value>& in_progress = thread.state<Reloads>().in_progress;
    if (std::find(in_progress.begin(), in_progress.end(), module) != in_progress.end())
        return module;
    if (&given->globals() == &sys_namespace(thread))
        TRY(restore_sys(thread));

    size_t dot = name.rfind('.');
    Owned folders;
    if (dot != std::string::npos) {
        Owned parent = modules.get_name(thread, name.substr(0, dot));
        if (!parent)
            return thread.raise(Exc::ImportError, "reload(): parent {} not in sys.modules", name.substr(0, dot));
        folders = TRY(find_attr(thread, parent, thread.name<"__path__">()));
    }
    Finding finding = TRY(find_module(thread, name, name.substr(dot + 1), folders, true));
    if (finding.type == Finding::Nothing)
        return raise_no_module(thread, name.substr(dot + 1));
    in_progress.push_back(module);
    Result<Owned> reloaded = load_module(thread, name, finding);
    std::erase(in_progress, module);
    if (reloaded.failed()) {
        Ref<Exception> failure = thread.take_exception();
        TRY(modules.set_name(thread, name, module));
        return thread.restore(std::move(failure));
    }
    return reloaded;
}

void set_import_system(Thread& thread) { replace_import_system(thread, import_system); }
Result<void> add_import_functions(Thread& thread, Module& builtin) { return add_functions(thread, builtin, functions); }

}  // namespace pycore::python2
