// buffer, and what differs in bytearray and memoryview.
#include <algorithm>

#include "builtin.h"

namespace pycore::python2 {
namespace {

// A window on another object's bytes. It holds no export between operations, so that object may be resized.
struct BufferObject : Object {
    static const TypeSpec spec;
    BufferObject(Value viewed, Index start, Index count) : base{viewed}, offset{start}, size{count} {}
    void trace(Tracer& tracer) { tracer(base); }

    Owned base;
    Index offset;
    Index size;  // -1 reaches to the end.
};

Result<void> export_window(Thread& thread, Value buffer, Buffer& view, int flags) {
    if (flags & WritableBuffer)
        return thread.raise(Exc::TypeError, "buffer is read-only");
    const auto& self = buffer.as<BufferObject>();
    Buffer whole = TRY(Buffer::of(thread, self.base.or_none()));
    std::string_view window = whole.view().substr(std::min(self.offset, whole.size), self.size);
    view.data = const_cast<char*>(window.data());
    view.size = std::ssize(window);
    view.exporter_data = whole.exporter_data;
    view.owner = std::move(whole.owner);
    return {};
}

Result<Ref<Str>> contents_of(Thread& thread, Value buffer) {
    return Str::from_latin1(thread, TRY(Buffer::of(thread, buffer)).view());
}

Result<Ref<BufferObject>> buffer_new(Thread& thread, Type&, Value base, Index offset, Index size) {
    if (!has_buffer(thread, base))
        return thread.raise(Exc::TypeError, "buffer object expected");
    if (offset < 0 || size < -1)
        return thread.raise(Exc::ValueError, "{} must be zero or positive", offset < 0 ? "offset" : "size");
    const auto* outer = base.as_if<BufferObject>();
    if (!outer)
        return make<BufferObject>(thread, base, offset, size);
    if (outer->size != -1) {
        Index room = std::max<Index>(outer->size - offset, 0);
        size = size == -1 ? room : std::min(size, room);
    }
    return make<BufferObject>(thread, outer->base, std::min(offset, INT64_MAX - outer->offset) + outer->offset, size);
}

Result<Owned> buffer_item(Thread& thread, Value self, Value key) {
    if (!has_index(thread, key) && !key.is<Slice>())
        return thread.raise(Exc::TypeError, "sequence index must be integer");
    SliceBounds bounds = key.is<Slice>() ? TRY(key.as<Slice>().bounds(thread))
                                         : SliceBounds{TRY(to_index(thread, key, Exc::IndexError))};
    Buffer window = TRY(Buffer::of(thread, self));
    Index count = 1;
    if (key.is<Slice>())
        count = bounds.clip(window.size);
    else if (bounds.start += bounds.start < 0 ? window.size : 0; bounds.start < 0 || bounds.start >= window.size)
        return thread.raise(Exc::IndexError, "buffer index out of range");
    BytesBuilder picked{thread};
    char* out = TRY(picked.extend(count));
    for (Index taken = 0; taken < count; ++taken)
        out[taken] = window.data[bounds.start + taken * bounds.step];
    return picked.finish();
}

Result<int> compare_buffers(Thread& thread, Value self, BufferObject& other) {
    return three_way(thread, TRY(contents_of(thread, self)), TRY(contents_of(thread, other)));
}

constexpr MethodDef buffer_methods[] = {
    get_slice_method,
    method<"__new__(cls, object, offset=0, size=-1, /)", buffer_new>("Makes a view of the object's bytes."),
    method<"__cmp__(self, other, /)", compare_buffers>("Gives -1, 0 or 1."),
};

void fill_buffer_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value buffer) {
        const auto& self = buffer.as<BufferObject>();
        return format_str(thread, "<read-only buffer for {}, size {}, offset {} at {}>", address_of(self.base),
                          self.size, self.offset, address_of(buffer));
    };
    slots.str = contents_of;
    slots.hash = [](Thread& thread, Value self) -> Result<Hash> {
        return hash_bytes(TRY(Buffer::of(thread, self)).view());
    };
    slots.length = [](Thread& thread, Value self) -> Result<Index> { return TRY(Buffer::of(thread, self)).size; };
    slots.get_item = buffer_item;
    slots.set_item = [](Thread& thread, Value, Value, Value) -> Result<void> {
        return thread.raise(Exc::TypeError, "buffer is read-only");
    };
    slots.concat = [](Thread& thread, Value self, Value other) -> Result<Owned> {
        return concat(thread, *TRY(contents_of(thread, self)), *TRY(contents_of(thread, other)));
    };
    slots.repeat = [](Thread& thread, Value self, Index count) -> Result<Owned> {
        return binary(thread, BinaryOp::Multiply, TRY(contents_of(thread, self)), make_int(thread, count));
    };
    slots.get_buffer = export_window;
}

constinit const TypeSpec BufferObject::spec{
    .name = "buffer",
    .doc = "buffer(object[, offset[, size]])\n\nA read-only view of an object's bytes.",
    .layout = &layout_of<BufferObject>,
    .methods = buffer_methods,
    .slots = fill_buffer_slots};

Result<Owned> decode_array(Thread& thread, Value self, const std::optional<std::string>& encoding,
                           const std::optional<std::string>& errors) {
    return decode_object(thread, self, encoding.value_or(default_encoding(thread)), errors.value_or("strict"));
}

constexpr MethodDef array_methods[] = {
    method<"decode(self, /, encoding=<unset>, errors=<unset>)", decode_array>("Applies a codec's decoder.")};
constinit const TypeSpec array_changes{.methods = array_methods,
                                       .slots = [](Slots& slots) { slots.str = contents_of; }};

// The slice of a memoryview that holds one item.
Result<Ref<Slice>> only_item(Thread& thread, Value view, Value key) {
    Index position = TRY(to_index(thread, key, Exc::IndexError));
    Index count = TRY(length(thread, view));
    position += position < 0 ? count : 0;
    if (position < 0 || position >= count)
        return thread.raise(Exc::IndexError, "index out of bounds");
    return make<Slice>(thread, make_int(thread, position), make_int(thread, position + 1), None);
}

}  // namespace

Type& buffer_type(Thread& thread) { return thread.type<BufferObject>(); }

Result<void> install_buffers(Thread& thread) {
    Type& array = thread.type(Kind::ByteArray);
    TRY(amend_type(thread, array, array_changes));
    array.slots.set_both(BinaryOp::Modulo, nullptr);
    // str stands for bytes from now on.
    rebase_type(thread, thread.type(Kind::Bytes), nullptr);
    return remove_names(thread, array, "__mod__ __rmod__ clear copy hex isascii maketrans removeprefix removesuffix");
}

Result<void> adapt_memory_view(Thread& thread, Type& type) {
    // Its items are strings of one item's bytes.
    struct Inherited {
        Slots slots;
    };
    static constinit const TypeSpec changes{.slots = [](Slots& slots) {
        slots.get_item = [](Thread& thread, Value self, Value key) -> Result<Owned> {
            auto get = thread.state<Inherited>().slots.get_item;
            if (!has_index(thread, key))
                return get(thread, self, key);
            return call_method(thread, TRY(get(thread, self, TRY(only_item(thread, self, key)))), "tobytes");
        };
        slots.set_item = [](Thread& thread, Value self, Value key, Value value) -> Result<void> {
            Owned place = has_index(thread, key) ? Owned{TRY(only_item(thread, self, key))} : Owned{key};
            return thread.state<Inherited>().slots.set_item(thread, self, place, value);
        };
    }};
    thread.state<Inherited>().slots = type.slots;
    TRY(amend_type(thread, type, changes));
    type.slots.iter = nullptr;
    return remove_names(thread, type, "__enter__ __exit__ __iter__ cast hex nbytes obj toreadonly");
}

}  // namespace pycore::python2
