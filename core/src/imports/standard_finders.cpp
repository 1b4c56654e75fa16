// Tells whether a program has left importlib's finders as they were made.
#include <algorithm>

#include "imports/import_state.h"
#include "pycore/api.h"
#include "pycore/files.h"

namespace pycore {
namespace {

struct StandardFinders {
    Ref<Tuple> meta_path;
    Owned path_finder;
    Owned file_finder;
    Owned loaders;  // What a FileFinder that the standard hook made has for each suffix.
    std::vector<std::pair<Ref<Type>, uint64_t>> versions;  // Assigning to a class changes its version.
};

}  // namespace

Result<void> note_standard_finders(Thread& thread) {
    const ImportState& state = import_state(thread);
    auto& standard = thread.state<StandardFinders>();
    standard.meta_path = TRY(Tuple::from_iterable(thread, TRY(get_attr(thread, state.sys, "meta_path"))));
    standard.path_finder = TRY(get_attr(thread, state.external, "PathFinder"));
    standard.file_finder = TRY(get_attr(thread, state.external, "FileFinder"));
    Owned details = TRY(call_method(thread, state.external, "_get_supported_file_loaders"));
    Ref<List> arguments = make<List>(thread);
    TRY(arguments->append(thread, thread.name<"/">()));
    TRY(arguments->extend(thread, details));
    standard.loaders =
        TRY(get_attr(thread, TRY(call_with(thread, standard.file_finder, arguments->values())), "_loaders"));
    auto note_version = [&](Value finder) {
        if (Type* type = finder.as_if<Type>())
            standard.versions.emplace_back(*type, version_of(thread, *type));
    };
    std::ranges::for_each(*standard.meta_path, note_version);
    note_version(standard.file_finder);
    return {};
}

bool has_standard_finders(Thread& thread) {
    const auto& standard = thread.state<StandardFinders>();
    Value meta_path = sys_namespace(thread).get_name(thread.name<"meta_path">());
    return meta_path.is_exact<List>() &&
           std::ranges::equal(meta_path.as<List>().values(), standard.meta_path->values()) &&
           std::ranges::all_of(standard.versions,
                               [](const auto& known) { return known.first->version == known.second; });
}

Result<bool> has_standard_finder(Thread& thread, const Str& path_entry) {
    const auto& standard = thread.state<StandardFinders>();
    Value cache = sys_namespace(thread).get_name(thread.name<"path_importer_cache">());
    Owned finder = cache.is_exact<Dict>() ? cache.as<Dict>().get_name(path_entry) : Value{};
    // This runs sys.path_hooks, and keeps the answer as an import through importlib would.
    if (!finder || path_entry.length() == 0)
        finder = TRY(call_method(thread, standard.path_finder, "_path_importer_cache", path_entry));
    if (finder.is_none())
        return !files::is_folder(path_entry.utf8());
    if (Value{type_of(thread, finder)} != standard.file_finder)
        return false;
    Owned loaders = own_attribute(finder, thread.name<"_loaders">());
    return loaders && TRY(same_or_equal(thread, loaders, standard.loaders));
}

}  // namespace pycore
