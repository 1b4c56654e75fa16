// What the system records about a file: its status, times and extended attributes.
#include <linux/limits.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include "posix.h"

#include "pycore/clock.h"
#include "pycore/files.h"

namespace pycore::posix {
namespace {

// The three unnamed items are the times in whole seconds.
constexpr const char* stat_fields[] = {"st_mode",     "st_ino",     "st_dev",    "st_nlink",    "st_uid",
                                       "st_gid",      "st_size",    nullptr,     nullptr,       nullptr,
                                       "st_atime",    "st_mtime",   "st_ctime",  "st_atime_ns", "st_mtime_ns",
                                       "st_ctime_ns", "st_blksize", "st_blocks", "st_rdev"};
constexpr RecordSpec stat_record{"os.stat_result", "The status of a file, from stat(), fstat() or lstat().",
                                 stat_fields, 9};

constexpr const char* statvfs_fields[] = {"f_bsize", "f_frsize", "f_blocks", "f_bfree",   "f_bavail", "f_files",
                                          "f_ffree", "f_favail", "f_flag",   "f_namemax", "f_fsid"};
constexpr RecordSpec statvfs_record{"os.statvfs_result", "The status of a file system.", statvfs_fields, 1};

double seconds_of(timespec time) { return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec); }
Owned nanoseconds_of(Thread& thread, timespec time) {
    return make_int(thread, __int128{time.tv_sec} * nanoseconds_per_second + time.tv_nsec);
}

// Made from the ten visible items alone, a stat_result takes its float times from the whole ones.
Result<Owned> new_stat_result(Thread& thread, Value record_new, Args args) {
    constexpr int first_whole_time = 7, time_count = 3;
    Owned result = TRY(call_with(thread, record_new, args));
    for (Owned& whole : std::span{result.as<Tuple>().items() + first_whole_time, time_count}) {
        if (Owned& fractional = (&whole)[time_count]; fractional.is_none())
            fractional = whole;
    }
    return result;
}
constexpr MethodDef stat_result_new = method<"__new__(self, /, *args, **kwargs)", new_stat_result>(
    "Makes a stat_result from its items and other fields.");

Result<Owned> status_of(Thread& thread, const Path& path, Folder folder, bool follows_links) {
    int flags = TRY(at_flags(thread, "stat", path, folder, follows_links));
    struct stat status;
    TRY(checked_call(
        thread,
        [&] {
            return path.is_descriptor ? fstat(path.descriptor, &status) : fstatat(folder, path.c_str(), &status, flags);
        },
        path.object));
    return stat_result(thread, status);
}

Result<Owned> stat_path(Thread& thread, const PathOrDescriptor& path, Folder folder, bool follows_links) {
    return status_of(thread, path, folder, follows_links);
}
Result<Owned> stat_link(Thread& thread, const Path& path, Folder folder) {
    return status_of(thread, path, folder, false);
}

Path descriptor_path(int descriptor) { return {{}, {}, true, descriptor}; }
Result<Owned> stat_descriptor(Thread& thread, int descriptor) {
    return status_of(thread, descriptor_path(descriptor), {}, true);
}

Result<Owned> stat_file_system(Thread& thread, const PathOrDescriptor& path) {
    struct statvfs status;
    TRY(checked_call(
        thread,
        [&] { return path.is_descriptor ? fstatvfs(path.descriptor, &status) : statvfs(path.c_str(), &status); },
        path.object));
    return record<statvfs_record>(thread, status.f_bsize, status.f_frsize, status.f_blocks, status.f_bfree,
                                  status.f_bavail, status.f_files, status.f_ffree, status.f_favail, status.f_flag,
                                  status.f_namemax, status.f_fsid);
}
Result<Owned> stat_descriptor_file_system(Thread& thread, int descriptor) {
    return stat_file_system(thread, {descriptor_path(descriptor)});
}

Result<timespec> split_nanoseconds(Thread& thread, Value count) {
    Owned parts = TRY(binary(thread, BinaryOp::DivMod, count, Value::small_int(nanoseconds_per_second)));
    if (!parts.is<Tuple>() || parts.as<Tuple>().length() != 2)
        return thread.raise(Exc::TypeError, "{}.__divmod__() must return a 2-tuple, not {}",
                            *type_of(thread, count).name, TypeName{parts});
    timespec time = TRY(to_timespec(thread, TRY(to_exact_int(thread, parts.as<Tuple>()[0]))));
    time.tv_nsec = TRY(to_index(thread, parts.as<Tuple>()[1]));
    return time;
}

Result<void> set_times(Thread& thread, const PathOrDescriptor& path, Value seconds, Value nanoseconds, Folder folder,
                       bool follows_links) {
    if (!seconds.is_none() && nanoseconds)
        return thread.raise(Exc::ValueError, "utime: you may specify either 'times' or 'ns' but not both");
    timespec times[2] = {{0, UTIME_NOW}, {0, UTIME_NOW}};
    if (nanoseconds || !seconds.is_none()) {
        Value pair = nanoseconds ? nanoseconds : seconds;
        if (!pair.is_exact<Tuple>() || pair.as<Tuple>().length() != 2)
            return thread.raise(Exc::TypeError, nanoseconds
                                                    ? "utime: 'ns' must be a tuple of two ints"
                                                    : "utime: 'times' must be either a tuple of two ints or None");
        for (int at = 0; at < 2; ++at)
            times[at] = TRY((nanoseconds ? split_nanoseconds : to_timespec)(thread, pair.as<Tuple>()[at]));
    }
    int flags = TRY(at_flags(thread, "utime", path, folder, follows_links));
    TRY(audit(thread, "os.utime", {path.object, seconds, nanoseconds ? nanoseconds : None, folder.audited()}));
    return checked_action(
        thread,
        [&] {
            return path.is_descriptor ? futimens(path.descriptor, times)
                                      : utimensat(folder, path.c_str(), times, flags);
        },
        path.object);
}

// Each call on extended attributes has three forms: for a descriptor, for a path, and for a link itself.
template <auto OnDescriptor, auto OnPath, auto OnLink, class... Arguments>
Result<Index> attribute_call(Thread& thread, const char* name, const Path& path, bool follows_links,
                             Arguments... arguments) {
    TRY(at_flags(thread, name, path, {}, follows_links));
    return checked_call(
        thread,
        [&]() -> Index {
            if (path.is_descriptor)
                return OnDescriptor(path.descriptor, arguments...);
            return (follows_links ? OnPath : OnLink)(path.c_str(), arguments...);
        },
        path.object);
}

Result<Ref<Bytes>> get_attribute(Thread& thread, const PathOrDescriptor& path, const Path& name, bool follows_links) {
    TRY(audit(thread, "os.getxattr", {path.object, name.object}));
    std::string value(XATTR_SIZE_MAX, '\0');
    value.resize(TRY(attribute_call<fgetxattr, getxattr, lgetxattr>(thread, "getxattr", path, follows_links,
                                                                    name.c_str(), value.data(), value.size())));
    return Bytes::from(thread, value);
}

Result<void> set_attribute(Thread& thread, const PathOrDescriptor& path, const Path& name, const Buffer& value,
                           int flags, bool follows_links) {
    TRY(audit(thread, "os.setxattr", {path.object, name.object, value.owner, Value::small_int(flags)}));
    TRY(attribute_call<fsetxattr, setxattr, lsetxattr>(thread, "setxattr", path, follows_links, name.c_str(),
                                                       value.data, value.size, flags));
    return {};
}

Result<void> remove_attribute(Thread& thread, const PathOrDescriptor& path, const Path& name, bool follows_links) {
    TRY(audit(thread, "os.removexattr", {path.object, name.object}));
    TRY(attribute_call<fremovexattr, removexattr, lremovexattr>(thread, "removexattr", path, follows_links,
                                                                name.c_str()));
    return {};
}

Result<Ref<List>> list_attributes(Thread& thread, const FolderPath& path, bool follows_links) {
    TRY(audit(thread, "os.listxattr", {path.object.or_none()}));
    std::string names(XATTR_LIST_MAX, '\0');
    names.resize(TRY(attribute_call<flistxattr, listxattr, llistxattr>(thread, "listxattr", path, follows_links,
                                                                       names.data(), names.size())));
    return list_of(thread, files::split(names, '\0'));
}

constexpr MethodDef functions[] = {
    method<"stat(path, *, dir_fd=None, follow_symlinks=True)", stat_path>("Gives the status of a path or descriptor."),
    method<"lstat(path, *, dir_fd=None)", stat_link>("Gives the status of a path, not following a final link."),
    method<"fstat(fd)", stat_descriptor>("Gives the status of an open file."),
    method<"statvfs(path)", stat_file_system>("Gives the status of the file system that holds a path."),
    method<"fstatvfs(fd, /)", stat_descriptor_file_system>(
        "Gives the status of the file system that holds an open file."),
    method<"utime(path, times=None, *, ns=<unset>, dir_fd=None, follow_symlinks=True)", set_times>(
        "Sets the times of last access and modification, by default to now."),
    method<"getxattr(path, attribute, *, follow_symlinks=True)", get_attribute>("Reads an extended attribute."),
    method<"setxattr(path, attribute, value, flags=0, *, follow_symlinks=True)", set_attribute>(
        "Sets an extended attribute."),
    method<"removexattr(path, attribute, *, follow_symlinks=True)", remove_attribute>("Removes an extended attribute."),
    method<"listxattr(path=None, *, follow_symlinks=True)", list_attributes>(
        "Lists the names of the extended attributes."),
};

}  // namespace

Result<Owned> stat_result(Thread& thread, const struct stat& status) {
    return record<stat_record>(
        thread, status.st_mode, status.st_ino, status.st_dev, status.st_nlink, signed_id(status.st_uid),
        signed_id(status.st_gid), status.st_size, status.st_atim.tv_sec, status.st_mtim.tv_sec, status.st_ctim.tv_sec,
        seconds_of(status.st_atim), seconds_of(status.st_mtim), seconds_of(status.st_ctim),
        nanoseconds_of(thread, status.st_atim), nanoseconds_of(thread, status.st_mtim),
        nanoseconds_of(thread, status.st_ctim), status.st_blksize, status.st_blocks, status.st_rdev);
}

Result<void> add_status_functions(Thread& thread, Module& module) {
    Type& type = *TRY(record_type<stat_record>(thread));
    Str& name = thread.name<"__new__">();
    if (auto* record_new = type.lookup(thread, name).as_if<NativeFunction>();
        record_new && record_new->owner.get() == &type)
        TRY(type.define(thread, name, NativeFunction::create(thread, stat_result_new, *record_new)));
    TRY(module.add_type(thread, type));
    TRY(module.add_type(thread, *TRY(record_type<statvfs_record>(thread))));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix
