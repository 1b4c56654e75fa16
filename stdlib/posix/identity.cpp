// The ids of a process: its own, its group's and session's, and its user's and groups'.
#include <grp.h>

#include <climits>

#include "posix.h"

namespace pycore::posix {
namespace {

template <auto Get>
int64_t get_id(Thread&) {
    return signed_id(Get());
}

template <auto Get>
Result<Ref<Tuple>> get_three_ids(Thread& thread) {
    id_t real = 0, effective = 0, saved = 0;
    TRY(check_status(thread, Get(&real, &effective, &saved)));
    return pack(thread, signed_id(real), signed_id(effective), signed_id(saved));
}

Result<Ref<List>> get_groups(Thread& thread) {
    std::vector<gid_t> groups(TRY(check_errno(thread, getgroups(0, nullptr))));
    groups.resize(TRY(check_errno(thread, getgroups(static_cast<int>(groups.size()), groups.data()))));
    return list_of(thread, groups);
}

Result<Ref<List>> groups_of_user(Thread& thread, const std::string& user, GroupId base) {
    std::vector<gid_t> groups;
    int count = 0;
    while (getgrouplist(user.c_str(), base, groups.data(), &count) < 0)
        groups.resize(count);
    groups.resize(count);
    return list_of(thread, groups);
}

Result<void> set_groups(Thread& thread, Value given) {
    if (!type_of(thread, given).slots.get_item)
        return thread.raise(Exc::TypeError, "setgroups argument must be a sequence");
    if (TRY(length(thread, given)) > NGROUPS_MAX)
        return thread.raise(Exc::ValueError, "too many groups");
    Ref<Tuple> items = TRY(Tuple::from_iterable(thread, given));
    std::vector<gid_t> groups;
    for (Value item : *items) {
        if (!is_int(item))
            return thread.raise(Exc::TypeError, "groups must be integers");
        groups.push_back(TRY(to_id(thread, item, "gid")));
    }
    return check_status(thread, setgroups(groups.size(), groups.data()));
}

Result<void> take_groups_of(Thread& thread, const SystemString& user, GroupId base) {
    return check_status(thread, initgroups(user.c_str(), base));
}

Result<std::string> login_name(Thread& thread) {
    char name[LOGIN_NAME_MAX];
    int error = getlogin_r(name, sizeof name);
    return error ? raise_os_error(thread, error) : Result<std::string>{name};
}

constexpr MethodDef functions[] = {
    method<"getpid()", query<getpid>>("Gives the process's id."),
    method<"getppid()", query<getppid>>("Gives the parent's process id."),
    method<"getpgrp()", query<getpgrp>>("Gives the id of the process's group."),
    method<"getpgid(pid)", query<getpgid, int>>("Gives the id of a process's group."),
    method<"setpgid(pid, pgrp, /)", action<setpgid, int, int>>("Moves a process to a group."),
    method<"setpgrp()", action<setpgrp>>("Starts a process group."),
    method<"getsid(pid, /)", query<getsid, int>>("Gives the id of a process's session."),
    method<"setsid()", action<setsid>>("Starts a session."),
    method<"getuid()", get_id<getuid>>("Gives the real user id."),
    method<"geteuid()", get_id<geteuid>>("Gives the effective user id."),
    method<"getgid()", get_id<getgid>>("Gives the real group id."),
    method<"getegid()", get_id<getegid>>("Gives the effective group id."),
    method<"getresuid()", get_three_ids<getresuid>>("Gives the real, effective and saved user ids."),
    method<"getresgid()", get_three_ids<getresgid>>("Gives the real, effective and saved group ids."),
    method<"setuid(uid, /)", action<setuid, UserId>>("Sets the user id."),
    method<"seteuid(euid, /)", action<seteuid, UserId>>("Sets the effective user id."),
    method<"setreuid(ruid, euid, /)", action<setreuid, UserId, UserId>>("Sets the real and effective user ids."),
    method<"setresuid(ruid, euid, suid, /)", action<setresuid, UserId, UserId, UserId>>(
        "Sets the real, effective and saved user ids."),
    method<"setgid(gid, /)", action<setgid, GroupId>>("Sets the group id."),
    method<"setegid(egid, /)", action<setegid, GroupId>>("Sets the effective group id."),
    method<"setregid(rgid, egid, /)", action<setregid, GroupId, GroupId>>("Sets the real and effective group ids."),
    method<"setresgid(rgid, egid, sgid, /)", action<setresgid, GroupId, GroupId, GroupId>>(
        "Sets the real, effective and saved group ids."),
    method<"getgroups()", get_groups>("Lists the process's supplementary groups."),
    method<"getgrouplist(user, group, /)", groups_of_user>("Lists a user's groups, with the given one."),
    method<"setgroups(groups, /)", set_groups>("Sets the process's supplementary groups."),
    method<"initgroups(username, gid, /)", take_groups_of>("Gives the process a user's groups, with the given one."),
    method<"getlogin()", login_name>("Gives the name of the user at the controlling terminal."),
};

}  // namespace

Result<void> add_identity_functions(Thread& thread, Module& module) { return add_functions(thread, module, functions); }

}  // namespace pycore::posix
