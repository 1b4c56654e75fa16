// Making, changing and removing the entries of the file system.
#include <sys/sysmacros.h>

#include <climits>
#include <cstdio>

#include "posix.h"
#include "pycore/files.h"

namespace pycore::posix {
namespace {

Result<bool> can_access(Thread& thread, const Path& path, int mode, Folder folder, bool effective, bool follows_links) {
    int flags = TRY(at_flags(thread, "access", path, folder, follows_links)) | (effective ? AT_EACCESS : 0);
    return TRY(blocking_call(thread, [&] { return faccessat(folder, path.c_str(), mode, flags); })) == 0;
}

Result<void> change_folder(Thread& thread, const PathOrDescriptor& path) {
    TRY(audit(thread, "os.chdir", {path.object}));
    return checked_action(
        thread, [&] { return path.is_descriptor ? fchdir(path.descriptor) : chdir(path.c_str()); }, path.object);
}

Result<std::string> current_folder(Thread& thread) {
    std::string folder = files::current_folder();
    return folder.empty() ? raise_os_error(thread, errno) : Result<std::string>{folder};
}
Result<Ref<Bytes>> current_folder_bytes(Thread& thread) { return Bytes::from(thread, TRY(current_folder(thread))); }

Result<void> change_root(Thread& thread, const Path& path) {
    return checked_action(thread, [&] { return chroot(path.c_str()); }, path.object);
}

Result<void> change_mode(Thread& thread, const PathOrDescriptor& path, int mode, Folder folder, bool follows_links) {
    TRY(audit(thread, "os.chmod", {path.object, Value::small_int(mode), folder.audited()}));
    int status = TRY(blocking_call(thread, [&] {
        return path.is_descriptor ? fchmod(path.descriptor, mode)
                                  : fchmodat(folder, path.c_str(), mode, follows_links ? 0 : AT_SYMLINK_NOFOLLOW);
    }));
    if (status < 0 && !follows_links && errno == ENOTSUP)
        return thread.raise(Exc::NotImplementedError, "chmod: follow_symlinks unavailable on this platform");
    return check_status(thread, status, path.object);
}

Result<void> change_owner(Thread& thread, const PathOrDescriptor& path, UserId user, GroupId group, Folder folder,
                          bool follows_links) {
    int flags = TRY(at_flags(thread, "chown", path, folder, follows_links));
    TRY(audit(thread, "os.chown",
              {path.object, Value::small_int(signed_id(user)), Value::small_int(signed_id(group)), folder.audited()}));
    return checked_action(
        thread,
        [&] {
            return path.is_descriptor ? fchown(path.descriptor, user, group)
                                      : fchownat(folder, path.c_str(), user, group, flags);
        },
        path.object);
}
Result<void> change_link_owner(Thread& thread, const Path& path, UserId user, GroupId group) {
    return change_owner(thread, {path}, user, group, {}, false);
}

Result<void> make_link(Thread& thread, const Path& source, const Path& target, Folder from, Folder to,
                       bool follows_links) {
    TRY(audit(thread, "os.link", {source.object, target.object, from.audited(), to.audited()}));
    // With no options this is link(), which on Linux does not follow a final link.
    int flags = follows_links && (from != AT_FDCWD || to != AT_FDCWD) ? AT_SYMLINK_FOLLOW : 0;
    return checked_action(
        thread, [&] { return linkat(from, source.c_str(), to, target.c_str(), flags); }, source.object, target.object);
}

Result<void> make_symbolic_link(Thread& thread, const Path& source, const Path& target, bool, Folder folder) {
    TRY(audit(thread, "os.symlink", {source.object, target.object, folder.audited()}));
    return checked_action(
        thread, [&] { return symlinkat(source.c_str(), folder, target.c_str()); }, source.object, target.object);
}

Result<Owned> read_link(Thread& thread, const Path& path, Folder folder) {
    char target[PATH_MAX];
    size_t size =
        TRY(checked_call(thread, [&] { return readlinkat(folder, path.c_str(), target, sizeof target); }, path.object));
    return path.same_kind(thread, {target, size});
}

Result<void> make_folder(Thread& thread, const Path& path, int mode, Folder folder) {
    TRY(audit(thread, "os.mkdir", {path.object, Value::small_int(mode), folder.audited()}));
    return checked_action(thread, [&] { return mkdirat(folder, path.c_str(), mode); }, path.object);
}

Result<void> make_fifo(Thread& thread, const Path& path, int mode, Folder folder) {
    return checked_action(thread, [&] { return mkfifoat(folder, path.c_str(), mode); });
}

Result<void> make_node(Thread& thread, const Path& path, int mode, dev_t device, Folder folder) {
    return checked_action(thread, [&] { return mknodat(folder, path.c_str(), mode, device); });
}

Result<void> move(Thread& thread, const Path& source, const Path& target, Folder from, Folder to) {
    TRY(audit(thread, "os.rename", {source.object, target.object, from.audited(), to.audited()}));
    return checked_action(
        thread, [&] { return renameat(from, source.c_str(), to, target.c_str()); }, source.object, target.object);
}

template <int Flags>
Result<void> remove_entry(Thread& thread, const Path& path, Folder folder) {
    TRY(audit(thread, Flags ? "os.rmdir" : "os.remove", {path.object, folder.audited()}));
    return checked_action(thread, [&] { return unlinkat(folder, path.c_str(), Flags); }, path.object);
}

Result<void> set_length(Thread& thread, const PathOrDescriptor& path, Index length) {
    TRY(audit(thread, "os.truncate", {path.object, make_int(thread, length)}));
    if (path.is_descriptor)
        return slow_action<ftruncate>(thread, path.descriptor, length);
    return checked_action(thread, [&] { return truncate(path.c_str(), length); }, path.object);
}

// -1 stands for no device, and for each of its parts.
constexpr Value no_device = Value::small_int(-1);

template <bool Major>
Result<Owned> device_part(Thread& thread, Value given) {
    if (given == no_device)
        return given;
    dev_t device = TRY(convert<dev_t>(thread, given, {}));
    return make_int(thread, Major ? major(device) : minor(device));
}

Result<Owned> device_number(Thread& thread, Value first, Value second) {
    if (first == no_device && second == no_device)
        return no_device;
    unsigned major_number = TRY(convert<unsigned>(thread, first, {}));
    unsigned minor_number = TRY(convert<unsigned>(thread, second, {}));
    return make_int(thread, makedev(major_number, minor_number));
}

constexpr MethodDef functions[] = {
    method<"fspath(path)", fspath>("Gives the str or bytes that a path-like object stands for."),
    method<"access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)", can_access>(
        "Tells whether the user may use the path in that way."),
    method<"chdir(path)", change_folder>("Changes the current folder."),
    method<"fchdir(fd)", slow_action<fchdir, Descriptor>>("Makes an open folder the current one."),
    method<"getcwd()", current_folder>("Gives the current folder."),
    method<"getcwdb()", current_folder_bytes>("Gives the current folder as bytes."),
    method<"chroot(path)", change_root>("Changes the root folder."),
    method<"chmod(path, mode, *, dir_fd=None, follow_symlinks=True)", change_mode>("Changes a file's permissions."),
    method<"fchmod(fd, mode)", slow_action<fchmod, int, int>>("Changes an open file's permissions."),
    method<"chown(path, uid, gid, *, dir_fd=None, follow_symlinks=True)", change_owner>(
        "Changes a file's owner and group; -1 keeps one."),
    method<"fchown(fd, uid, gid)", slow_action<fchown, int, UserId, GroupId>>(
        "Changes an open file's owner and group."),
    method<"lchown(path, uid, gid)", change_link_owner>("Changes the owner and group of a link itself."),
    method<"link(src, dst, *, src_dir_fd=None, dst_dir_fd=None, follow_symlinks=True)", make_link>(
        "Makes dst a hard link to src."),
    method<"symlink(src, dst, target_is_directory=False, *, dir_fd=None)", make_symbolic_link>(
        "Makes dst a symbolic link to src."),
    method<"readlink(path, *, dir_fd=None)", read_link>("Gives the path that a symbolic link holds."),
    method<"mkdir(path, mode=511, *, dir_fd=None)", make_folder>("Makes a folder."),
    method<"mkfifo(path, mode=438, *, dir_fd=None)", make_fifo>("Makes a named pipe."),
    method<"mknod(path, mode=384, device=0, *, dir_fd=None)", make_node>("Makes a file, device or named pipe."),
    method<"rename(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", move>("Renames a file or folder."),
    method<"replace(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", move>("Renames a file or folder, replacing dst."),
    method<"rmdir(path, *, dir_fd=None)", remove_entry<AT_REMOVEDIR>>("Removes an empty folder."),
    method<"unlink(path, *, dir_fd=None)", remove_entry<0>>("Removes a file."),
    method<"remove(path, *, dir_fd=None)", remove_entry<0>>("Removes a file."),
    method<"truncate(path, length)", set_length>("Sets a file's length."),
    method<"umask(mask, /)", query<umask, int>>("Sets the permissions that new files lack, and gives the old ones."),
    method<"major(device, /)", device_part<true>>("Gives a device's major number."),
    method<"minor(device, /)", device_part<false>>("Gives a device's minor number."),
    method<"makedev(major, minor, /)", device_number>("Joins a major and a minor number."),
};

}  // namespace

Result<void> add_path_functions(Thread& thread, Module& module) { return add_functions(thread, module, functions); }

}  // namespace pycore::posix
