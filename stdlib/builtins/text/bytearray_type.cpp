#include "binary.h"
#include "pycore/pickled_state.h"
#include "pycore/slicing.h"

namespace pycore::builtins {
namespace {

Result<void> check_resizable(Thread& thread, const ByteArray& self) {
    if (self.exports > 0)
        return thread.raise(Exc::BufferError, "Existing exports of data: object cannot be re-sized");
    return {};
}

// If the length changes, `replacement` must not lie in the array.
Result<void> replace_range(Thread& thread, ByteArray& self, Index start, Index stop, std::string_view replacement) {
    auto added = static_cast<Index>(replacement.size());
    Index growth = added - (stop - start);
    Index tail = self.size - stop;
    if (growth != 0)
        TRY(check_resizable(thread, self));
    if (growth > 0) {
        TRY(self.resize(thread, self.size + growth));
        std::memmove(self.start + stop + growth, self.start + stop, tail);
    } else if (growth < 0) {
        // Dropping bytes from the front moves nothing, so that a bytearray makes a good queue.
        if (start == 0)
            self.start -= growth;
        else
            std::memmove(self.start + stop + growth, self.start + stop, tail);
        TRY(self.resize(thread, self.size + growth));
    }
    if (added > 0)
        std::memmove(self.start + start, replacement.data(), added);
    return {};
}

Result<void> append_bytes(Thread& thread, ByteArray& self, std::string_view bytes) {
    return replace_range(thread, self, self.size, self.size, bytes);
}

Result<void> delete_spaced(Thread& thread, ByteArray& self, SliceBounds bounds, Index count) {
    TRY(check_resizable(thread, self));
    if (count == 0)
        return {};
    Index step = std::abs(bounds.step);
    Index first = bounds.step > 0 ? bounds.start : bounds.start - (count - 1) * step;
    for (Index deleted = 0; deleted < count; ++deleted) {
        Index run = first + deleted * step + 1;
        std::memmove(self.start + run - deleted - 1, self.start + run,
                     deleted + 1 < count ? step - 1 : self.size - run);
    }
    return self.resize(thread, self.size - count);
}

Result<void> assign_slice(Thread& thread, ByteArray& self, const Slice& slice, Value value) {
    SliceBounds bounds = TRY(bounds_of(thread, slice));
    Owned source = value;
    if (value && (value == self || !value.is<ByteArray>())) {
        const Slots& slots = type_of(thread, value).slots;
        if (is_unicode_text(value) || value.is<Complex>() || slots.to_index || slots.to_int || slots.to_float)
            return thread.raise(Exc::TypeError,
                                "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
        source = TRY(bytes_from_items(thread, value, "cannot convert '{}' object to bytearray", "byte"));
    }
    std::string_view bytes = source ? bytes_of(source) : std::string_view{};
    Index count = bounds.clip(self.size);
    if (bounds.step == 1)
        return replace_range(thread, self, bounds.start, bounds.start + count, bytes);
    if (bytes.empty())
        return delete_spaced(thread, self, bounds, count);
    if (static_cast<Index>(bytes.size()) != count)
        return thread.raise(Exc::ValueError, "attempt to assign bytes of size {} to extended slice of size {}",
                            bytes.size(), count);
    for (Index position = 0; position < count; ++position)
        self.start[bounds.start + position * bounds.step] = bytes[position];
    return {};
}

Result<void> assign_item(Thread& thread, Value array, Value key, Value value) {
    auto& self = array.as<ByteArray>();
    if (const auto* slice = key.as_if<Slice>())
        return assign_slice(thread, self, *slice, value);
    if (!key.is_small_int() && !has_index(thread, key))
        return thread.raise(Exc::TypeError, "bytearray indices must be integers or slices, not {}", TypeName{key});
    Index position = key.is_small_int() ? key.as_small_int() : TRY(to_index(thread, key, Exc::IndexError));
    uint8_t byte = value ? TRY(to_byte(thread, value)) : 0;
    if (position < 0)
        position += self.size;
    if (position < 0 || position >= self.size)
        return thread.raise(Exc::IndexError, "bytearray index out of range");
    if (!value)
        return replace_range(thread, self, position, position + 1, {});
    self.start[position] = static_cast<char>(byte);
    return {};
}

Result<Owned> concat_in_place(Thread& thread, Value self, Value other) {
    Operand operand;
    TextView tail = TRY(read_addend(thread, operand, self, other));
    TRY(append_bytes(thread, self.as<ByteArray>(), {tail.units<char>(), static_cast<size_t>(tail.length)}));
    return self;
}

Result<Owned> repeat_in_place(Thread& thread, Value array, Index count) {
    auto& self = array.as<ByteArray>();
    Index length = self.size;
    Index total;
    if (__builtin_mul_overflow(length, std::max<Index>(count, 0), &total))
        return thread.raise(Exc::MemoryError);
    TRY(self.resize(thread, total));
    if (total > length)
        TextWriter{self.start + length, 1}.repeat({self.start, length, 1}, count - 1);
    return array;
}

Result<void> export_array(Thread&, Value array, Buffer& view, int) {
    static char nothing;
    auto& self = array.as<ByteArray>();
    ++self.exports;
    view.owner = array;
    view.data = self.start ? self.start : &nothing;
    view.size = self.size;
    view.read_only = false;
    return {};
}

Result<Ref<Str>> repr_of(Thread& thread, Value self) {
    std::string_view name = type_of(thread, self).display_name;
    return quote(thread, self, std::string{name.substr(name.rfind('.') + 1)} + "(b", ")");
}

Ref<ByteArray> create(Thread& thread, Type& type, Args) { return make_as<ByteArray>(thread, type); }

Result<Owned> construct(Thread& thread, Type&, Args args) {
    if (args.names || args.count > 1)
        return Owned{};
    if (args.count == 0)
        return make<ByteArray>(thread);
    if (args[0].has_exact_kind(Kind::Bytes) || args[0].is_exact<ByteArray>())
        return ByteArray::from(thread, bytes_of(args[0]));
    if (Ref<Bytes> packed = TRY(pack_small_ints(thread, args[0])))
        return ByteArray::from(thread, packed->view());
    if (!args[0].is_small_int() || args[0].as_small_int() <= 0)
        return Owned{};
    Ref<ByteArray> zeros = make<ByteArray>(thread);
    TRY(zeros->resize(thread, args[0].as_small_int()));
    std::memset(zeros->data(), 0, zeros->size);
    return zeros;
}

Result<void> append(Thread& thread, ByteArray& self, Value item) {
    uint8_t byte = TRY(to_byte(thread, item));
    TRY(self.resize(thread, self.size + 1));
    self.start[self.size - 1] = static_cast<char>(byte);
    return {};
}

Result<void> initialize(Thread& thread, ByteArray& self, Value source, const Argument& encoding,
                        const Argument& errors) {
    TRY(self.resize(thread, 0));
    bool is_iterated = source && !encoding.value && !errors.value && !source.is<Str>() && !has_index(thread, source) &&
                       !has_buffer(thread, source) && is_iterable(thread, source);
    if (!is_iterated)
        return append_bytes(thread, self,
                            TRY(bytes_from_arguments(thread, Kind::ByteArray, source, encoding, errors))->view());
    if (Ref<Bytes> packed = TRY(pack_small_ints(thread, source)))
        return append_bytes(thread, self, packed->view());
    Owned iterator = TRY(get_iterator(thread, source));
    while (Owned item = TRY(next_item(thread, iterator))) {
        TRY(append(thread, self, item));
        TRY(thread.poll());
    }
    return {};
}

Result<void> extend(Thread& thread, ByteArray& self, Value items) {
    if (items != self && has_buffer(thread, items)) {
        Result<Buffer> buffer = Buffer::of(thread, items);
        if (buffer.ok())
            return append_bytes(thread, self, buffer.value().view());
        thread.take_exception();
        return thread.raise(Exc::TypeError, "can't set bytearray slice from {}", TypeName{items});
    }
    if (const auto* text = items.as_if<Str>()) {
        if (text->length() == 0)
            return {};
        return thread.raise(Exc::TypeError, "expected iterable of integers; got: 'str'");
    }
    TRY(length_hint(thread, items, 0));  // For the errors that it raises.
    return append_bytes(thread, self,
                        TRY(bytes_from_items(thread, items, "can't extend bytearray with {}", "byte"))->view());
}

Result<void> insert(Thread& thread, ByteArray& self, Index position, Value item) {
    auto byte = static_cast<char>(TRY(to_byte(thread, item)));
    position = std::clamp<Index>(position < 0 ? position + self.size : position, 0, self.size);
    return replace_range(thread, self, position, position, {&byte, 1});
}

Result<int> pop(Thread& thread, ByteArray& self, Index position) {
    if (self.size == 0)
        return thread.raise(Exc::IndexError, "pop from empty bytearray");
    if (position < 0)
        position += self.size;
    if (position < 0 || position >= self.size)
        return thread.raise(Exc::IndexError, "pop index out of range");
    auto byte = static_cast<uint8_t>(self.start[position]);
    TRY(replace_range(thread, self, position, position + 1, {}));
    return byte;
}

Result<void> remove(Thread& thread, ByteArray& self, Value item) {
    auto byte = static_cast<char>(TRY(to_byte(thread, item)));
    auto position = static_cast<Index>(self.view().find(byte));
    if (position < 0)
        return thread.raise(Exc::ValueError, "value not found in bytearray");
    return replace_range(thread, self, position, position + 1, {});
}

Result<void> clear(Thread& thread, ByteArray& self) { return self.resize(thread, 0); }
void reverse(Thread&, ByteArray& self) { std::reverse(self.start, self.start + self.size); }
Index capacity_of(Thread&, ByteArray& self) { return self.capacity; }
Index size_in_memory(Thread&, ByteArray& self) { return self.shape->instance_size + self.capacity; }

Result<Ref<Tuple>> reduce_for(Thread& thread, ByteArray& self, int protocol) {
    Owned state = TRY(state_to_pickle(thread, self));
    // Before protocol 3, pickles must load in Python 2, whose bytes are not these.
    Ref<Tuple> arguments = self.size == 0 ? Tuple::empty(thread)
                           : protocol < 3 ? pack(thread, TRY(Str::from_latin1(thread, self.view())), "latin-1")
                                          : pack(thread, TRY(Bytes::from(thread, self.view())));
    return pack(thread, type_of(thread, self), arguments, state);
}

Result<Ref<Tuple>> reduce(Thread& thread, ByteArray& self) { return reduce_for(thread, self, 2); }

constexpr auto methods =
    binary_methods +
    std::array{
        method<"__new__(cls, /, *args, **kwargs)", create>("Makes an empty bytearray."),
        method<"__init__(self, /, source=<unset>, encoding=<unset>, errors=<unset>)", initialize>(
            "Replaces the contents."),
        method<"__alloc__(self, /)", capacity_of>("Gives the number of bytes allocated."),
        method<"__sizeof__(self, /)", size_in_memory>("Gives the size in memory, in bytes."),
        method<"__reduce__(self, /)", reduce>("Says how to pickle the bytearray."),
        method<"__reduce_ex__(self, proto=0, /)", reduce_for>("Says how to pickle the bytearray under a protocol."),
        method<"append(self, item, /)", append>("Adds one byte at the end."),
        method<"extend(self, iterable_of_ints, /)", extend>("Adds bytes at the end."),
        method<"insert(self, index, item, /)", insert>("Adds one byte before the index."),
        method<"pop(self, index=-1, /)", pop>("Removes the byte at the index, and gives it."),
        method<"remove(self, value, /)", remove>("Removes the first byte that has this value."),
        method<"clear(self, /)", clear>("Removes every byte."),
        method<"copy(self, /)", copy_of>("Gives a copy."),
        method<"reverse(self, /)", reverse>("Reverses the bytes in place."),
    };

void fill_slots(Slots& slots) {
    fill_binary_slots(slots);
    slots.repr = repr_of;
    slots.set_item = assign_item;
    slots.construct = construct;
    slots.concat_in_place = concat_in_place;
    slots.repeat_in_place = repeat_in_place;
    slots.get_buffer = export_array;
    slots.release_buffer = [](Value self, Buffer&) { --self.as<ByteArray>().exports; };
}

constinit const TypeSpec spec{
    .name = "bytearray",
    .doc = "bytearray([source[, encoding[, errors]]])\n\n"
           "A mutable sequence of bytes, made from ints, a buffer, a string and its encoding, or a count of zeros.",
    .flags = Subclassable | MatchesSelf,
    .methods = methods,
    .slots = fill_slots,
};

}  // namespace

Result<void> install_bytearray(Thread& thread) { return install_type(thread, Kind::ByteArray, spec); }

}  // namespace pycore::builtins
