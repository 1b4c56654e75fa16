// Files and anonymous memory, mapped as mutable bytes.
// Converting an argument may close or resize the map, so each operation checks it after its conversions.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "pycore/api.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

enum Access : uint8_t { Default, Read, Write, Copy };
constexpr const char* access_names[] = {"ACCESS_DEFAULT", "ACCESS_READ", "ACCESS_WRITE", "ACCESS_COPY"};

struct Map : Object {
    static const TypeSpec spec;

    ~Map() { unmap(); }
    void unmap() {
        if (descriptor >= 0)
            close(std::exchange(descriptor, -1));
        if (data)
            munmap(std::exchange(data, nullptr), size);
    }
    Result<void> check_open(Thread& thread) const {
        if (!data)
            return thread.raise(Exc::ValueError, "mmap closed or invalid");
        return {};
    }
    Result<void> check_writable(Thread& thread) const {
        TRY(check_open(thread));
        if (access == Read)
            return thread.raise(Exc::TypeError, "mmap can't modify a readonly memory map.");
        return {};
    }
    bool covers(Index start, Index count) const { return start >= 0 && count >= 0 && size - start >= count; }
    std::string_view unread() const { return {data + std::min(position, size), data + size}; }
    Result<Ref<Bytes>> consume(Thread& thread, std::string_view bytes) {
        Ref<Bytes> copy = TRY(Bytes::from(thread, bytes));
        position += copy->length();
        return copy;
    }

    char* data = nullptr;
    Index size = 0;
    Index position = 0;  // Beyond the end if the map has shrunk.
    Index offset = 0;
    Index exports = 0;
    int descriptor = -1;
    int map_flags = 0;
    Access access = Default;
    bool tracks_descriptor = true;
};

Result<Index> length_in_file(Thread& thread, int descriptor, Index length, Index offset) {
    struct stat status;
    if (descriptor == -1 || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return length;
    if (length != 0) {
        if (status.st_size - offset < length)
            return thread.raise(Exc::ValueError, "mmap length is greater than file size");
        return length;
    }
    if (status.st_size == 0)
        return thread.raise(Exc::ValueError, "cannot mmap an empty file");
    if (offset >= status.st_size)
        return thread.raise(Exc::ValueError, "mmap offset is greater than file size");
    return status.st_size - offset;
}

Result<Ref<Map>> map_new(Thread& thread, Type& type, int descriptor, Index length, int flags, int protection,
                         int access, Index offset, bool tracks_descriptor) {
    constexpr int read_write = PROT_READ | PROT_WRITE;
    if (length < 0)
        return thread.raise(Exc::OverflowError, "memory mapped length must be positive");
    if (offset < 0)
        return thread.raise(Exc::OverflowError, "memory mapped offset must be positive");
    if (access != Default && (flags != MAP_SHARED || protection != read_write))
        return thread.raise(Exc::ValueError, "mmap can't specify both access and flags, prot.");
    if (access < Default || access > Copy)
        return thread.raise(Exc::ValueError, "mmap invalid access parameter.");
    if (access == Read)
        protection = PROT_READ;
    else if (access == Copy)
        flags = MAP_PRIVATE;
    else if ((protection & read_write) != read_write)
        access = (protection & PROT_WRITE) ? Write : Read;
    TRY(audit(
        thread, "mmap.__new__",
        {make_int(thread, descriptor), make_int(thread, length), make_int(thread, access), make_int(thread, offset)}));

    Ref<Map> self = make_as<Map>(thread, type);
    self->size = TRY(length_in_file(thread, descriptor, length, offset));
    self->offset = offset;
    self->access = static_cast<Access>(access);
    self->tracks_descriptor = tracks_descriptor;
    if (descriptor == -1)
        flags |= MAP_ANONYMOUS;
    else if (tracks_descriptor)
        self->descriptor = TRY(check_errno(thread, fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
    self->map_flags = flags;
    length = self->size;
    void* memory = (AllowThreads{thread}, mmap(nullptr, length, protection, flags, descriptor, offset));
    if (memory == MAP_FAILED)
        return raise_os_error(thread, errno);
    self->data = static_cast<char*>(memory);
    return self;
}

Result<void> map_close(Thread& thread, Map& self) {
    if (self.exports > 0)
        return thread.raise(Exc::BufferError, "cannot close exported pointers exist");
    self.unmap();
    return {};
}

Result<Owned> map_enter(Thread& thread, Map& self) {
    TRY(self.check_open(thread));
    return Owned{Value{self}};
}

Result<void> map_exit(Thread& thread, Map& self, Args) { return map_close(thread, self); }

Result<Index> index_or(Thread& thread, Value given, Index fallback) {
    return given ? convert<Index>(thread, given, {}) : Result<Index>{fallback};
}

template <bool Backwards>
Result<Index> map_find(Thread& thread, Map& self, const Buffer& wanted, Value first, Value last) {
    Index start = TRY(index_or(thread, first, self.position));
    Index end = TRY(index_or(thread, last, self.size));
    TRY(self.check_open(thread));
    for (Index* bound : {&start, &end})
        *bound = std::clamp<Index>(*bound < 0 ? *bound + self.size : *bound, 0, self.size);
    if (end - start < wanted.size)
        return -1;
    std::string_view range{self.data + start, self.data + end};
    if constexpr (Backwards) {
        size_t found = range.rfind(wanted.view());
        return found == std::string_view::npos ? -1 : start + static_cast<Index>(found);
    } else {
        const void* found = memmem(range.data(), range.size(), wanted.data, wanted.size);
        return found ? static_cast<const char*>(found) - self.data : -1;
    }
}

Result<void> map_flush(Thread& thread, Map& self, Index start, Value size) {
    Index count = TRY(index_or(thread, size, self.size));
    TRY(self.check_open(thread));
    if (!self.covers(start, count))
        return thread.raise(Exc::ValueError, "flush values out of range");
    if (self.access == Read || self.access == Copy)
        return {};
    return check_status(thread, msync(self.data + start, count, MS_SYNC));
}

Result<void> map_advise(Thread& thread, Map& self, int option, Index start, Value length) {
    Index count = TRY(index_or(thread, length, self.size));
    TRY(self.check_open(thread));
    if (start < 0 || start >= self.size)
        return thread.raise(Exc::ValueError, "madvise start out of bounds");
    if (count < 0)
        return thread.raise(Exc::ValueError, "madvise length invalid");
    if (INT64_MAX - start < count)
        return thread.raise(Exc::OverflowError, "madvise length too large");
    return check_status(thread, madvise(self.data + start, std::min(count, self.size - start), option));
}

Result<void> map_move(Thread& thread, Map& self, Index destination, Index source, Index count) {
    TRY(self.check_writable(thread));
    if (!self.covers(destination, count) || !self.covers(source, count))
        return thread.raise(Exc::ValueError, "source, destination, or count out of range");
    std::memmove(self.data + destination, self.data + source, count);
    return {};
}

Result<Ref<Bytes>> map_read(Thread& thread, Map& self, Value limit) {
    TRY(self.check_open(thread));
    if (!limit.is_none() && !has_index(thread, limit))
        return thread.raise(Exc::TypeError, "argument should be integer or None, not '{}'", TypeName{limit});
    Index count = limit.is_none() ? -1 : TRY(to_index(thread, limit));
    TRY(self.check_open(thread));
    return self.consume(thread, self.unread().substr(0, count < 0 ? std::string_view::npos : count));
}

Result<int> map_read_byte(Thread& thread, Map& self) {
    TRY(self.check_open(thread));
    if (self.position >= self.size)
        return thread.raise(Exc::ValueError, "read byte out of range");
    return static_cast<uint8_t>(self.data[self.position++]);
}

Result<Ref<Bytes>> map_readline(Thread& thread, Map& self) {
    TRY(self.check_open(thread));
    std::string_view rest = self.unread();
    size_t newline = rest.find('\n');
    return self.consume(thread, newline == std::string_view::npos ? rest : rest.substr(0, newline + 1));
}

Result<void> map_resize(Thread& thread, Map& self, Index size) {
    TRY(self.check_open(thread));
    if (self.exports > 0)
        return thread.raise(Exc::BufferError, "mmap can't resize with extant buffers exported.");
    if (!self.tracks_descriptor)
        return thread.raise(Exc::ValueError, "mmap can't resize with trackfd=False.");
    if (self.access == Read || self.access == Copy)
        return thread.raise(Exc::TypeError, "mmap can't resize a readonly or copy-on-write memory map.");
    if (size < 0 || INT64_MAX - size < self.offset)
        return thread.raise(Exc::ValueError, "new size out of range");
    // Linux would grow the mapping but not the memory behind it, and touching the new pages would be fatal.
    if (self.descriptor == -1 && !(self.map_flags & MAP_PRIVATE) && size > self.size)
        return thread.raise(Exc::ValueError, "mmap: can't expand a shared anonymous mapping on Linux");
    if (self.descriptor != -1)
        TRY(check_status(thread, ftruncate(self.descriptor, self.offset + size)));
    void* memory = mremap(self.data, self.size, size, MREMAP_MAYMOVE);
    if (memory == MAP_FAILED)
        return raise_os_error(thread, errno);
    self.data = static_cast<char*>(memory);
    self.size = size;
    return {};
}

Result<Index> map_seek(Thread& thread, Map& self, Index distance, int whence) {
    TRY(self.check_open(thread));
    if (whence < SEEK_SET || whence > SEEK_END)
        return thread.raise(Exc::ValueError, "unknown seek type");
    const Index origins[] = {0, self.position, self.size};
    Index target = 0;
    if (__builtin_add_overflow(origins[whence], distance, &target) || !self.covers(target, 0))
        return thread.raise(Exc::ValueError, "seek out of range");
    return self.position = target;
}

bool map_seekable(Thread&, Map&) { return true; }
bool map_closed(Thread&, Map& self) { return !self.data; }

Result<Index> map_file_size(Thread& thread, Map& self) {
    TRY(self.check_open(thread));
    struct stat status;
    TRY(check_status(thread, fstat(self.descriptor, &status)));
    return status.st_size;
}

Result<Index> map_tell(Thread& thread, Map& self) {
    TRY(self.check_open(thread));
    return self.position;
}

Result<Index> map_write(Thread& thread, Map& self, const Buffer& bytes) {
    TRY(self.check_writable(thread));
    if (!self.covers(self.position, bytes.size))
        return thread.raise(Exc::ValueError, "data out of range");
    if (bytes.size > 0)
        std::memmove(self.data + self.position, bytes.data, bytes.size);
    self.position += bytes.size;
    return bytes.size;
}

Result<void> map_write_byte(Thread& thread, Map& self, Index byte) {
    if (byte < 0 || byte > UINT8_MAX)
        return thread.raise(Exc::OverflowError, "unsigned byte integer is {}",
                            byte < 0 ? "less than minimum" : "greater than maximum");
    TRY(self.check_writable(thread));
    if (self.position >= self.size)
        return thread.raise(Exc::ValueError, "write byte out of range");
    self.data[self.position++] = static_cast<char>(byte);
    return {};
}

Result<Index> locate(Thread& thread, const Map& self, Value key) {
    Index index = TRY(to_index(thread, key, Exc::IndexError));
    TRY(self.check_open(thread));
    if (index < 0)
        index += self.size;
    if (!self.covers(index, 1))
        return thread.raise(Exc::IndexError, "mmap index out of range");
    return index;
}

Result<Owned> map_get_item(Thread& thread, Value object, Value key) {
    Map& self = object.as<Map>();
    TRY(self.check_open(thread));
    if (has_index(thread, key)) {
        Index index = TRY(locate(thread, self, key));
        return make_int(thread, static_cast<uint8_t>(self.data[index]));
    }
    if (!key.is<Slice>())
        return thread.raise(Exc::TypeError, "mmap indices must be integers");
    SliceBounds bounds = TRY(key.as<Slice>().bounds(thread));
    TRY(self.check_open(thread));
    Index count = bounds.clip(self.size);
    if (bounds.step == 1)
        return Bytes::from(thread, {self.data + bounds.start, static_cast<size_t>(count)});
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, count));
    for (Index index = 0; index < count; ++index)
        bytes->data()[index] = self.data[bounds.start + index * bounds.step];
    return bytes;
}

Result<void> set_byte(Thread& thread, Map& self, Value key, Value value) {
    Index index = TRY(locate(thread, self, key));
    if (!value)
        return thread.raise(Exc::TypeError, "mmap doesn't support item deletion");
    if (!has_index(thread, value))
        return thread.raise(Exc::TypeError, "mmap item value must be an int");
    Index byte = TRY(to_index(thread, value, Exc::TypeError));
    if (byte < 0 || byte > UINT8_MAX)
        return thread.raise(Exc::ValueError, "mmap item value must be in range(0, 256)");
    index = TRY(locate(thread, self, Value::small_int(index)));
    self.data[index] = static_cast<char>(byte);
    return {};
}

Result<void> map_set_item(Thread& thread, Value object, Value key, Value value) {
    Map& self = object.as<Map>();
    TRY(self.check_writable(thread));
    if (has_index(thread, key))
        return set_byte(thread, self, key, value);
    if (!key.is<Slice>())
        return thread.raise(Exc::TypeError, "mmap indices must be integer");
    SliceBounds bounds = TRY(key.as<Slice>().bounds(thread));
    if (!value)
        return thread.raise(Exc::TypeError, "mmap object doesn't support slice deletion");
    Buffer bytes = TRY(Buffer::of(thread, value));
    TRY(self.check_open(thread));
    if (bounds.clip(self.size) != bytes.size)
        return thread.raise(Exc::IndexError, "mmap slice assignment is wrong size");
    if (bounds.step == 1 && bytes.size > 0) {
        std::memmove(self.data + bounds.start, bytes.data, bytes.size);
        return {};
    }
    for (Index index = 0; index < bytes.size; ++index)
        self.data[bounds.start + index * bounds.step] = bytes.data[index];
    return {};
}

// Iterating gives bytes objects, though indexing gives ints.
struct MapIterator : Object {
    static const TypeSpec spec;
    explicit MapIterator(Owned source) : map{std::move(source)} {}
    void trace(Tracer& tracer) { tracer(map); }

    Owned map;  // Empty once exhausted.
    Index position = 0;
};

Result<Owned> iterator_next(Thread& thread, Value object) {
    auto& self = object.as<MapIterator>();
    if (!self.map)
        return Owned{};
    const Map& map = self.map.as<Map>();
    TRY(map.check_open(thread));
    if (self.position < map.size)
        return Bytes::from(thread, {map.data + self.position++, 1});
    self.map = Owned{};
    return Owned{};
}

constinit const TypeSpec MapIterator::spec{
    .name = "iterator", .layout = &layout_of<MapIterator>, .slots = [](Slots& slots) {
        slots.iter = iterate_self;
        slots.next = iterator_next;
    }};

Result<Ref<Str>> map_repr(Thread& thread, Value object) {
    const Map& self = object.as<Map>();
    if (!self.data)
        return format_str(thread, "<{} closed=True>", TypeName{object});
    return format_str(thread, "<{} closed=False, access={}, length={}, pos={}, offset={}>", TypeName{object},
                      access_names[self.access], self.size, self.position, self.offset);
}

Result<void> map_get_buffer(Thread& thread, Value object, Buffer& view, int flags) {
    Map& self = object.as<Map>();
    TRY(self.check_open(thread));
    if ((flags & WritableBuffer) && self.access == Read)
        return thread.raise(Exc::BufferError, "Object is not writable.");
    view.owner = object;
    view.data = self.data;
    view.size = self.size;
    view.read_only = self.access == Read;
    ++self.exports;
    return {};
}

void map_slots(Slots& slots) {
    slots.repr = map_repr;
    slots.length = [](Thread& thread, Value self) -> Result<Index> {
        TRY(self.as<Map>().check_open(thread));
        return self.as<Map>().size;
    };
    slots.get_item = map_get_item;
    slots.set_item = map_set_item;
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> { return make<MapIterator>(thread, Owned{self}); };
    slots.get_buffer = map_get_buffer;
    slots.release_buffer = [](Value self, Buffer&) { --self.as<Map>().exports; };
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, fileno, length, flags=1, prot=3, access=0, offset=0, *, trackfd=True)", map_new>(
        "Maps a file, or fresh memory if fileno is -1."),
    method<"__enter__(self, /)", map_enter>("Gives the map itself."),
    method<"__exit__(self, /, *args)", map_exit>("Closes the map."),
    method<"close(self, /)", map_close>("Releases the memory and the descriptor."),
    method<"find(self, sub, start=<unset>, end=<unset>, /)", map_find<false>>("Gives the first index of sub, or -1."),
    method<"rfind(self, sub, start=<unset>, end=<unset>, /)", map_find<true>>("Gives the last index of sub, or -1."),
    method<"flush(self, offset=0, size=<unset>, /)", map_flush>("Writes changes to the file."),
    method<"madvise(self, option, start=0, length=<unset>, /)", map_advise>(
        "Tells the system how a range will be used."),
    method<"move(self, dest, src, count, /)", map_move>("Copies bytes within the map."),
    method<"read(self, n=None, /)", map_read>("Reads up to n bytes."),
    method<"read_byte(self, /)", map_read_byte>("Reads one byte, as an int."),
    method<"readline(self, /)", map_readline>("Reads through the next newline."),
    method<"resize(self, newsize, /)", map_resize>("Changes the size of the map and its file."),
    method<"seek(self, pos, whence=0, /)", map_seek>("Moves the position, and gives it."),
    method<"seekable(self, /)", map_seekable>("Gives True."),
    method<"size(self, /)", map_file_size>("Gives the size of the file."),
    method<"tell(self, /)", map_tell>("Gives the position."),
    method<"write(self, bytes, /)", map_write>("Writes bytes at the position."),
    method<"write_byte(self, byte, /)", map_write_byte>("Writes one byte at the position."),
};
constexpr PropertyDef properties[] = {property<map_closed>("closed")};

constinit const TypeSpec Map::spec{.name = "mmap.mmap",
                                   .doc = "Mapped memory that acts as both a bytearray and a file.",
                                   .layout = &layout_of<Map>,
                                   .flags = Subclassable | WeaklyReferenceable,
                                   .methods = methods,
                                   .properties = properties,
                                   .slots = map_slots};

constexpr Module::IntConstant constants[] = {
    SYSTEM_CONSTANT(MADV_DODUMP),     SYSTEM_CONSTANT(MADV_DOFORK),     SYSTEM_CONSTANT(MADV_DONTDUMP),
    SYSTEM_CONSTANT(MADV_DONTFORK),   SYSTEM_CONSTANT(MADV_DONTNEED),   SYSTEM_CONSTANT(MADV_FREE),
    SYSTEM_CONSTANT(MADV_HUGEPAGE),   SYSTEM_CONSTANT(MADV_HWPOISON),   SYSTEM_CONSTANT(MADV_MERGEABLE),
    SYSTEM_CONSTANT(MADV_NOHUGEPAGE), SYSTEM_CONSTANT(MADV_NORMAL),     SYSTEM_CONSTANT(MADV_RANDOM),
    SYSTEM_CONSTANT(MADV_REMOVE),     SYSTEM_CONSTANT(MADV_SEQUENTIAL), SYSTEM_CONSTANT(MADV_UNMERGEABLE),
    SYSTEM_CONSTANT(MADV_WILLNEED),   SYSTEM_CONSTANT(MAP_ANON),        SYSTEM_CONSTANT(MAP_ANONYMOUS),
    SYSTEM_CONSTANT(MAP_DENYWRITE),   SYSTEM_CONSTANT(MAP_EXECUTABLE),  SYSTEM_CONSTANT(MAP_NORESERVE),
    SYSTEM_CONSTANT(MAP_POPULATE),    SYSTEM_CONSTANT(MAP_PRIVATE),     SYSTEM_CONSTANT(MAP_SHARED),
    SYSTEM_CONSTANT(MAP_STACK),       SYSTEM_CONSTANT(PROT_EXEC),       SYSTEM_CONSTANT(PROT_READ),
    SYSTEM_CONSTANT(PROT_WRITE)};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add_type(thread, thread.type<Map>()));
    TRY(module.add(thread, "error", Value{thread.type(Exc::OSError)}));
    for (Access access : {Default, Read, Write, Copy})
        TRY(module.add(thread, access_names[access], Value::small_int(access)));
    for (const char* name : {"PAGESIZE", "ALLOCATIONGRANULARITY"})
        TRY(module.add(thread, name, make_int(thread, sysconf(_SC_PAGESIZE))));
#ifdef MAP_32BIT
    TRY(module.add(thread, "MAP_32BIT", Value::small_int(MAP_32BIT)));
#endif
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec mmap_module{.name = "mmap", .doc = "Memory-mapped files.", .initialize = initialize};

}  // namespace

PYCORE_MODULE(mmap_module)

}  // namespace pycore
