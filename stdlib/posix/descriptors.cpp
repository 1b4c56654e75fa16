// Open files, pipes and terminals.
#include <pty.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <utmp.h>

#include <climits>
#include <cstdlib>

#include "posix.h"

namespace pycore::posix {
namespace {

constexpr const char* terminal_size_fields[] = {"columns", "lines"};
constexpr RecordSpec terminal_size_record{"os.terminal_size", "The size of a terminal, in characters.",
                                          terminal_size_fields};

Result<int> open_file(Thread& thread, const Path& path, int flags, int mode, Folder folder) {
    flags |= O_CLOEXEC;
    TRY(audit(thread, "open", {path.object, None, Value::small_int(flags)}));
    return checked_call(thread, [&] { return openat(folder, path.c_str(), flags, mode); }, path.object);
}

// A close that is interrupted has still released the descriptor, so it is not repeated.
Result<void> close_file(Thread& thread, int descriptor) {
    return check_status(thread, (AllowThreads{thread}, close(descriptor)));
}

void close_files(Thread& thread, int first, int stop) {
    AllowThreads others{thread};
    close_descriptors(first, stop);
}

Result<int> duplicate(Thread& thread, int descriptor) {
    return check_errno(thread, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

Result<int> duplicate_to(Thread& thread, int source, int target, bool inheritable) {
    return checked_call(thread, [&] { return inheritable ? dup2(source, target) : dup3(source, target, O_CLOEXEC); });
}

Result<Ref<Bytes>> read_file(Thread& thread, int descriptor, Index size) {
    return read_bytes(thread, size, [&](char* target) { return read(descriptor, target, size); });
}
Result<Ref<Bytes>> read_at(Thread& thread, int descriptor, Index size, Index offset) {
    return read_bytes(thread, size, [&](char* target) { return pread(descriptor, target, size, offset); });
}
Result<Index> write_file(Thread& thread, int descriptor, const Buffer& bytes) {
    Index count = TRY(checked_call(thread, [&] { return write(descriptor, bytes.data, bytes.size); }));
    // A signal cuts a write short with no error.
    if (count < bytes.size)
        TRY(check_signals(thread));
    return count;
}
Result<Index> write_at(Thread& thread, int descriptor, const Buffer& bytes, Index offset) {
    return checked_call(thread, [&] { return pwrite(descriptor, bytes.data, bytes.size, offset); });
}

template <bool Reads>
Result<Index> transfer_parts_at(Thread& thread, int descriptor, Value parts, Index offset, int flags) {
    BufferList buffers;
    if (!type_of(thread, parts).slots.get_item || parts.is<Dict>())
        return thread.raise(Exc::TypeError, "{}() arg 2 must be a sequence", Reads ? "readv" : "writev");
    TRY(buffers.add_all(thread, parts, Reads ? WritableBuffer : SimpleBuffer));
    auto count = static_cast<int>(std::min<size_t>(buffers.parts.size(), INT_MAX));
    return checked_call(
        thread, [&] { return (Reads ? preadv2 : pwritev2)(descriptor, buffers.parts.data(), count, offset, flags); });
}
template <bool Reads>
Result<Index> transfer_parts(Thread& thread, int descriptor, Value parts) {
    return transfer_parts_at<Reads>(thread, descriptor, parts, -1, 0);
}

using Offset = std::optional<off_t>;
off_t* address_of(Offset& offset) { return offset ? &*offset : nullptr; }

Result<Index> send_file(Thread& thread, int target, int source, Offset offset, Index count) {
    return checked_call(thread, [&] { return sendfile(target, source, address_of(offset), count); });
}

Result<Index> copy_range(Thread& thread, int source, int target, Index count, Offset from, Offset to) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "negative value not allowed for count");
    return checked_call(thread,
                        [&] { return copy_file_range(source, address_of(from), target, address_of(to), count, 0); });
}

Result<Index> splice_pipe(Thread& thread, int source, int target, Index count, Offset from, Offset to, unsigned flags) {
    if (count < 0)
        return thread.raise(Exc::ValueError, "negative value not allowed for count");
    return checked_call(thread, [&] { return splice(source, address_of(from), target, address_of(to), count, flags); });
}

Result<Ref<Tuple>> make_pipe(Thread& thread, int flags) {
    int ends[2];
    TRY(check_status(thread, pipe2(ends, flags)));
    return pack(thread, ends[0], ends[1]);
}

// For the calls that give an error's number in place of setting errno.
template <auto Call, class... Parameters>
Result<void> numbered_action(Thread& thread, Parameters... arguments) {
    return checked_action(thread, [&] { return (errno = Call(arguments...)) ? -1 : 0; });
}

Result<bool> is_inheritable(Thread& thread, int descriptor) {
    return !(TRY(check_errno(thread, fcntl(descriptor, F_GETFD))) & FD_CLOEXEC);
}
Result<bool> is_blocking(Thread& thread, int descriptor) {
    return !(TRY(check_errno(thread, fcntl(descriptor, F_GETFL))) & O_NONBLOCK);
}
Result<void> make_inheritable(Thread& thread, int descriptor, int inheritable) {
    return set_inheritable(thread, descriptor, inheritable != 0);
}

bool is_terminal(Thread&, int descriptor) { return isatty(descriptor) != 0; }
std::optional<std::string_view> device_encoding(Thread&, int descriptor) {
    return isatty(descriptor) ? std::optional{locale_encoding()} : std::nullopt;
}

template <auto Lookup>
Result<std::string> terminal_name(Thread& thread, Descriptor descriptor) {
    char name[PATH_MAX];
    int error = Lookup(descriptor, name, sizeof name);
    return error ? raise_os_error(thread, error) : Result<std::string>{name};
}

Result<Owned> terminal_size(Thread& thread, int descriptor) {
    winsize size;
    TRY(check_status(thread, ioctl(descriptor, TIOCGWINSZ, &size)));
    return record<terminal_size_record>(thread, size.ws_col, size.ws_row);
}

Result<Ref<Tuple>> open_terminal_pair(Thread& thread) {
    int controller = -1, terminal = -1;
    TRY(check_status(thread, openpty(&controller, &terminal, nullptr, nullptr, nullptr)));
    TRY(set_inheritable(thread, controller, false));
    TRY(set_inheritable(thread, terminal, false));
    return pack(thread, controller, terminal);
}
Result<int> open_terminal(Thread& thread, int flags) { return check_errno(thread, posix_openpt(flags | O_CLOEXEC)); }

Result<int> make_memory_file(Thread& thread, const SystemString& name, unsigned flags) {
    return check_errno(thread, memfd_create(name.c_str(), flags));
}

Result<eventfd_t> read_event(Thread& thread, Descriptor descriptor) {
    eventfd_t count = 0;
    TRY(checked_call(thread, [&] { return eventfd_read(descriptor, &count); }));
    return count;
}

void flush_all(Thread& thread) {
    AllowThreads others{thread};
    sync();
}

static_assert(EFD_CLOEXEC == 524288 && MFD_CLOEXEC == 1, "the signatures below spell these out");

constexpr MethodDef functions[] = {
    method<"open(path, flags, mode=511, *, dir_fd=None)", open_file>(
        "Opens a file, and gives a descriptor that is not inherited."),
    method<"close(fd)", close_file>("Closes a descriptor."),
    method<"closerange(fd_low, fd_high, /)", close_files>("Closes a range of descriptors, ignoring errors."),
    method<"dup(fd, /)", duplicate>("Gives a second descriptor for the same file."),
    method<"dup2(fd, fd2, inheritable=True)", duplicate_to>("Makes fd2 a copy of fd."),
    method<"lseek(fd, position, whence, /)", query<lseek, int, Index, int>>(
        "Moves a file's position, and gives the new one."),
    method<"read(fd, length, /)", read_file>("Reads at most that many bytes."),
    method<"pread(fd, length, offset, /)", read_at>("Reads at an offset, leaving the position."),
    method<"write(fd, data, /)", write_file>("Writes, and gives the number of bytes taken."),
    method<"pwrite(fd, data, offset, /)", write_at>("Writes at an offset, leaving the position."),
    method<"readv(fd, buffers, /)", transfer_parts<true>>("Reads into several buffers in turn."),
    method<"writev(fd, buffers, /)", transfer_parts<false>>("Writes several buffers in turn."),
    method<"preadv(fd, buffers, offset, flags=0, /)", transfer_parts_at<true>>(
        "Reads into several buffers at an offset."),
    method<"pwritev(fd, buffers, offset, flags=0, /)", transfer_parts_at<false>>(
        "Writes several buffers at an offset."),
    method<"sendfile(out_fd, in_fd, offset, count)", send_file>("Copies bytes between descriptors within the kernel."),
    method<"copy_file_range(src, dst, count, offset_src=None, offset_dst=None)", copy_range>(
        "Copies bytes between files within the kernel."),
    method<"splice(src, dst, count, offset_src=None, offset_dst=None, flags=0)", splice_pipe>(
        "Moves bytes to or from a pipe."),
    method<"pipe()", [](Thread& thread) { return make_pipe(thread, O_CLOEXEC); }>(
        "Makes a pipe, and gives its reading and writing ends."),
    method<"pipe2(flags, /)", make_pipe>("Makes a pipe with those flags."),
    method<"ftruncate(fd, length, /)", slow_action<ftruncate, int, Index>>("Sets an open file's length."),
    method<"fsync(fd)", slow_action<fsync, Descriptor>>("Waits until a file is on its storage."),
    method<"fdatasync(fd)", slow_action<fdatasync, Descriptor>>("Waits until a file's contents are on its storage."),
    method<"sync()", flush_all>("Writes everything that is cached to storage."),
    method<"lockf(fd, command, length, /)", slow_action<lockf, int, int, Index>>(
        "Takes, tests or releases a lock on part of a file."),
    method<"posix_fallocate(fd, offset, length, /)", numbered_action<posix_fallocate, int, Index, Index>>(
        "Reserves storage for part of a file."),
    method<"posix_fadvise(fd, offset, length, advice, /)", numbered_action<posix_fadvise, int, Index, Index, int>>(
        "Says how part of a file will be used."),
    method<"get_inheritable(fd, /)", is_inheritable>("Tells whether the descriptor stays open in a new program."),
    method<"set_inheritable(fd, inheritable, /)", make_inheritable>(
        "Says whether the descriptor stays open in a new program."),
    method<"get_blocking(fd, /)", is_blocking>("Tells whether calls on the descriptor wait."),
    method<"set_blocking(fd, blocking, /)", set_blocking>("Says whether calls on the descriptor wait."),
    method<"isatty(fd, /)", is_terminal>("Tells whether the descriptor is a terminal."),
    method<"device_encoding(fd)", device_encoding>("Gives a terminal's encoding, or None for anything else."),
    method<"ttyname(fd, /)", terminal_name<ttyname_r>>("Gives a terminal's path."),
    method<"ptsname(fd, /)", terminal_name<ptsname_r>>("Gives the path of a pseudo-terminal's other side."),
    method<"get_terminal_size(fd=1, /)", terminal_size>("Gives a terminal's columns and lines."),
    method<"openpty()", open_terminal_pair>("Opens both sides of a new pseudo-terminal."),
    method<"posix_openpt(oflag, /)", open_terminal>("Opens the controlling side of a new pseudo-terminal."),
    method<"grantpt(fd, /)", action<grantpt, Descriptor>>("Grants access to a pseudo-terminal's other side."),
    method<"unlockpt(fd, /)", action<unlockpt, Descriptor>>("Unlocks a pseudo-terminal's other side."),
    method<"login_tty(fd, /)", action<login_tty, Descriptor>>(
        "Starts a session with this terminal as its standard streams."),
    method<"tcgetpgrp(fd, /)", query<tcgetpgrp, int>>("Gives a terminal's foreground process group."),
    method<"tcsetpgrp(fd, pgid, /)", action<tcsetpgrp, int, int>>("Sets a terminal's foreground process group."),
    method<"memfd_create(name, flags=1)", make_memory_file>("Makes a file that lives in memory."),
    method<"eventfd(initval, flags=524288)", query<eventfd, unsigned, int>>("Makes a counter that can be waited on."),
    method<"eventfd_read(fd)", read_event>("Takes from an event counter."),
    method<"eventfd_write(fd, value)", slow_action<eventfd_write, Descriptor, eventfd_t>>("Adds to an event counter."),
};

}  // namespace

Result<void> add_descriptor_functions(Thread& thread, Module& module) {
    TRY(module.add_type(thread, *TRY(record_type<terminal_size_record>(thread))));
    return add_functions(thread, module, functions);
}

}  // namespace pycore::posix
