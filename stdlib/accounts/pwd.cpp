#include <pwd.h>

#include "lookup.h"

namespace pycore::accounts {
namespace {

constexpr const char* fields[] = {"pw_name", "pw_passwd", "pw_uid", "pw_gid", "pw_gecos", "pw_dir", "pw_shell"};
constexpr RecordSpec user_record{"pwd.struct_passwd", "An entry of the user database.", fields};

Result<Owned> describe(Thread& thread, const passwd& user) {
    return record<user_record>(thread, text_or_none(thread, user.pw_name), text_or_none(thread, user.pw_passwd),
                               signed_id(user.pw_uid), signed_id(user.pw_gid), text_or_none(thread, user.pw_gecos),
                               text_or_none(thread, user.pw_dir), text_or_none(thread, user.pw_shell));
}

Result<Owned> find_by_id(Thread& thread, Value given) {
    Result<id_t> id = to_id(thread, given, "uid");
    if (id.failed() && thread.catch_exception(Exc::OverflowError))
        return thread.raise(Exc::KeyError, "getpwuid(): uid not found");
    if (Owned user = TRY(look_up(thread, getpwuid_r, TRY(std::move(id)), describe)))
        return user;
    return thread.raise(Exc::KeyError, "getpwuid(): uid not found: {}", StrOf{given});
}

Result<Owned> find_by_name(Thread& thread, const Str& name) {
    if (Owned user = TRY(look_up(thread, getpwnam_r, TRY(to_system_path(thread, name)).c_str(), describe)))
        return user;
    return thread.raise(Exc::KeyError, "getpwnam(): name not found: {}", Repr{name});
}

Result<Ref<List>> list_users(Thread& thread) { return list_all(thread, setpwent, getpwent, endpwent, describe); }

constexpr MethodDef functions[] = {
    method<"getpwuid(uid, /)", find_by_id>("Finds the user with that id, or raises KeyError."),
    method<"getpwnam(name, /)", find_by_name>("Finds the user with that name, or raises KeyError."),
    method<"getpwall()", list_users>("Lists all users."),
};

Result<void> initialize(Thread& thread, Module& module) {
    return module.add_type(thread, *TRY(record_type<user_record>(thread)));
}

constexpr ModuleSpec pwd_module{
    .name = "pwd", .doc = "The user database.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(pwd_module)

}  // namespace pycore::accounts
