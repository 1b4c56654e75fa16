// Controlling and locking descriptors.
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include "pycore/api.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

// The system reads and writes a structure whose size only it knows, so it is given a roomy copy.
class Structure {
public:
    static constexpr Index largest = 1024;

    Result<void> read(Thread& thread, const char* function, Value given) {
        Buffer source = TRY(Buffer::of(thread, given.is<Str>() ? Owned{TRY(Bytes::from(thread, given.as<Str>().utf8()))}
                                                               : Owned{given}));
        if (source.size > largest)
            return thread.raise(Exc::ValueError, "{} string arg too long", function);
        size_ = source.view().copy(bytes, largest);
        return {};
    }
    std::string_view view() const { return {bytes, size_}; }

    alignas(max_align_t) char bytes[2 * largest]{};

private:
    size_t size_ = 0;
};

template <auto Control, class Request>
Result<Owned> control(Thread& thread, const char* function, int descriptor, Request request, Value argument) {
    if (!argument.is<Str>() && !has_buffer(thread, argument)) {
        if (!has_index(thread, argument))
            return thread.raise(
                Exc::TypeError,
                "{} requires a file or file descriptor, an integer and optionally a third integer or a string",
                function);
        uint64_t number = int_low_bits(TRY(to_exact_int(thread, argument)));
        return make_int(thread, TRY(checked_call(thread, [&] { return Control(descriptor, request, number); })));
    }
    Structure structure;
    TRY(structure.read(thread, function, argument));
    TRY(checked_call(thread, [&] { return Control(descriptor, request, structure.bytes); }));
    return Bytes::from(thread, structure.view());
}

Result<Owned> control_file(Thread& thread, Descriptor descriptor, int command, Value argument) {
    TRY(audit(thread, "fcntl.fcntl", {Value::small_int(descriptor), Value::small_int(command), argument}));
    return control<fcntl>(thread, "fcntl", descriptor, command, argument);
}

Result<Owned> control_device(Thread& thread, Descriptor descriptor, int64_t given_request, Value argument,
                             bool mutates) {
    unsigned long request = static_cast<unsigned>(given_request);
    TRY(audit(thread, "fcntl.ioctl", {Value::small_int(descriptor), make_int(thread, request), argument}));
    Buffer target = mutates && has_buffer(thread, argument) ? TRY(Buffer::of(thread, argument)) : Buffer{};
    if (target.read_only)
        return control<ioctl>(thread, "ioctl", descriptor, request, argument);
    Structure copy;
    bool is_copied = target.size <= Structure::largest;
    if (is_copied)
        TRY(copy.read(thread, "ioctl", argument));
    int outcome =
        TRY(checked_call(thread, [&] { return ioctl(descriptor, request, is_copied ? copy.bytes : target.data); }));
    copy.view().copy(target.data, target.size);
    return make_int(thread, outcome);
}

Result<void> lock_file(Thread& thread, Descriptor descriptor, int operation) {
    TRY(audit(thread, "fcntl.flock", {Value::small_int(descriptor), Value::small_int(operation)}));
    return checked_action(thread, [&] { return flock(descriptor, operation); });
}

Result<void> lock_range(Thread& thread, Descriptor descriptor, int operation, Index length, Index start, short whence) {
    if (operation != LOCK_UN && !(operation & (LOCK_SH | LOCK_EX)))
        return thread.raise(Exc::ValueError, "unrecognized lockf argument");
    struct flock range{.l_type = static_cast<short>(operation == LOCK_UN  ? F_UNLCK
                                                    : operation & LOCK_SH ? F_RDLCK
                                                                          : F_WRLCK),
                       .l_whence = whence,
                       .l_start = start,
                       .l_len = length};
    return checked_action(thread, [&] { return fcntl(descriptor, operation & LOCK_NB ? F_SETLK : F_SETLKW, &range); });
}

constexpr MethodDef functions[] = {
    method<"fcntl(fd, cmd, arg=0, /)", control_file>("Runs a command on a descriptor, with an int or with bytes."),
    method<"ioctl(fd, request, arg=0, mutate_flag=True, /)", control_device>(
        "Sends a request to a device, which may fill in a buffer."),
    method<"flock(fd, operation, /)", lock_file>("Locks or unlocks a whole file."),
    method<"lockf(fd, cmd, len=0, start=0, whence=0, /)", lock_range>("Locks or unlocks part of a file."),
};

constexpr Module::IntConstant constants[] = {
    SYSTEM_CONSTANT(LOCK_SH),         SYSTEM_CONSTANT(LOCK_EX),      SYSTEM_CONSTANT(LOCK_NB),
    SYSTEM_CONSTANT(LOCK_UN),         SYSTEM_CONSTANT(LOCK_MAND),    SYSTEM_CONSTANT(LOCK_READ),
    SYSTEM_CONSTANT(LOCK_WRITE),      SYSTEM_CONSTANT(LOCK_RW),      SYSTEM_CONSTANT(F_DUPFD),
    SYSTEM_CONSTANT(F_DUPFD_CLOEXEC), SYSTEM_CONSTANT(F_GETFD),      SYSTEM_CONSTANT(F_SETFD),
    SYSTEM_CONSTANT(F_GETFL),         SYSTEM_CONSTANT(FICLONE),      SYSTEM_CONSTANT(FICLONERANGE),
    SYSTEM_CONSTANT(F_SETFL),         SYSTEM_CONSTANT(F_GETLK),      SYSTEM_CONSTANT(F_SETLK),
    SYSTEM_CONSTANT(F_SETLKW),        SYSTEM_CONSTANT(F_GETLK64),    SYSTEM_CONSTANT(F_SETLK64),
    SYSTEM_CONSTANT(F_SETLKW64),      SYSTEM_CONSTANT(F_OFD_GETLK),  SYSTEM_CONSTANT(F_OFD_SETLK),
    SYSTEM_CONSTANT(F_OFD_SETLKW),    SYSTEM_CONSTANT(F_GETOWN),     SYSTEM_CONSTANT(F_SETOWN),
    SYSTEM_CONSTANT(F_GETOWN_EX),     SYSTEM_CONSTANT(F_SETOWN_EX),  SYSTEM_CONSTANT(F_OWNER_PID),
    SYSTEM_CONSTANT(F_OWNER_PGRP),    SYSTEM_CONSTANT(F_OWNER_TID),  SYSTEM_CONSTANT(F_GETSIG),
    SYSTEM_CONSTANT(F_SETSIG),        SYSTEM_CONSTANT(F_RDLCK),      SYSTEM_CONSTANT(F_WRLCK),
    SYSTEM_CONSTANT(F_UNLCK),         SYSTEM_CONSTANT(F_EXLCK),      SYSTEM_CONSTANT(F_SHLCK),
    SYSTEM_CONSTANT(F_GETLEASE),      SYSTEM_CONSTANT(F_SETLEASE),   SYSTEM_CONSTANT(F_NOTIFY),
    SYSTEM_CONSTANT(F_GETPIPE_SZ),    SYSTEM_CONSTANT(F_SETPIPE_SZ), SYSTEM_CONSTANT(F_ADD_SEALS),
    SYSTEM_CONSTANT(F_GET_SEALS),     SYSTEM_CONSTANT(F_SEAL_SEAL),  SYSTEM_CONSTANT(F_SEAL_SHRINK),
    SYSTEM_CONSTANT(F_SEAL_GROW),     SYSTEM_CONSTANT(F_SEAL_WRITE), SYSTEM_CONSTANT(F_SEAL_FUTURE_WRITE),
    SYSTEM_CONSTANT(FASYNC),          SYSTEM_CONSTANT(FD_CLOEXEC),   SYSTEM_CONSTANT(DN_ACCESS),
    SYSTEM_CONSTANT(DN_MODIFY),       SYSTEM_CONSTANT(DN_CREATE),    SYSTEM_CONSTANT(DN_DELETE),
    SYSTEM_CONSTANT(DN_RENAME),       SYSTEM_CONSTANT(DN_ATTRIB),    SYSTEM_CONSTANT(DN_MULTISHOT)};

constexpr ModuleSpec fcntl_module{
    .name = "fcntl",
    .doc = "Controlling and locking file descriptors.",
    .functions = functions,
    .initialize = [](Thread& thread, Module& module) { return module.add_ints(thread, constants); }};

}  // namespace

PYCORE_MODULE(fcntl_module)

}  // namespace pycore
