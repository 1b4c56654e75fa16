// Installs importlib's finders, and tells whether a program has left them as they were made.
#include <algorithm>

#include "imports/import_state.h"
#include "pycore/api.h"
#include "pycore/files.h"

namespace pycore {
namespace {

// Assigning to a class, or to a base of it, changes its version.
struct KnownClass {
    KnownClass() = default;
    KnownClass(Thread& thread, Value module, std::string_view name) {
        if (Type* found = module.as<Module>().globals().get_name(thread, name).as_if<Type>()) {
            type = *found;
            version = version_of(thread, *found);
        }
    }
    bool is_unchanged() const { return !type || type->version == version; }

    Ref<Type> type;
    uint64_t version = no_version;
};

struct StandardFinders {
    KnownClass builtin_importer, frozen_importer, path_finder, file_finder, source_loader;
    Ref<Tuple> meta_path;
    Owned loaders;  // What a FileFinder that the standard hook made has for each suffix.
};

}  // namespace

void note_standard_classes(Thread& thread) {
    const ImportState& state = import_state(thread);
    auto& standard = thread.state<StandardFinders>();
    standard.builtin_importer = {thread, state.bootstrap, "BuiltinImporter"};
    standard.frozen_importer = {thread, state.bootstrap, "FrozenImporter"};
    standard.path_finder = {thread, state.external, "PathFinder"};
    standard.file_finder = {thread, state.external, "FileFinder"};
    standard.source_loader = {thread, state.external, "SourceFileLoader"};
}

Result<void> install_standard_finders(Thread& thread) {
    auto& standard = thread.state<StandardFinders>();
    Dict& sys = sys_namespace(thread);
    standard.meta_path =
        pack(thread, standard.builtin_importer.type, standard.frozen_importer.type, standard.path_finder.type);
    Ref<List> path_hooks = make<List>(thread);
    TRY(sys.set_name(thread, "meta_path", TRY(List::from(thread, standard.meta_path->values()))));
    TRY(sys.set_name(thread, "path_hooks", path_hooks));
    TRY(sys.set_name(thread, "path_importer_cache", make<Dict>(thread)));

    Value file_finder = standard.file_finder.type.or_none();
    Ref<List> details = TRY(List::from_iterable(
        thread, TRY(call_method(thread, import_state(thread).external, "_get_supported_file_loaders"))));
    TRY(path_hooks->append(thread, TRY(call_method_with(thread, file_finder, "path_hook", details->values()))));
    TRY(details->insert(thread, 0, thread.name<"/">()));
    standard.loaders = TRY(get_attr(thread, TRY(call_with(thread, file_finder, details->values())), "_loaders"));
    return path_hooks->insert(thread, 0, TRY(import_attr(thread, "zipimport", "zipimporter")));
}

bool has_standard_loader(Thread& thread) { return thread.state<StandardFinders>().source_loader.is_unchanged(); }

bool has_standard_classes(Thread& thread) {
    const auto& standard = thread.state<StandardFinders>();
    return standard.builtin_importer.is_unchanged() && standard.frozen_importer.is_unchanged() &&
           standard.path_finder.is_unchanged() && standard.file_finder.is_unchanged() && has_standard_loader(thread);
}

bool has_standard_finders(Thread& thread) {
    Value meta_path = sys_namespace(thread).get_name(thread.name<"meta_path">());
    return meta_path.is_exact<List>() &&
           std::ranges::equal(meta_path.as<List>().values(), thread.state<StandardFinders>().meta_path->values()) &&
           has_standard_classes(thread);
}

Result<bool> has_standard_finder(Thread& thread, const Str& path_entry) {
    const auto& standard = thread.state<StandardFinders>();
    Value cache = sys_namespace(thread).get_name(thread.name<"path_importer_cache">());
    Owned finder = cache.is_exact<Dict>() ? cache.as<Dict>().get_name(path_entry) : Value{};
    // This runs sys.path_hooks, and keeps the answer as an import through importlib would.
    if (!finder || path_entry.length() == 0)
        finder = TRY(call_method(thread, standard.path_finder.type.or_none(), "_path_importer_cache", path_entry));
    if (finder.is_none())
        return !files::is_folder(path_entry.utf8());
    if (Value{type_of(thread, finder)} != Value{standard.file_finder.type})
        return false;
    Owned loaders = own_attribute(finder, thread.name<"_loaders">());
    return loaders && TRY(same_or_equal(thread, loaders, standard.loaders));
}

}  // namespace pycore
