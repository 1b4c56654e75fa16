#include "posix.h"

namespace pycore::posix {
namespace {

std::string_view name_of(Parameter parameter) {
    ParameterReader part{parameter.def->text};
    for (size_t position = 0; part.next();) {
        if (*part.start != '/' && *part.start != '*' && position++ == parameter.position)
            break;
    }
    return part.name();
}

Result<int> descriptor_from(Thread& thread, Value given) {
    TRY(warn_if_bool_descriptor(thread, given));
    Index number = TRY(to_clamped_index(thread, given));
    if (number != static_cast<int>(number))
        return thread.raise(Exc::OverflowError, number < 0 ? "fd is less than minimum" : "fd is greater than maximum");
    return static_cast<int>(number);
}

bool is_path_like(Thread& thread, Value given) {
    if (given.is<Str>() || given.is<Bytes>())
        return true;
    Value method = type_of(thread, given).lookup(thread, thread.name<"__fspath__">());
    return method && !method.is_none();
}

Result<void> initialize(Thread& thread, Module& module) {
    for (auto add : {add_constants, add_descriptor_functions, add_folder_functions, add_identity_functions,
                     add_path_functions, add_process_functions, add_scheduling_functions, add_spawn_functions,
                     add_status_functions, add_system_functions, add_timer_functions})
        TRY(add(thread, module));
    // The os module reads this to say which functions take descriptors, dir_fd and follow_symlinks.
    constexpr const char* available[] = {
        "HAVE_EVENTFD",      "HAVE_FACCESSAT", "HAVE_FCHDIR",    "HAVE_FCHMOD",    "HAVE_FCHMODAT", "HAVE_FCHOWN",
        "HAVE_FCHOWNAT",     "HAVE_FEXECVE",   "HAVE_FDOPENDIR", "HAVE_FPATHCONF", "HAVE_FSTATAT",  "HAVE_FSTATVFS",
        "HAVE_FTRUNCATE",    "HAVE_FUTIMENS",  "HAVE_LCHOWN",    "HAVE_LINKAT",    "HAVE_LSTAT",    "HAVE_LUTIMES",
        "HAVE_MEMFD_CREATE", "HAVE_MKDIRAT",   "HAVE_MKFIFOAT",  "HAVE_MKNODAT",   "HAVE_OPENAT",   "HAVE_READLINKAT",
        "HAVE_RENAMEAT",     "HAVE_SYMLINKAT", "HAVE_UNLINKAT",  "HAVE_UTIMENSAT"};
    TRY(module.add(thread, "_have_functions", TRY(list_of(thread, available))));
    return module.add(thread, "error", thread.type(Exc::OSError));
}

constexpr ModuleSpec posix_module{
    .name = "posix", .doc = "The system calls behind the os module.", .initialize = initialize};

}  // namespace

Result<Path> Path::from_argument(Thread& thread, Value given, Parameter parameter, int also) {
    Path path;
    if (given.is_none() && (also & CurrentFolder)) {
        path.text = ".";
    } else if (is_path_like(thread, given)) {
        path.object = TRY(fspath(thread, given));
        path.text = path.object.is<Bytes>() ? std::string{path.object.as<Bytes>().view()}
                                            : TRY(to_utf8(thread, path.object.as<Str>(), "surrogateescape"));
        if (path.text.find('\0') != std::string::npos)
            return thread.raise(Exc::ValueError, "{}: embedded null character in {}", parameter.def->name(),
                                name_of(parameter));
    } else if ((also & Descriptor) && has_index(thread, given)) {
        path.object = given;
        path.is_descriptor = true;
        path.descriptor = TRY(descriptor_from(thread, given));
    } else {
        return thread.raise(Exc::TypeError, "{}: {} should be string, bytes{}, not {}", parameter.def->name(),
                            name_of(parameter),
                            also & CurrentFolder ? ", os.PathLike, integer or None"
                            : also & Descriptor  ? ", os.PathLike or integer"
                                                 : " or os.PathLike",
                            *type_of(thread, given).name);
    }
    return path;
}

Result<Owned> Path::same_kind(Thread& thread, std::string_view name) const {
    if (object.is<Bytes>())
        return Bytes::from(thread, name);
    return Str::from(thread, name);
}

Result<Folder> Folder::from_argument(Thread& thread, Value given, Parameter) {
    if (given.is_none())
        return Folder{};
    if (!has_index(thread, given))
        return thread.raise(Exc::TypeError, "argument should be integer or None, not {}", *type_of(thread, given).name);
    return Folder{TRY(descriptor_from(thread, given))};
}

Result<int> at_flags(Thread& thread, const char* function, const Path& path, Folder folder, bool follows_links) {
    if (path.is_descriptor && folder != AT_FDCWD)
        return thread.raise(Exc::ValueError, "{}: can't specify dir_fd without matching path", function);
    if (path.is_descriptor && !follows_links)
        return thread.raise(Exc::ValueError, "{}: cannot use fd and follow_symlinks together", function);
    return follows_links ? 0 : AT_SYMLINK_NOFOLLOW;
}

PYCORE_MODULE(posix_module)

}  // namespace pycore::posix
