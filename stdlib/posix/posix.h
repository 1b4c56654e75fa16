// The parameter types of the posix module, and its parts.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pycore/api.h"
#include "pycore/processes.h"
#include "pycore/records.h"
#include "pycore/system_calls.h"

namespace pycore::posix {

// A str, bytes or os.PathLike.
struct Path {
    enum Also : uint8_t { Nothing = 0, Descriptor = 1, CurrentFolder = 2 };

    static Result<Path> from_argument(Thread& thread, Value given, Parameter parameter, int also = Nothing);
    const char* c_str() const { return text.c_str(); }
    // A name that the system gave, as bytes if this path is.
    Result<Owned> same_kind(Thread& thread, std::string_view name) const;

    Owned object;  // For error messages. Empty if the path was None.
    std::string text;
    bool is_descriptor = false;
    int descriptor = -1;
};

template <int Accepted>
struct PathOr : Path {
    static Result<PathOr> from_argument(Thread& thread, Value given, Parameter parameter) {
        return PathOr{TRY(Path::from_argument(thread, given, parameter, Accepted))};
    }
};
using PathOrDescriptor = PathOr<Path::Descriptor>;
using FolderPath = PathOr<Path::Descriptor | Path::CurrentFolder>;  // None is the current folder.

// A dir_fd parameter: the folder that a relative path starts from.
struct Folder {
    static Result<Folder> from_argument(Thread& thread, Value given, Parameter);
    operator int() const { return descriptor; }
    Value audited() const { return Value::small_int(descriptor == AT_FDCWD ? -1 : descriptor); }

    int descriptor = AT_FDCWD;
};

// Raises if a descriptor comes with options that need a path. Gives the flags for the system's *at() call.
Result<int> at_flags(Thread& thread, const char* function, const Path& path, Folder folder, bool follows_links);

Result<Owned> stat_result(Thread& thread, const struct stat& status);

template <class Items>
Result<Ref<List>> list_of(Thread& thread, const Items& items) {
    Ref<List> list = make<List>(thread);
    for (const auto& item : items)
        TRY(list->append(thread, to_python(thread, item)));
    return list;
}

// `read` fills some of the memory that it is given, and says how much.
template <class Read>
Result<Ref<Bytes>> read_bytes(Thread& thread, Index size, Read read) {
    if (size < 0)
        return raise_os_error(thread, EINVAL);
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    if (Index count = TRY(checked_call(thread, [&] { return read(bytes->data()); })); count < size)
        TRY(Bytes::resize(thread, bytes, count));
    return bytes;
}

// Functions that are one system call, which cannot block. The first kind gives None, and the second the call's result.
template <auto Call, class... Parameters>
Result<void> action(Thread& thread, Parameters... arguments) {
    return check_status(thread, Call(arguments...));
}
template <auto Call, class... Parameters>
Result<int64_t> query(Thread& thread, Parameters... arguments) {
    return check_errno<int64_t>(thread, Call(arguments...));
}
// The same, for calls that may.
template <auto Call, class... Parameters>
Result<void> slow_action(Thread& thread, Parameters... arguments) {
    return checked_action(thread, [&] { return Call(arguments...); });
}

Result<void> add_constants(Thread& thread, Module& module);
Result<void> add_descriptor_functions(Thread& thread, Module& module);
Result<void> add_folder_functions(Thread& thread, Module& module);
Result<void> add_identity_functions(Thread& thread, Module& module);
Result<void> add_path_functions(Thread& thread, Module& module);
Result<void> add_process_functions(Thread& thread, Module& module);
Result<void> add_scheduling_functions(Thread& thread, Module& module);
Result<void> add_spawn_functions(Thread& thread, Module& module);
Result<void> add_status_functions(Thread& thread, Module& module);
Result<void> add_system_functions(Thread& thread, Module& module);
Result<void> add_timer_functions(Thread& thread, Module& module);

Result<int> scheduling_priority(Thread& thread, Value parameters);  // From a sched_param.

}  // namespace pycore::posix
