#include "file_io.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pycore/codecs.h"

namespace pycore::io {
namespace {

Result<int> open_descriptor(Thread& thread, const FileIO& self) {
    if (self.descriptor < 0)
        return thread.raise(Exc::ValueError, "I/O operation on closed file");
    return self.descriptor;
}

Result<int> descriptor_for(Thread& thread, const FileIO& self, bool writing) {
    TRY(open_descriptor(thread, self));
    if (!(writing ? self.writable : self.readable))
        return raise_unsupported_operation(thread, writing ? "File not open for writing" : "File not open for reading");
    return self.descriptor;
}

template <class Call>
Result<Index> transfer(Thread& thread, Call call) {
    Index count = TRY(blocking_call(thread, call));
    return count < 0 && errno == EAGAIN ? would_block : check_errno(thread, count);
}

Result<void> close_descriptor(Thread& thread, FileIO& self) {
    int descriptor = std::exchange(self.descriptor, -1);
    if (descriptor < 0 || !self.closes_descriptor)
        return {};
    return check_status(thread, (AllowThreads{thread}, ::close(descriptor)));
}

// Gives the flags for open().
Result<int> take_mode(Thread& thread, FileIO& self, std::string_view mode) {
    int flags = O_CLOEXEC, purposes = 0, pluses = 0;
    for (char letter : mode) {
        if (letter == 'r' || letter == 'w' || letter == 'x' || letter == 'a')
            ++purposes;
        else if (letter == '+')
            ++pluses;
        else if (letter != 'b')
            return thread.raise(Exc::ValueError, "invalid mode: {}", mode);
        flags |= letter == 'w'   ? O_CREAT | O_TRUNC
                 : letter == 'x' ? O_CREAT | O_EXCL
                 : letter == 'a' ? O_CREAT | O_APPEND
                                 : 0;
    }
    if (purposes != 1 || pluses > 1)
        return thread.raise(Exc::ValueError,
                            "Must have exactly one of create/read/write/append mode and at most one plus");
    self.readable = pluses || !(flags & O_CREAT);
    self.writable = pluses || (flags & O_CREAT);
    self.created = flags & O_EXCL;
    self.appending = flags & O_APPEND;
    return flags | (pluses ? O_RDWR : self.writable ? O_WRONLY : O_RDONLY);
}

// Gives -1 if the file is not given as a descriptor.
Result<int> given_descriptor(Thread& thread, Value file) {
    TRY(warn_if_bool_descriptor(thread, file));
    if (!has_index(thread, file))
        return -1;
    Result<int> descriptor = convert<int>(thread, file, {});
    if (hold_failure(thread, descriptor))
        return -1;
    if (descriptor.value() < 0)
        return thread.raise(Exc::ValueError, "negative file descriptor");
    return descriptor;
}

Result<int> call_opener(Thread& thread, Value opener, Value file, int flags) {
    Owned outcome = TRY(call(thread, opener, file, Value::small_int(flags)));
    if (!is_int(outcome))
        return thread.raise(Exc::TypeError, "expected integer from opener");
    int descriptor = TRY(convert<int>(thread, outcome, {}));
    if (descriptor < 0)
        return thread.raise(Exc::ValueError, "opener returned {}", descriptor);
    TRY(set_inheritable(thread, descriptor, false));
    return descriptor;
}

Result<void> examine(Thread& thread, FileIO& self, Value file) {
    self.block_size = default_buffer_size;
    if (struct stat status; fstat(self.descriptor, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return raise_os_error(thread, EISDIR, file);
        if (status.st_blksize > 1)
            self.block_size = status.st_blksize;
    } else if (errno == EBADF) {
        return raise_os_error(thread, errno);
    }
    TRY(set_attr(thread, self, thread.name<"name">(), file));
    if (self.appending && lseek(self.descriptor, 0, SEEK_END) < 0 && errno != ESPIPE)
        return raise_os_error(thread, errno);
    return {};
}

Result<void> initialize(Thread& thread, FileIO& self, Value file, const std::string& mode, bool closes, Value opener) {
    TRY(close_descriptor(thread, self));
    int given = TRY(given_descriptor(thread, file));
    std::string path = given < 0 ? TRY(to_system_path(thread, file)) : "";
    int flags = TRY(take_mode(thread, self, mode));
    TRY(audit(thread, "open", {file, Str::from(thread, mode), Value::small_int(flags)}));
    if (given >= 0)
        self.descriptor = given;
    else if (!closes)
        return thread.raise(Exc::ValueError, "Cannot use closefd=False with file name");
    else if (opener.is_none())
        self.descriptor = TRY(checked_call(thread, [&] { return ::open(path.c_str(), flags, 0666); }, file));
    else
        self.descriptor = TRY(call_opener(thread, opener, file, flags));
    self.closes_descriptor = closes;
    self.seekable.reset();
    if (examine(thread, self, file).ok())
        return {};
    if (int opened = std::exchange(self.descriptor, -1); given < 0)
        ::close(opened);
    return Raised{};
}

void warn_of_leak(Thread& thread, FileIO& self, Value source) {
    if (self.descriptor < 0 || !self.closes_descriptor)
        return;
    Result<Ref<Str>> message = format_str(thread, "unclosed file {}", Repr{source});
    if (message.ok() && warn(thread, Exc::ResourceWarning, message.value()->utf8(), 1, source).ok())
        return;
    // Other errors come from an interpreter that is being torn down.
    if (thread.exception_is(Exc::Warning))
        report_unraisable(thread, self);
    else
        thread.take_exception();
}

Result<void> close(Thread& thread, FileIO& self) {
    Ref<Exception> failure = hold_failure(thread, flush_and_mark_closed(thread, self));
    if (self.finalizing)
        warn_of_leak(thread, self, self);
    return resume_failure(thread, failure, close_descriptor(thread, self).failed());
}

Result<Owned> read_all(Thread& thread, FileIO& self) {
    int descriptor = TRY(open_descriptor(thread, self));
    struct stat status;
    Index position = fstat(descriptor, &status) == 0 && status.st_size > 0 ? lseek(descriptor, 0, SEEK_CUR) : -1;
    // One byte more than is expected lets the read that finds the end use the same buffer.
    Index capacity = position >= 0 && status.st_size >= position ? status.st_size - position + 1 : default_buffer_size;
    Ref<Bytes> contents = TRY(Bytes::uninitialized(thread, capacity));
    Index filled = 0;
    for (Index count = 1; count > 0; filled += std::max<Index>(count, 0)) {
        TRY(thread.poll());
        if (filled == contents->length())
            TRY(Bytes::resize(thread, contents, filled + filled / 4 + default_buffer_size));
        count = TRY(transfer(
            thread, [&] { return ::read(descriptor, contents->data() + filled, contents->length() - filled); }));
        if (count == would_block && filled == 0)
            return None;
    }
    TRY(Bytes::resize(thread, contents, filled));
    return contents;
}

Result<Owned> read(Thread& thread, FileIO& self, Size size) {
    TRY(descriptor_for(thread, self, false));
    if (size < 0)
        return read_all(thread, self);
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, size));
    Index count = TRY(self.read_some(thread, {bytes->data(), static_cast<size_t>(size)}));
    if (count == would_block)
        return None;
    if (count < size)
        TRY(Bytes::resize(thread, bytes, count));
    return bytes;
}

Value count_or_none(Index count) { return count == would_block ? None : Value::small_int(count); }

Result<Value> read_into(Thread& thread, FileIO& self, const WritableBytes& target) {
    return count_or_none(TRY(self.read_some(thread, {target.data, static_cast<size_t>(target.size)})));
}

Result<Value> write(Thread& thread, FileIO& self, const Buffer& bytes) {
    Index count = TRY(self.write_some(thread, bytes.view()));
    // A signal cuts a write short with no error.
    if (count < bytes.size)
        TRY(check_signals(thread));
    return count_or_none(count);
}

Result<Index> seek(Thread& thread, FileIO& self, Index offset, int whence) {
    Index position = lseek(TRY(open_descriptor(thread, self)), offset, whence);
    if (!self.seekable)
        self.seekable = position >= 0;
    return check_errno(thread, position);
}

Result<Index> tell(Thread& thread, FileIO& self) { return seek(thread, self, 0, SEEK_CUR); }

Result<Index> truncate(Thread& thread, FileIO& self, std::optional<Index> given) {
    int descriptor = TRY(descriptor_for(thread, self, true));
    Index size = given ? *given : TRY(tell(thread, self));
    TRY(checked_call(thread, [&] { return ftruncate(descriptor, size); }));
    return size;
}

Result<bool> is_seekable(Thread& thread, FileIO& self) {
    int descriptor = TRY(open_descriptor(thread, self));
    if (!self.seekable)
        self.seekable = lseek(descriptor, 0, SEEK_CUR) >= 0;
    return *self.seekable;
}

template <bool FileIO::* Ability>
Result<bool> is_able(Thread& thread, FileIO& self) {
    TRY(open_descriptor(thread, self));
    return self.*Ability;
}

Result<bool> is_terminal(Thread& thread, FileIO& self) { return isatty(TRY(open_descriptor(thread, self))) != 0; }
bool is_closed(Thread&, FileIO& self) { return self.descriptor < 0; }

const char* mode_of(Thread&, FileIO& self) {
    if (self.created)
        return self.readable ? "xb+" : "xb";
    if (self.appending)
        return self.readable ? "ab+" : "ab";
    return !self.readable ? "wb" : self.writable ? "rb+" : "rb";
}

Result<Ref<Str>> describe(Thread& thread, Value value) {
    auto& self = value.as<FileIO>();
    if (self.descriptor < 0)
        return format_str(thread, "<{} [closed]>", TypeName{self});
    Repr closes{Value::boolean(self.closes_descriptor)};
    Owned name = TRY(find_attr(thread, self, thread.name<"name">()));
    if (!name)
        return format_str(thread, "<{} fd={} mode='{}' closefd={}>", TypeName{self}, self.descriptor,
                          mode_of(thread, self), closes);
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return thread.raise(Exc::RuntimeError, "reentrant call inside {}.__repr__", TypeName{self});
    return format_str(thread, "<{} name={} mode='{}' closefd={}>", TypeName{self}, Repr{name}, mode_of(thread, self),
                      closes);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<FileIO>>(doc::make),
    method<"__init__(self, /, file, mode='r', closefd=True, opener=None)", initialize>(
        "Opens a path, or takes a descriptor."),
    method<"read(self, size=-1, /)", read>(doc::read),
    method<"readall(self, /)", read_all>("Reads to the end."),
    method<"readinto(self, buffer, /)", read_into>(doc::readinto),
    method<"write(self, b, /)", write>(doc::write),
    method<"seek(self, pos, whence=0, /)", seek>(doc::seek),
    method<"tell(self, /)", tell>(doc::tell),
    method<"truncate(self, size=None, /)", truncate>(doc::truncate),
    method<"close(self, /)", close>(doc::close),
    method<"seekable(self, /)", is_seekable>(doc::seekable),
    method<"readable(self, /)", is_able<&FileIO::readable>>(doc::readable),
    method<"writable(self, /)", is_able<&FileIO::writable>>(doc::writable),
    method<"fileno(self, /)", open_descriptor>(doc::fileno),
    method<"isatty(self, /)", is_terminal>(doc::isatty),
    method<"_dealloc_warn(self, source, /)", warn_of_leak>(doc::dealloc_warn),
    method<"__getstate__(self, /)", refuse_pickling>(doc::no_state),
};

constexpr PropertyDef properties[] = {
    property<is_closed>("closed", "Whether the file is closed."),
    field<&FileIO::closes_descriptor>("closefd", "Whether close() closes the descriptor."),
    property<mode_of>("mode", "The mode, as open() takes it."),
    field<&FileIO::block_size>("_blksize"),
    finalizing_property<FileIO>,
};

}  // namespace

Result<Index> FileIO::read_some(Thread& thread, std::span<char> target) {
    int source = TRY(descriptor_for(thread, *this, false));
    return transfer(thread, [&] { return ::read(source, target.data(), target.size()); });
}

Result<Index> FileIO::write_some(Thread& thread, std::string_view bytes) {
    int target = TRY(descriptor_for(thread, *this, true));
    return transfer(thread, [&] { return ::write(target, bytes.data(), bytes.size()); });
}

constinit const TypeSpec FileIO::spec{
    .name = "_io.FileIO",
    .doc = "FileIO(file, mode='r', closefd=True, opener=None)\n--\n\nAn unbuffered binary file.",
    .layout = &layout_of<FileIO>,
    .base = spec_type<raw_base_spec>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
    .slots = [](Slots& slots) { slots.repr = describe; },
};

}  // namespace pycore::io
