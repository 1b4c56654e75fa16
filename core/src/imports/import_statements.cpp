// What __import__ and the three import statements do.
#include <algorithm>

#include "imports/import_state.h"
#include "pycore/api.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"

namespace pycore {
namespace {

Index last_dot_before(const Str& name, Index end) {
    while (--end >= 0 && name[end] != '.') {
    }
    return end;
}

Result<Ref<Str>> package_from_name(Thread& thread, const Dict& globals) {
    TRY(warn(thread, Exc::ImportWarning,
             "can't resolve package from __spec__ or __package__, falling back on __name__ and __path__"));
    Owned name = globals.get_name(thread.name<"__name__">());
    if (!name)
        return thread.raise(Exc::KeyError, "'__name__' not in globals");
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "__name__ must be a string");
    const Str& text = name.as<Str>();
    if (globals.get_name(thread.name<"__path__">()))
        return text;
    return text.substring(thread, 0, std::max<Index>(last_dot_before(text, text.length()), 0));
}

Result<Ref<Str>> package_of(Thread& thread, Value globals) {
    if (!globals || globals.is_none())
        return thread.raise(Exc::KeyError, "'__name__' not in globals");
    if (!globals.is<Dict>())
        return thread.raise(Exc::TypeError, "globals must be a dict");
    Owned package = Owned{globals.as<Dict>().get_name(thread.name<"__package__">())}.or_none();
    Owned spec = Owned{globals.as<Dict>().get_name(thread.name<"__spec__">())}.or_none();
    if (package.is_none() && spec.is_none())
        return package_from_name(thread, globals.as<Dict>());
    if (!package.is_none() && !package.is<Str>())
        return thread.raise(Exc::TypeError, "package must be a string");
    if (!spec.is_none()) {
        Owned parent = TRY(get_attr(thread, spec, "parent"));
        if (package.is_none() && !parent.is<Str>())
            return thread.raise(Exc::TypeError, "__spec__.parent must be a string");
        if (package.is_none())
            package = parent;
        else if (!TRY(same_or_equal(thread, package, parent)))
            TRY(warn(thread, Exc::DeprecationWarning, "__package__ != __spec__.parent"));
    }
    return std::move(package).cast<Str>();
}

Result<Ref<Str>> resolve_relative(Thread& thread, const Str& name, Value globals, int level) {
    Ref<Str> package = TRY(package_of(thread, globals));
    if (package->length() == 0)
        return thread.raise(Exc::ImportError, "attempted relative import with no known parent package");
    Index end = package->length();
    for (int climbed = 1; climbed < level; ++climbed) {
        if (end = last_dot_before(*package, end); end < 0)
            return thread.raise(Exc::ImportError, "attempted relative import beyond top-level package");
    }
    Ref<Str> base = TRY(package->substring(thread, 0, end));
    return name.length() == 0 ? Result<Ref<Str>>{base} : format_str(thread, "{}.{}", *base, name);
}

// The host's list binds the program. What the standard library imports for itself is its own affair.
Result<void> check_allowed(Thread& thread, const Str& name) {
    const auto& allowed = thread.interpreter.configuration.host.allowed_modules;
    if (!allowed || !thread.frame || is_running_library(thread))
        return {};
    std::string top = name.utf8().substr(0, name.utf8().find('.'));
    if (std::find(allowed->begin(), allowed->end(), top) != allowed->end())
        return {};
    return raise_import_error(thread, Exc::ModuleNotFoundError,
                              format_str(thread, "module {} is not allowed by the host", Repr{name}), name);
}

// A name that is neither an attribute nor a submodule is left for import_from() to report.
Result<void> import_submodule(Thread& thread, Value package, const Str& child) {
    Ref<Str> name = TRY(format_str(thread, "{}.{}", StrOf{TRY(get_attr(thread, package, "__name__"))}, child));
    if (import_absolute(thread, *name).ok())
        return {};
    if (!thread.exception_is(Exc::ModuleNotFoundError))
        return Raised{};
    Ref<Exception> error = thread.take_exception();
    Owned missing = TRY(get_attr(thread, error, "name"));
    if (missing.is<Str>() && missing.as<Str>().equals(*name) && loaded_modules(thread).get_name(*name) != None)
        return {};
    return thread.restore(std::move(error));
}

Result<void> import_submodules(Thread& thread, Value package, Value names, bool is_all) {
    Owned iterator = TRY(get_iterator(thread, names));
    while (Owned name = TRY(next_item(thread, iterator))) {
        if (!name.is<Str>()) {
            const Str& type_name = *type_of(thread, name).name;
            if (!is_all)
                return thread.raise(Exc::TypeError, "Item in ``from list'' must be str, not {}", type_name);
            Owned owner = TRY(get_attr(thread, package, "__name__"));
            return thread.raise(Exc::TypeError, "Item in {}.__all__ must be str, not {}", StrOf{owner}, type_name);
        }
        if (!name.as<Str>().equals("*")) {
            if (!TRY(find_attr(thread, package, *intern(thread, name.as<Str>()))))
                TRY(import_submodule(thread, package, name.as<Str>()));
        } else if (Owned all = is_all ? Owned{} : TRY(find_attr(thread, package, thread.name<"__all__">()))) {
            TRY(import_submodules(thread, package, all, true));
        }
    }
    return {};
}

Raised raise_cannot_import(Thread& thread, Value module, Value module_name, const Str& name) {
    Owned path = module.is<Module>() ? module.as<Module>().globals().get_name(thread.name<"__file__">()) : Value{};
    bool has_path = path.is<Str>();
    bool has_name = module_name.is<Str>();
    Owned shown_name = has_name ? module_name : thread.name<"<unknown module name>">();
    const char* format = "cannot import name {} from {} ({})";
    if (has_path && has_name && is_being_imported(thread, module_name.as<Str>()))
        format =
            "cannot import name {} from partially initialized module {} (most likely due to a circular import) ({})";
    Owned location = has_path ? path : Owned{thread.name<"unknown location">()};
    Raised raised = raise_import_error(thread, Exc::ImportError,
                                       format_str(thread, format, Repr{name}, Repr{shown_name}, StrOf{location}),
                                       has_name ? module_name : None, has_path ? path.get() : None);
    if (!thread.exception_is(Exc::ImportError))
        return raised;
    Ref<Exception> error = thread.take_exception();
    TRY(set_attr(thread, error, "name_from", name));
    return thread.restore(std::move(error));
}

}  // namespace

bool is_library_code(Thread& thread, const Code& code) {
    const Folders& folders = thread.interpreter.folders;
    std::string file = code.filename->utf8();
    bool is_in_lib = file.starts_with(folders.lib + "/") && !file.starts_with(folders.lib + "/site-packages/");
    return is_in_lib || file.starts_with(folders.overlay + "/") || file.starts_with("<frozen ");
}

bool is_running_library(Thread& thread) { return thread.frame && is_library_code(thread, *thread.frame->code); }

Result<Owned> import_at_level(Thread& thread, Value name, Value globals, Value from_list, int level) {
    // Each path that is tried copies the name.
    if (constexpr size_t copies = 32; name.is<Str>())
        TRY(check_allocation(thread, name.as<Str>().bytes().size(), copies));
    if (const ImportSystem* system = import_state(thread).replacement) {
        if (name.is<Str>())
            TRY(check_allowed(thread, name.as<Str>()));
        return system->import_at_level(thread, name, globals, from_list, level);
    }
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "module name must be a string");
    if (level < 0)
        return thread.raise(Exc::ValueError, "level must be >= 0");
    const Str& written = name.as<Str>();
    if (level == 0 && written.length() == 0)
        return thread.raise(Exc::ValueError, "Empty module name");
    Ref<Str> full_name = level == 0 ? Ref<Str>{written} : TRY(resolve_relative(thread, written, globals, level));
    TRY(check_allowed(thread, *full_name));
    Owned module = TRY(import_absolute(thread, *full_name));

    if (from_list && TRY(is_true(thread, from_list))) {
        if (TRY(find_attr(thread, module, thread.name<"__path__">())))
            TRY(import_submodules(thread, module, from_list, false));
        return module;
    }
    // `import a.b.c` binds a.
    Index first_dot = written.find(thread.name<".">(), 0, written.length());
    if (first_dot < 0)
        return module;
    Ref<Str> front = TRY(full_name->substring(thread, 0, full_name->length() - written.length() + first_dot));
    if (front->length() == 0)
        return thread.raise(Exc::ValueError, "Empty module name");
    return import_absolute(thread, *front);
}

Result<Owned> import_attr(Thread& thread, std::string_view dotted_name, std::string_view attribute) {
    return get_attr(thread, TRY(import_module(thread, dotted_name)), attribute);
}

Result<Owned> import_name(Thread& thread, Frame& frame, Str& name, Value from_list, Value level) {
    Owned import = TRY(find_item(thread, frame.builtins(), thread.name<"__import__">()));
    if (!import)
        return thread.raise(Exc::ImportError, "__import__ not found");
    if (import == import_state(thread).original_import)
        return import_at_level(thread, name, frame.globals(), from_list, TRY(convert<int>(thread, level, {})));
    Owned locals = frame.code->has(Optimized) ? None : frame.names();
    // A negative level stands for the dialect's default, which a replacement need not take as an argument.
    if (level == Value::small_int(-1))
        return call(thread, import, name, frame.globals(), locals, from_list);
    return call(thread, import, name, frame.globals(), locals, from_list, level);
}

Result<Owned> import_from(Thread& thread, Value module, Str& name) {
    if (Owned attribute = TRY(find_attr(thread, module, name)))
        return attribute;
    if (const ImportSystem* system = import_state(thread).replacement)
        return system->import_missing(thread, module, name);
    // In a circular import a submodule is in sys.modules before it is an attribute of its package.
    Owned module_name = TRY(find_attr(thread, module, thread.name<"__name__">()));
    if (module_name.is<Str>()) {
        Ref<Str> full_name = TRY(format_str(thread, "{}.{}", module_name.as<Str>(), name));
        if (Value submodule = loaded_modules(thread).get_name(*full_name))
            return submodule;
    }
    return raise_cannot_import(thread, module, module_name, name);
}

Result<void> import_star(Thread& thread, Value module, Value locals) {
    Owned names = TRY(find_attr(thread, module, thread.name<"__all__">()));
    bool has_all = static_cast<bool>(names);
    if (!has_all) {
        // Reading a module's __dict__ would load importlib, for names that are left out anyway.
        Owned dict = module.is_exact<Module>() ? module.as<Module>().dict
                                               : TRY(find_attr(thread, module, thread.name<"__dict__">()));
        if (!dict)
            return thread.raise(Exc::ImportError, "from-import-* object has no __dict__ and no __all__");
        names = TRY(List::from_iterable(thread, TRY(call_method(thread, dict, "keys"))));
    }
    for (Index position = 0;; ++position) {
        Result<Owned> item = get_item(thread, names, Value::small_int(position));
        if (item.failed())
            return thread.catch_exception(Exc::IndexError) ? Result<void>{} : Raised{};
        const Str* name = item.value().as_if<Str>();
        if (!name) {
            Owned owner = TRY(get_attr(thread, module, "__name__"));
            if (!owner.is<Str>())
                return thread.raise(Exc::TypeError, "module __name__ must be a string, not {}", TypeName{owner});
            return thread.raise(Exc::TypeError, "{} in {}.{} must be str, not {}", has_all ? "Item" : "Key",
                                StrOf{owner}, has_all ? "__all__" : "__dict__", TypeName{item.value()});
        }
        if (has_all || name->length() == 0 || (*name)[0] != '_') {
            Ref<Str> interned = intern(thread, *name);
            TRY(set_item(thread, locals, interned, TRY(get_attr(thread, module, *interned))));
        }
    }
}

}  // namespace pycore
