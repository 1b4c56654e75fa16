// BytesIO. Its storage is a bytes object, which getvalue() and the constructor share until the next change.
#include <unistd.h>

#include "base.h"

namespace pycore::io {
namespace {

struct BytesIO : Object {
    static constexpr const TypeSpec& spec = bytes_io_spec;

    std::string_view contents() const { return storage ? storage->view().substr(0, size) : ""; }
    std::string_view ahead() const { return contents().substr(std::min(position, size)); }

    Ref<Bytes> storage;  // Null until something is stored.
    Index size = 0;
    Index position = 0;
    Index exports = 0;
    bool is_closed = false;
};

// The exporter behind getbuffer()'s memoryview.
struct BytesIOView : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(source); }
    Ref<BytesIO> source;
};

Result<void> check_open(Thread& thread, const BytesIO& self) {
    return self.is_closed ? thread.raise(Exc::ValueError, "I/O operation on closed file.") : Result<void>{};
}

Result<void> check_unexported(Thread& thread, const BytesIO& self) {
    if (self.exports > 0)
        return thread.raise(Exc::BufferError, "Existing exports of data: object cannot be re-sized");
    return {};
}

Result<void> check_resizable(Thread& thread, const BytesIO& self) {
    TRY(check_open(thread, self));
    return check_unexported(thread, self);
}

bool owns_storage(const BytesIO& self) { return self.storage && self.storage->refcount == 1; }

// Gives storage that can be changed, of exactly that capacity.
Result<void> reallocate(Thread& thread, BytesIO& self, Index capacity) {
    if (owns_storage(self))
        return Bytes::resize(thread, self.storage, capacity);
    Ref<Bytes> copy = TRY(Bytes::uninitialized(thread, capacity));
    self.contents().copy(copy->data(), capacity);
    self.storage = std::move(copy);
    return {};
}

Result<char*> make_room(Thread& thread, BytesIO& self, Index needed) {
    needed = std::max(needed, self.size);
    if (!owns_storage(self) || needed > self.storage->length())
        TRY(reallocate(thread, self, std::max(needed, self.size + self.size / 4 + 32)));
    self.storage->cached_hash = -1;
    return self.storage->data();
}

Result<Index> write(Thread& thread, BytesIO& self, Value source) {
    TRY(check_resizable(thread, self));
    Buffer bytes = TRY(Buffer::of(thread, source));
    TRY(check_resizable(thread, self));
    Index end = 0;
    if (bytes.size == 0)
        return 0;
    if (__builtin_add_overflow(self.position, bytes.size, &end))
        return thread.raise(Exc::OverflowError, "new buffer size too large");
    char* data = TRY(make_room(thread, self, end));
    std::fill(data + self.size, data + std::max(self.size, self.position), 0);
    std::copy_n(bytes.data, bytes.size, data + self.position);
    self.position = end;
    self.size = std::max(self.size, end);
    return bytes.size;
}

Result<void> write_lines(Thread& thread, BytesIO& self, Value lines) {
    TRY(check_open(thread, self));
    Owned iterator = TRY(get_iterator(thread, lines));
    while (Owned line = TRY(next_item(thread, iterator))) {
        TRY(write(thread, self, line));
        TRY(thread.poll());
    }
    return {};
}

Result<void> initialize(Thread& thread, BytesIO& self, Value initial) {
    TRY(check_unexported(thread, self));
    self.size = self.position = 0;
    self.is_closed = false;
    if (initial.is_exact<Bytes>()) {
        self.storage = initial.as<Bytes>();
        self.size = self.storage->length();
    } else if (!initial.is_none()) {
        TRY(write(thread, self, initial));
        self.position = 0;
    }
    return {};
}

Result<Owned> construct(Thread& thread, Type& type, Args args) {
    if (args.names || args.count > 1)
        return Owned{};
    Ref<BytesIO> stream = make_as<BytesIO>(thread, type);
    if (args.count == 1)
        TRY(initialize(thread, *stream, args[0]));
    return stream;
}

Result<Ref<Bytes>> get_value(Thread& thread, BytesIO& self) {
    TRY(check_open(thread, self));
    if (self.size <= 1 || self.exports > 0)
        return Bytes::from(thread, self.contents());
    if (self.size != self.storage->length())
        TRY(reallocate(thread, self, self.size));
    return self.storage;
}

Result<Ref<Bytes>> take(Thread& thread, BytesIO& self, std::string_view bytes) {
    self.position += std::ssize(bytes);
    return std::ssize(bytes) == self.size ? get_value(thread, self) : Bytes::from(thread, bytes);
}

Result<Ref<Bytes>> read(Thread& thread, BytesIO& self, Size size) {
    TRY(check_open(thread, self));
    return take(thread, self, self.ahead().substr(0, size < 0 ? self.size : size.count));
}

Result<Ref<Bytes>> read_line(Thread& thread, BytesIO& self, Size size) {
    TRY(check_open(thread, self));
    std::string_view bytes = self.ahead().substr(0, size < 0 ? self.size : size.count);
    return take(thread, self, bytes.substr(0, std::min(bytes.find('\n'), bytes.size()) + 1));
}

Result<Owned> next_line(Thread& thread, Value self) {
    Ref<Bytes> line = TRY(read_line(thread, self.as<BytesIO>(), {}));
    return line->length() > 0 ? Owned{line} : Owned{};
}

Result<Ref<List>> read_lines(Thread& thread, BytesIO& self, Value hint) {
    TRY(check_open(thread, self));
    if (!hint.is_none() && !is_int(hint))
        return thread.raise(Exc::TypeError, "integer argument expected, got '{}'", TypeName{hint});
    Index enough = hint.is_none() ? 0 : TRY(convert<Index>(thread, hint, {}));
    Ref<List> lines = make<List>(thread);
    for (Index start = self.position; !self.ahead().empty() && (enough <= 0 || self.position - start < enough);)
        TRY(lines->append(thread, TRY(read_line(thread, self, {}))));
    return lines;
}

Result<Index> read_into(Thread& thread, BytesIO& self, const WritableBytes& target) {
    TRY(check_open(thread, self));
    Index count = std::min<Index>(target.size, std::ssize(self.ahead()));
    if (count > 0)
        __builtin_memmove(target.data, self.ahead().data(), count);
    self.position += count;
    return count;
}

Result<Index> tell(Thread& thread, BytesIO& self) {
    TRY(check_open(thread, self));
    return self.position;
}

Result<Index> seek(Thread& thread, BytesIO& self, Index offset, int whence) {
    TRY(check_open(thread, self));
    if (offset < 0 && whence == SEEK_SET)
        return thread.raise(Exc::ValueError, "negative seek value {}", offset);
    if (whence < SEEK_SET || whence > SEEK_END)
        return thread.raise(Exc::ValueError, "invalid whence ({}, should be 0, 1 or 2)", whence);
    if (__builtin_add_overflow(whence == SEEK_CUR   ? self.position
                               : whence == SEEK_END ? self.size
                                                    : 0,
                               offset, &offset))
        return thread.raise(Exc::OverflowError, "new position too large");
    return self.position = std::max<Index>(offset, 0);
}

Result<Index> truncate(Thread& thread, BytesIO& self, std::optional<Size> given) {
    TRY(check_resizable(thread, self));
    Index size = given ? given->count : self.position;
    if (size < 0)
        return thread.raise(Exc::ValueError, "negative size value {}", size);
    self.size = std::min(self.size, size);
    if (self.storage && self.size < self.storage->length() / 2)
        TRY(reallocate(thread, self, self.size));
    return size;
}

Result<void> close(Thread& thread, BytesIO& self) {
    TRY(check_unexported(thread, self));
    self.is_closed = true;
    self.size = 0;
    self.storage = nullptr;
    return {};
}

template <bool Answer>
Result<bool> answer_if_open(Thread& thread, BytesIO& self) {
    TRY(check_open(thread, self));
    return Answer;
}

Result<void> flush_nothing(Thread& thread, BytesIO& self) { return check_open(thread, self); }
Index size_in_bytes(Thread&, BytesIO& self) {
    return sizeof self + (owns_storage(self) ? self.storage->byte_size() : 0);
}

Result<Owned> get_buffer(Thread& thread, BytesIO& self) {
    TRY(check_open(thread, self));
    Ref<BytesIOView> view = make<BytesIOView>(thread);
    view->source = self;
    return memory_view_of(thread, view);
}

Result<Ref<Tuple>> get_state(Thread& thread, BytesIO& self) {
    Ref<Bytes> contents = TRY(get_value(thread, self));
    return pack(thread, contents, self.position, TRY(saved_attributes(thread, self)));
}

Result<void> set_state(Thread& thread, BytesIO& self, Value given) {
    const Tuple* state = given.as_if<Tuple>();
    if (!state || state->length() < 3)
        return thread.raise(Exc::TypeError, "{}.__setstate__ argument should be 3-tuple, got {}", TypeName{self},
                            TypeName{given});
    TRY(check_resizable(thread, self));
    self.size = self.position = 0;
    TRY(write(thread, self, (*state)[0]));
    self.position = TRY(restored_position(thread, (*state)[1], "second"));
    return restore_attributes(thread, self, (*state)[2], "third");
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<BytesIO>>("Makes an empty stream."),
    method<"__init__(self, /, initial_bytes=b'')", initialize>("Replaces the contents, and moves to the start."),
    method<"readable(self, /)", answer_if_open<true>>(doc::readable),
    method<"writable(self, /)", answer_if_open<true>>(doc::writable),
    method<"seekable(self, /)", answer_if_open<true>>(doc::seekable),
    method<"isatty(self, /)", answer_if_open<false>>(doc::isatty),
    method<"close(self, /)", close>(doc::close),
    method<"flush(self, /)", flush_nothing>(doc::flush),
    method<"tell(self, /)", tell>(doc::tell),
    method<"write(self, b, /)", write>(doc::write),
    method<"writelines(self, lines, /)", write_lines>(doc::writelines),
    method<"read(self, size=-1, /)", read>(doc::read),
    method<"read1(self, size=-1, /)", read>(doc::read),
    method<"readinto(self, buffer, /)", read_into>(doc::readinto),
    method<"readline(self, size=-1, /)", read_line>(doc::readline),
    method<"readlines(self, size=None, /)", read_lines>(doc::readlines),
    method<"getbuffer(self, /)", get_buffer>("Gives a memoryview through which the contents can be changed."),
    method<"getvalue(self, /)", get_value>(doc::getvalue),
    method<"seek(self, pos, whence=0, /)", seek>(doc::seek),
    method<"truncate(self, size=None, /)", truncate>(doc::truncate),
    method<"__getstate__(self, /)", get_state>(doc::getstate),
    method<"__setstate__(self, state, /)", set_state>(doc::setstate),
    method<"__sizeof__(self, /)", size_in_bytes>(doc::size_of),
};
constexpr PropertyDef properties[] = {field<&BytesIO::is_closed>("closed", "Whether the stream is closed.")};

Result<void> export_contents(Thread& thread, Value self, Buffer& view, int) {
    if (!self.as<BytesIOView>().source)
        return thread.raise(Exc::BufferError, "the stream is gone");
    BytesIO& source = *self.as<BytesIOView>().source;
    view.data = source.exports > 0 ? source.storage->data() : TRY(make_room(thread, source, 0));
    view.owner = self;
    view.size = source.size;
    view.read_only = false;
    ++source.exports;
    return {};
}

constinit const TypeSpec BytesIOView::spec{
    .name = "_io._BytesIOBuffer",
    .layout = &layout_of<BytesIOView>,
    .slots =
        [](Slots& slots) {
            slots.get_buffer = export_contents;
            slots.release_buffer = [](Value self, Buffer&) {
                if (const Ref<BytesIO>& source = self.as<BytesIOView>().source)
                    --source->exports;
            };
        },
};

}  // namespace

constinit const TypeSpec bytes_io_spec{
    .name = "_io.BytesIO",
    .doc = "BytesIO(initial_bytes=b'')\n--\n\nA binary stream in memory.",
    .layout = &layout_of<BytesIO>,
    .base = spec_type<buffered_base_spec>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
    .slots =
        [](Slots& slots) {
            slots.iter = iterate_self;
            slots.next = next_line;
            slots.construct = construct;
            slots.finalize = [](Thread& thread, Value self) {
                bool needs_closing = !is_native(self.object()) && self.as<BytesIO>().exports == 0;
                return needs_closing ? close_when_finalized(thread, self) : Result<void>{};
            };
        },
};

}  // namespace pycore::io
