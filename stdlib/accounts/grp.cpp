#include <grp.h>

#include "lookup.h"

namespace pycore::accounts {
namespace {

constexpr const char* fields[] = {"gr_name", "gr_passwd", "gr_gid", "gr_mem"};
constexpr RecordSpec group_record{"grp.struct_group", "An entry of the group database.", fields};

Result<Owned> describe(Thread& thread, const group& entry) {
    Ref<List> members = make<List>(thread);
    for (char** member = entry.gr_mem; *member; ++member)
        TRY(members->append(thread, Str::from(thread, *member)));
    return record<group_record>(thread, text_or_none(thread, entry.gr_name), text_or_none(thread, entry.gr_passwd),
                                signed_id(entry.gr_gid), members);
}

Result<Owned> find_by_id(Thread& thread, GroupId id) {
    if (Owned entry = TRY(look_up(thread, getgrgid_r, id, describe)))
        return entry;
    return thread.raise(Exc::KeyError, "getgrgid(): gid not found: {}", signed_id(id));
}

Result<Owned> find_by_name(Thread& thread, const Str& name) {
    if (Owned entry = TRY(look_up(thread, getgrnam_r, TRY(to_system_path(thread, name)).c_str(), describe)))
        return entry;
    return thread.raise(Exc::KeyError, "getgrnam(): name not found: {}", Repr{name});
}

Result<Ref<List>> list_groups(Thread& thread) { return list_all(thread, setgrent, getgrent, endgrent, describe); }

constexpr MethodDef functions[] = {
    method<"getgrgid(id)", find_by_id>("Finds the group with that id, or raises KeyError."),
    method<"getgrnam(name)", find_by_name>("Finds the group with that name, or raises KeyError."),
    method<"getgrall()", list_groups>("Lists all groups."),
};

Result<void> initialize(Thread& thread, Module& module) {
    return module.add_type(thread, *TRY(record_type<group_record>(thread)));
}

constexpr ModuleSpec grp_module{
    .name = "grp", .doc = "The group database.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(grp_module)

}  // namespace pycore::accounts
