#include "file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "pycore/classes.h"
#include "pycore/codecs.h"
#include "pycore/interpreter.h"
#include "pycore/system_calls.h"

namespace pycore::python2 {
namespace {

enum Newline : uint8_t { Return = 1, LineFeed = 2, ReturnAndLineFeed = 4 };

// Lets other threads run, and keeps them from closing the stream.
template <class Call>
auto using_stream(Thread& thread, File& file, Call call) {
    ++file.users;
    errno = 0;
    auto outcome = (AllowThreads{thread}, call(file.stream));
    --file.users;
    return outcome;
}

Raised raise_stream_error(Thread& thread, File& file) {
    int number = errno;
    std::clearerr(file.stream);
    return raise_io_error(thread, number);
}

Result<void> check_open(Thread& thread, const File& file) {
    return file.stream ? Result<void>{} : thread.raise(Exc::ValueError, "I/O operation on closed file");
}

Result<void> check_use(Thread& thread, const File& file, bool is_allowed, const char* use) {
    TRY(check_open(thread, file));
    return is_allowed ? Result<void>{} : thread.raise(io_error(thread), "File not open for {}", use);
}

// Reads byte by byte, which finds the ends of lines and translates them.
size_t scan(File& file, char* bytes, size_t room, bool stops_at_newline) {
    std::FILE* stream = file.stream;
    size_t count = 0;
    flockfile(stream);
    for (int byte; count < room && (byte = getc_unlocked(stream)) != EOF;) {
        if (file.is_universal) [[unlikely]] {
            if (std::exchange(file.follows_return, false)) {
                file.newlines_seen |= byte == '\n' ? ReturnAndLineFeed : Return;
                if (byte == '\n')
                    continue;
            }
            file.newlines_seen |= byte == '\n' ? LineFeed : 0;
            file.follows_return = byte == '\r';
            byte = byte == '\r' ? '\n' : byte;
        }
        bytes[count++] = static_cast<char>(byte);
        if (byte == '\n' && stops_at_newline)
            break;
    }
    if (file.follows_return && feof_unlocked(stream))
        file.newlines_seen |= Return;
    funlockfile(stream);
    return count;
}

struct Filling {
    size_t count;
    bool is_last;  // The line has ended, or the input has for now.
};

Result<Filling> fill(Thread& thread, File& file, char* bytes, size_t room, bool is_line, bool has_earlier_bytes) {
    TRY(check_use(thread, file, file.is_readable, "reading"));
    size_t count = using_stream(thread, file, [&](std::FILE* stream) {
        return is_line || file.is_universal ? scan(file, bytes, room, is_line) : std::fread(bytes, 1, room, stream);
    });
    if (is_line && count > 0 && bytes[count - 1] == '\n')
        return Filling{count, true};
    if (count == room)
        return Filling{count, false};
    int failure = std::ferror(file.stream) ? errno : 0;
    std::clearerr(file.stream);
    if (failure == EINTR) {
        TRY(check_signals(thread));
        return Filling{count, false};
    }
    if (failure != 0 && !(failure == EAGAIN && (count > 0 || has_earlier_bytes)))
        return raise_io_error(thread, failure);
    return Filling{count, true};
}

Result<Ref<Str>> read_up_to(Thread& thread, File& file, Index limit, bool is_line) {
    char first[512];
    size_t wanted = limit < 0 ? SIZE_MAX : static_cast<size_t>(limit);
    Filling filling = TRY(fill(thread, file, first, std::min(wanted, sizeof first), is_line, false));
    if (filling.is_last || filling.count == wanted)
        return bytes_to_str(thread, {first, filling.count});
    BytesBuilder all{thread};
    TRY(all.append({first, filling.count}));
    for (size_t size = filling.count; !filling.is_last && size < wanted; all.truncate(size += filling.count)) {
        size_t room = std::min(wanted - size, std::max<size_t>(size, BUFSIZ));
        filling = TRY(fill(thread, file, TRY(all.extend(room)), room, is_line, size > 0));
    }
    return bytes_to_str(thread, all.view());
}

Result<void> describe(Thread& thread, File& file, Value name, std::string_view mode) {
    auto has = [&](char letter) { return mode.find(letter) != std::string_view::npos; };
    file.name = name;
    file.mode = Str::from(thread, mode);
    file.is_binary = has('b');
    file.is_universal = has('U');
    file.is_readable = has('r') || has('U') || has('+');
    file.is_writable = has('w') || has('a') || has('+');
    file.softspace = file.newlines_seen = file.follows_return = false;
    if (struct stat status; fstat(fileno(file.stream), &status) == 0 && S_ISDIR(status.st_mode)) {
        if (std::FILE* stream = std::exchange(file.stream, nullptr); file.closer)
            file.closer(stream);
        return raise_io_error(thread, EISDIR, name);
    }
    return {};
}

// Gives a pipe's exit status, or None.
Result<Owned> file_close(Thread& thread, File& self) {
    if (self.users > 0)
        return thread.raise(io_error(thread), "close() called during concurrent operation on the same file object.");
    std::FILE* stream = std::exchange(self.stream, nullptr);
    if (!stream || !self.closer)
        return None;
    int status = (AllowThreads{thread}, self.closer(stream));
    if (status == EOF)
        return raise_io_error(thread, errno);
    return status == 0 ? None : Value::small_int(status);
}

Result<void> file_init(Thread& thread, File& self, Value name, const std::string& mode, int buffering) {
    std::string path = TRY(system_path(thread, name));
    std::string checked_mode = TRY(stream_mode(thread, mode));
    TRY(file_close(thread, self));
    std::FILE* stream = (AllowThreads{thread}, std::fopen(path.c_str(), checked_mode.c_str()));
    if (!stream)
        return raise_io_error(thread, errno, name);
    self.stream = stream;
    self.closer = std::fclose;
    TRY(describe(thread, self, name, mode));
    self.set_buffering(buffering);
    return {};
}

Ref<File> file_new(Thread& thread, Type& type, Args) {
    Ref<File> file = make_as<File>(thread, type);
    file->name = file->mode = thread.name<"<uninitialized file>">();
    return file;
}

Result<void> write_value(Thread& thread, File& file, Value data, const char* complaint) {
    Owned bytes = data;
    if (is_unicode(data))
        bytes = TRY(file.is_binary ? coerce_to_str(thread, data.as<Str>()) : file.encoded(thread, data.as<Str>()));
    if (bytes.is<Str>())
        return file.write(thread, bytes.as<Str>().bytes());
    if (!has_buffer(thread, bytes))
        return thread.raise(Exc::TypeError, complaint, TypeName{data});
    return file.write(thread, TRY(Buffer::of(thread, bytes)).view());
}

Result<void> file_write(Thread& thread, File& self, Value data) {
    TRY(check_use(thread, self, self.is_writable, "writing"));
    return write_value(thread, self, data,
                       self.is_binary ? "argument 1 must be string or buffer, not {}"
                                      : "expected a string or other character buffer object");
}

Result<void> file_writelines(Thread& thread, File& self, Value lines) {
    TRY(check_use(thread, self, self.is_writable, "writing"));
    if (!is_iterable(thread, lines))
        return thread.raise(Exc::TypeError, "writelines() requires an iterable argument");
    Owned iterator = TRY(get_iterator(thread, lines));
    while (Owned line = TRY(next_item(thread, iterator))) {
        TRY(write_value(thread, self, line, "writelines() argument must be a sequence of strings"));
        TRY(thread.poll());
    }
    return {};
}

Result<Ref<List>> file_readlines(Thread& thread, File& self, Index hint) {
    Ref<List> lines = make<List>(thread);
    // CPython rounds the hint up to the size of its buffer.
    for (Index total = 0; hint <= 0 || total < std::max<Index>(hint, BUFSIZ);) {
        Ref<Str> line = TRY(self.read_line(thread));
        if (line->length() == 0)
            break;
        total += line->length();
        TRY(lines->append(thread, std::move(line)));
        TRY(thread.poll());
    }
    return lines;
}

Result<size_t> file_readinto(Thread& thread, File& self, const WritableBytes& target) {
    size_t size = 0;
    for (Filling filling{0, false}; !filling.is_last && size < static_cast<size_t>(target.size); size += filling.count)
        filling = TRY(fill(thread, self, target.data + size, target.size - size, false, size > 0));
    return size;
}

Result<void> file_flush(Thread& thread, File& self) {
    TRY(check_open(thread, self));
    return using_stream(thread, self, std::fflush) == 0 ? Result<void>{} : raise_stream_error(thread, self);
}

Result<void> file_seek(Thread& thread, File& self, Value offset, int whence) {
    TRY(check_open(thread, self));
    Owned whole = is_float(offset) ? TRY(int_from_double(thread, float_value(offset))) : Owned{offset};
    auto distance = TRY(convert<int64_t>(thread, whole, {}));
    TRY(check_open(thread, self));
    if (using_stream(thread, self, [&](std::FILE* stream) { return fseeko(stream, distance, whence); }) != 0)
        return raise_stream_error(thread, self);
    self.follows_return = false;
    return {};
}

Result<int64_t> file_tell(Thread& thread, File& self) {
    TRY(check_open(thread, self));
    int64_t position = using_stream(thread, self, ftello);
    if (position < 0)
        return raise_stream_error(thread, self);
    if (self.follows_return) {
        if (int next = std::getc(self.stream); next == '\n') {
            self.newlines_seen |= ReturnAndLineFeed;
            self.follows_return = false;
            ++position;
        } else if (next != EOF) {
            std::ungetc(next, self.stream);
        }
    }
    return position;
}

Result<void> file_truncate(Thread& thread, File& self, std::optional<int64_t> size) {
    TRY(check_use(thread, self, self.is_writable, "writing"));
    int64_t position = TRY(file_tell(thread, self));
    bool has_failed = using_stream(thread, self, [&](std::FILE* stream) {
        return std::fflush(stream) != 0 || ftruncate(fileno(stream), size.value_or(position)) != 0 ||
               fseeko(stream, position, SEEK_SET) != 0;
    });
    return has_failed ? raise_stream_error(thread, self) : Result<void>{};
}

Result<int> file_fileno(Thread& thread, File& self) {
    TRY(check_open(thread, self));
    return fileno(self.stream);
}

Result<bool> file_isatty(Thread& thread, File& self) { return isatty(TRY(file_fileno(thread, self))) != 0; }

Result<Owned> open_self(Thread& thread, Value self) {
    TRY(check_open(thread, self.as<File>()));
    return self;
}

Result<void> file_exit(Thread& thread, Value self, Args) {
    TRY(call_method(thread, self, thread.name<"close">()));
    return {};
}

Result<Owned> file_next(Thread& thread, Value self) {
    Ref<Str> line = TRY(self.as<File>().read_line(thread));
    return line->length() == 0 ? Owned{} : Owned{std::move(line)};
}

Result<Owned> file_newlines(Thread& thread, File& self) {
    Ref<List> seen = make<List>(thread);
    for (auto [bit, text] : {std::pair{Return, "\r"}, {LineFeed, "\n"}, {ReturnAndLineFeed, "\r\n"}}) {
        if (self.newlines_seen & bit)
            TRY(seen->append(thread, Str::from(thread, text)));
    }
    if (seen->length() <= 1)
        return seen->length() == 0 ? None : (*seen)[0];
    return Tuple::from(thread, seen->values());
}

Result<void> set_softspace(Thread& thread, File& self, Value value) {
    if (!value)
        return thread.raise(Exc::TypeError, "can't delete softspace attribute");
    self.softspace = TRY(convert<int>(thread, value, {}));
    return {};
}

Result<Ref<Str>> file_repr(Thread& thread, Value self) {
    const File& file = self.as<File>();
    return format_str(thread, "<{} file {}, mode '{}' at {}>", file.stream ? "open" : "closed",
                      Repr{file.name.or_none()}, StrOf{file.mode.or_none()}, address_of(self));
}

Result<void> file_finalize(Thread& thread, Value self) {
    if (file_close(thread, self.as<File>()).failed()) {
        std::fputs("close failed in file object destructor:\n", stderr);
        print_uncaught(thread, false);
    }
    return {};
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", file_new>("Makes a file that is not yet open."),
    method<"__init__(self, /, name, mode='r', buffering=-1)", file_init>("Opens the file."),
    method<"read(self, size=-1, /)", [](Thread& thread, File& self, Index size) { return self.read(thread, size); }>(
        "Reads at most that many bytes, or all that remain."),
    method<"readline(self, size=-1, /)",
           [](Thread& thread, File& self, Index size) { return self.read_line(thread, size); }>(
        "Reads a line, with its newline."),
    method<"readlines(self, size=0, /)", file_readlines>(
        "Lists the remaining lines, or about that many bytes of them."),
    method<"readinto(self, buffer, /)", file_readinto>("Fills a writable buffer, and gives the number of bytes read."),
    method<"xreadlines(self, /)", open_self>("Gives the file, which iterates over its lines."),
    method<"write(self, str, /)", file_write>("Writes a string."),
    method<"writelines(self, lines, /)", file_writelines>("Writes each string, adding no newlines."),
    method<"flush(self, /)", file_flush>("Hands buffered output to the system."),
    method<"seek(self, offset, whence=0, /)", file_seek>("Moves to another position."),
    method<"tell(self, /)", file_tell>("Gives the position."),
    method<"truncate(self, size=None, /)", file_truncate>("Cuts the file at that size, or at the position."),
    method<"fileno(self, /)", file_fileno>("Gives the file's descriptor."),
    method<"isatty(self, /)", file_isatty>("Whether the file is a terminal."),
    method<"close(self, /)", file_close>("Closes the file. A pipe gives its command's status, unless that is 0."),
    method<"__enter__(self, /)", open_self>("Gives the file."),
    method<"__exit__(self, /, *exception)", file_exit>("Closes the file."),
};

constexpr PropertyDef properties[] = {
    field<&File::name>("name", "What the file was opened as."),
    field<&File::mode>("mode", "The mode that it was opened in."),
    field<&File::encoding>("encoding", "What unicode is written in, or None for the default encoding."),
    field<&File::errors>("errors", "The error handler for that encoding."),
    property<[](Thread&, File& self) { return self.stream == nullptr; }>("closed", "Whether the file is closed."),
    property<file_newlines>("newlines", "The line endings that were met in universal mode."),
    property<[](Thread&, File& self) { return self.softspace; }, set_softspace>(
        "softspace", "Whether print is to write a space first."),
};

Result<Ref<File>> builtin_open(Thread& thread, Value name, const std::string& mode, int buffering) {
    Ref<File> file = make<File>(thread);
    TRY(file_init(thread, *file, name, mode, buffering));
    return file;
}

constexpr MethodDef functions[] = {method<"open(name, mode='r', buffering=-1)", builtin_open>("Opens a file.")};

// Closing a standard stream's file leaves C's stream valid, since the core and the host may still write to it.
int close_standard(std::FILE* stream) {
    int status = stream == stdin ? 0 : std::fflush(stream);
    close(fileno(stream));
    return status;
}

Result<void> finalize_unless_standard(Thread& thread, Value self) {
    File& file = self.as<File>();
    if (file.closer != close_standard)
        return file_finalize(thread, self);
    file.closer = nullptr;
    if (file.stream && file.is_writable)
        std::fflush(file.stream);
    return {};
}

Result<Owned> open_standard(Thread& thread, const StandardStream& standard) {
    constexpr const char* names[] = {"<stdin>", "<stdout>", "<stderr>"};
    int descriptor = standard.descriptor;
    std::FILE* stream = descriptor == 0 ? stdin : descriptor == 1 ? stdout : stderr;
    Ref<File> file = TRY(
        File::over(thread, stream, Str::from(thread, names[descriptor]), descriptor == 0 ? "r" : "w", close_standard));
    if (standard.unbuffered)
        file->set_buffering(0);
    const char* chosen = thread.interpreter.options().ignore_environment ? nullptr : std::getenv("PYTHONIOENCODING");
    if (std::string_view choice = chosen ? chosen : ""; !choice.empty()) {
        size_t colon = choice.find(':');
        file->encoding = Str::from(thread, choice.substr(0, colon));
        if (colon != std::string_view::npos)
            file->errors = Str::from(thread, choice.substr(colon + 1));
    } else if (isatty(descriptor)) {
        file->encoding = Str::from(thread, locale_encoding());
    }
    return file;
}

}  // namespace

constinit const TypeSpec File::spec{.name = "file",
                                    .doc = "An open file of bytes.",
                                    .layout = &layout_of<File>,
                                    .flags = Subclassable | WeaklyReferenceable,
                                    .methods = methods,
                                    .properties = properties,
                                    .slots = [](Slots& slots) {
                                        slots.repr = file_repr;
                                        slots.iter = open_self;
                                        slots.next = file_next;
                                        slots.finalize = finalize_unless_standard;
                                    }};

File::~File() {
    if (stream && closer && closer != close_standard && users == 0)
        closer(stream);
}

Result<Ref<File>> File::over(Thread& thread, std::FILE* stream, Value name, std::string_view mode, Closer closer) {
    Ref<File> file = make<File>(thread);
    file->stream = stream;
    file->closer = closer;
    TRY(describe(thread, *file, name, mode));
    return file;
}

Result<Ref<File>> File::open(Thread& thread, Value name, std::string_view mode) {
    return builtin_open(thread, name, std::string{mode}, -1);
}

Result<void> File::write(Thread& thread, std::string_view bytes) {
    TRY(check_use(thread, *this, is_writable, "writing"));
    softspace = 0;
    bool is_whole = using_stream(thread, *this, [&](std::FILE* target) {
        return std::fwrite(bytes.data(), 1, bytes.size(), target) == bytes.size() && !ferror_unlocked(target);
    });
    return is_whole ? Result<void>{} : raise_stream_error(thread, *this);
}

Result<Ref<Str>> File::read(Thread& thread, Index limit) { return read_up_to(thread, *this, limit, false); }
Result<Ref<Str>> File::read_line(Thread& thread, Index limit) { return read_up_to(thread, *this, limit, true); }

Result<Ref<Str>> File::encoded(Thread& thread, const Str& unicode) const {
    if (!encoding.is<Str>())
        return coerce_to_str(thread, unicode);
    std::string handler = errors.is<Str>() ? errors.as<Str>().utf8() : "strict";
    return bytes_to_str(thread, TRY(encode(thread, unicode, encoding.as<Str>().utf8(), handler))->view());
}

void File::set_buffering(int size) {
    if (size < 0)
        return;
    std::fflush(stream);
    std::setvbuf(stream, nullptr, size == 0 ? _IONBF : size == 1 ? _IOLBF : _IOFBF, size <= 1 ? BUFSIZ : size);
}

Result<std::string> stream_mode(Thread& thread, std::string_view mode) {
    if (mode.empty())
        return thread.raise(Exc::ValueError, "empty mode string");
    std::string checked{mode};
    if (std::erase(checked, 'U') > 0) {
        if (checked.starts_with('w') || checked.starts_with('a'))
            return thread.raise(Exc::ValueError,
                                "universal newline mode can only be used with modes starting with 'r'");
        return checked.starts_with('r') ? checked : "r" + checked;
    }
    if (!std::strchr("rwa", mode[0]))
        return thread.raise(Exc::ValueError, "mode string must begin with one of 'r', 'w', 'a' or 'U', not '{}'", mode);
    return checked;
}

Result<std::string> system_path(Thread& thread, Value name) {
    std::string path;
    if (is_unicode(name))
        path = TRY(encode(thread, name.as<Str>()))->view();
    else if (has_buffer(thread, name))
        path = TRY(Buffer::of(thread, name)).view();
    else
        return thread.raise(Exc::TypeError, "coercing to Unicode: need string or buffer, {} found", TypeName{name});
    if (path.find('\0') != std::string::npos)
        return thread.raise(Exc::TypeError, "file() argument 1 must be encoded string without null bytes, not {}",
                            TypeName{name});
    return path;
}

void set_stream_hooks(Thread& thread) {
    stream_hooks(thread) = {.open_standard = open_standard,
                            .write = [](Thread& writer, Value file, const Str& text) -> Result<bool> {
                                TRY(write_object(writer, file, text));
                                return true;
                            }};
}

Result<void> add_file_names(Thread& thread, Module& builtin) {
    TRY(builtin.add_type(thread, thread.type<File>()));
    return add_functions(thread, builtin, functions);
}

}  // namespace pycore::python2
