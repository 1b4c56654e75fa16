// Classes and functions are pickled by name. This finds the name from the object, and the object from the name.
#include <algorithm>

#include "pickle.h"
#include "pycore/importing.h"

namespace pycore::pickle {
namespace {

// For an object with no __module__, the first loaded module that has it.
Result<Owned> which_module(Thread& thread, Value object, const List& path) {
    if (Owned name = TRY(find_attr(thread, object, thread.name<"__module__">())); name && !name.is_none())
        return name;
    Ref<Dict> modules = TRY(loaded_modules(thread).copy(thread));
    for (size_t at = 0; const DictEntry* entry = modules->next(at);) {
        const Str* name = entry->key.as_if<Str>();
        if (entry->value.is_none() || !name || name->equals("__main__") || name->equals("__mp_main__"))
            continue;
        if (TRY(follow_path(thread, entry->value, path)) == object)
            return entry->key;
    }
    return thread.name<"__main__">();
}

}  // namespace

Result<GlobalName> translate_name(Thread& thread, GlobalName global, Towards version) {
    bool is_reverse = version == Towards::Python2;
    Owned names = TRY(import_attr(thread, "_compat_pickle", is_reverse ? "REVERSE_NAME_MAPPING" : "NAME_MAPPING"));
    if (Owned renamed = TRY(find_item(thread, names, pack(thread, global.module, global.name)))) {
        const Tuple* pair = renamed.as_if<Tuple>();
        if (!pair || pair->size != 2)
            return thread.raise(Exc::RuntimeError,
                                "_compat_pickle's name mappings should have 2-tuples as values, not {}",
                                TypeName{renamed});
        return GlobalName{(*pair)[0], (*pair)[1]};
    }
    Owned modules =
        TRY(import_attr(thread, "_compat_pickle", is_reverse ? "REVERSE_IMPORT_MAPPING" : "IMPORT_MAPPING"));
    if (Owned moved = TRY(find_item(thread, modules, global.module)))
        global.module = moved;
    return global;
}

Result<Ref<List>> split_qualified_name(Thread& thread, Value name) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "must be str, not {}", TypeName{name});
    if (name.as<Str>().bytes().find('.') == std::string_view::npos)
        return List::from(thread, Values{&name, 1});
    Owned split = thread.type<Str>().lookup(thread, thread.name<"split">());
    return TRY(call(thread, split, name, thread.name<".">())).cast<List>();
}

bool is_local(const List& path) {
    return std::ranges::any_of(path.values(), [](Value part) { return part.as<Str>().equals("<locals>"); });
}

Result<Owned> follow_path(Thread& thread, Value root, const List& path) {
    Owned object = root;
    for (Index at = 0; object && at < path.size; ++at)
        object = TRY(find_attr(thread, object, *intern(thread, path[at].as<Str>())));
    return object;
}

Result<Owned> import_named(Thread& thread, Value name) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "module name must be a string");
    if (name.as<Str>().size == 0)
        return thread.raise(Exc::ValueError, "Empty module name");
    Value loaded = loaded_modules(thread).get_name(name.as<Str>());
    if (loaded.is<Module>() && !is_being_imported(thread, name.as<Str>()))
        return loaded;
    // A name with surrogates has no UTF-8 form to import by, but may be loaded.
    Result<std::string> text = to_utf8(thread, name.as<Str>(), "surrogateescape");
    if (text.failed() && loaded && thread.catch_exception(Exc::UnicodeEncodeError))
        return loaded;
    return import_module(thread, TRY(std::move(text)));
}

Result<Owned> locate_global(Thread& thread, Value object, Value name) {
    Ref<List> path = TRY(split_qualified_name(thread, name));
    if (is_local(*path))
        return thread.raise(Exc::AttributeError, "Can't get local object {}", Repr{name});
    Owned module_name = TRY(which_module(thread, object, *path));
    Result<Owned> module = import_named(thread, module_name);
    Result<Owned> found = module.ok() ? follow_path(thread, module.value(), *path) : Raised{};
    if (found.failed() && !thread.catch_exception(Exc::Exception))
        return Raised{};
    if (module.failed())
        return cannot_pickle(thread, "Can't pickle {}: import of module {} failed", Repr{object}, Repr{module_name});
    if (!found.value())
        return cannot_pickle(thread, "Can't pickle {}: attribute lookup {} on {} failed", Repr{object}, StrOf{name},
                             StrOf{module_name});
    if (found.value() != object)
        return cannot_pickle(thread, "Can't pickle {}: it's not the same object as {}.{}", Repr{object},
                             StrOf{module_name}, StrOf{name});
    return module_name;
}

}  // namespace pycore::pickle
