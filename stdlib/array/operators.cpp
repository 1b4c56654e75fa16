// An array's slots, and its iterator.
#include <algorithm>
#include <cstring>

#include "array.h"

namespace pycore::arrays {
namespace {

// Its items are not yet set.
Result<Ref<Array>> array_like(Thread& thread, const Array& model, Index length) {
    Ref<Array> result = make<Array>(thread, *model.type);
    TRY(result->resize(thread, length));
    return result;
}

PYCORE_INLINE Result<Index> read_index(Thread& thread, const Array& array, Value key) {
    if (!key.is_small_int() && !has_index(thread, key))
        return thread.raise(Exc::TypeError, "array indices must be integers");
    Index position = key.is_small_int() ? key.as_small_int() : TRY(to_index(thread, key, Exc::IndexError));
    return position < 0 ? position + array.size : position;
}

void copy_item(const Array& to, Index to_position, const Array& from, Index from_position) {
    std::memmove(to.at(to_position), from.at(from_position), to.type->size);
}

Result<Owned> get_slice(Thread& thread, const Array& array, SliceBounds bounds) {
    Ref<Array> result = TRY(array_like(thread, array, bounds.clip(array.size)));
    if (bounds.step == 1) {
        TRY(result->splice(thread, 0, result->size, array.at(bounds.start), result->size));
        return result;
    }
    for (Index at = 0; at < result->size; ++at)
        copy_item(*result, at, array, bounds.start + at * bounds.step);
    return result;
}

Result<Owned> array_get_item(Thread& thread, Value self, Value key) {
    const Array& array = self.as<Array>();
    if (key.is<Slice>())
        return get_slice(thread, array, TRY(key.as<Slice>().bounds(thread)));
    Index position = TRY(read_index(thread, array, key));
    if (position < 0 || position >= array.size)
        return thread.raise(Exc::IndexError, "array index out of range");
    return array.load(thread, position);
}

Result<void> delete_every(Thread& thread, Array& array, Index first, Index step, Index count) {
    // Fails on an exported array before any item has moved.
    if (array.exports > 0)
        return array.resize(thread, array.size - count);
    Index kept = first;
    for (Index at = first; at < array.size; ++at) {
        if ((at - first) % step != 0 || (at - first) / step >= count)
            copy_item(array, kept++, array, at);
    }
    return array.resize(thread, kept);
}

Result<void> set_slice(Thread& thread, Array& array, SliceBounds bounds, Value value) {
    if (value && !value.is<Array>())
        return thread.raise(Exc::TypeError, "can only assign array (not \"{}\") to array slice", TypeName{value});
    if (value && value.as<Array>().type != array.type)
        return thread.raise(Exc::TypeError, "bad argument type for built-in operation");
    Ref<Array> source = !value                  ? TRY(array_like(thread, array, 0))
                        : value == Value{array} ? TRY(array_copy(thread, array))
                                                : Ref<Array>{value.as<Array>()};
    Index count = bounds.clip(array.size);
    if (bounds.step == 1)
        return array.splice(thread, bounds.start, bounds.start + count, source->data, source->size);
    if (source->size == 0 && count > 0)
        return delete_every(thread, array, bounds.start + (bounds.step < 0 ? (count - 1) * bounds.step : 0),
                            std::abs(bounds.step), count);
    if (source->size != count)
        return thread.raise(Exc::ValueError, "attempt to assign array of size {} to extended slice of size {}",
                            source->size, count);
    for (Index at = 0; at < count; ++at)
        copy_item(array, bounds.start + at * bounds.step, *source, at);
    return {};
}

Result<void> array_set_item(Thread& thread, Value self, Value key, Value value) {
    Array& array = self.as<Array>();
    if (key.is<Slice>())
        return set_slice(thread, array, TRY(key.as<Slice>().bounds(thread)), value);
    Index position = TRY(read_index(thread, array, key));
    auto is_in_range = [&] { return position >= 0 && position < array.size; };
    PackedItem item = value && is_in_range() ? TRY(array.pack_item(thread, value)) : PackedItem{};
    if (!is_in_range())
        return thread.raise(Exc::IndexError, "array assignment index out of range");
    if (!value)
        return array.splice(thread, position, position + 1, nullptr, 0);
    array.put(position, item);
    return {};
}

Result<Owned> array_concat(Thread& thread, Value self, Value other) {
    if (!other.is<Array>())
        return thread.raise(Exc::TypeError, "can only append array (not \"{}\") to array", TypeName{other});
    if (self.as<Array>().type != other.as<Array>().type)
        return thread.raise(Exc::TypeError, "bad argument type for built-in operation");
    Ref<Array> result = TRY(array_copy(thread, self.as<Array>()));
    TRY(extend_with_array(thread, *result, other.as<Array>()));
    return result;
}

Result<Owned> array_concat_in_place(Thread& thread, Value self, Value other) {
    if (!other.is<Array>())
        return thread.raise(Exc::TypeError, "can only extend array with array (not \"{}\")", TypeName{other});
    TRY(extend_with_array(thread, self.as<Array>(), other.as<Array>()));
    return self;
}

Result<Owned> array_repeat_in_place(Thread& thread, Value self, Index count) {
    Array& array = self.as<Array>();
    Index filled = array.size;
    Index total = 0;
    if (count > 0 && __builtin_mul_overflow(filled, count, &total))
        return thread.raise(Exc::MemoryError);
    TRY(array.resize(thread, total));
    for (; filled < total; filled *= 2)
        std::memcpy(array.at(filled), array.data, std::min(filled, total - filled) * array.type->size);
    return self;
}

Result<Owned> array_repeat(Thread& thread, Value self, Index count) {
    return array_repeat_in_place(thread, TRY(array_copy(thread, self.as<Array>())), count);
}

Result<Owned> array_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Array>())
        return NotImplemented;
    const Array& left = self.as<Array>();
    const Array& right = other.as<Array>();
    bool is_about_equality = op == CompareOp::Equal || op == CompareOp::NotEqual;
    if (is_about_equality && left.size != right.size)
        return Value::boolean(op == CompareOp::NotEqual);
    if (is_about_equality && left.type == right.type && left.type->item_class != ItemType::Class::Real)
        return Value::boolean((left.bytes() == right.bytes()) == (op == CompareOp::Equal));
    for (Index at = 0; at < left.size && at < right.size; ++at) {
        Owned first = TRY(left.load(thread, at));
        Owned second = TRY(right.load(thread, at));
        if (!TRY(items_equal(thread, first, second)))
            return compare(thread, op, first, second);
    }
    return Value::boolean(holds(op, left.size, right.size));
}

Result<Ref<Str>> array_repr(Thread& thread, Value self) {
    const Array& array = self.as<Array>();
    const Str& name = *type_of(thread, self).name;
    if (array.size == 0)
        return format_str(thread, "{}('{}')", name, array.type->name());
    bool is_text = array.type->item_class == ItemType::Class::Character;
    Owned items = is_text ? Owned{TRY(array_tounicode(thread, array))} : Owned{TRY(array_tolist(thread, array))};
    if (array.type->code == 'c')
        items = TRY(Bytes::from(thread, array.bytes()));
    return format_str(thread, "{}('{}', {})", name, array.type->name(), Repr{items});
}

Result<void> array_get_buffer(Thread&, Value self, Buffer& view, int) {
    Array& array = self.as<Array>();
    ++array.exports;
    view.owner = self;
    view.data = array.data ? array.data : const_cast<char*>("");
    view.size = array.size * array.type->size;
    view.read_only = false;
    view.item_size = array.type->size;
    view.format = array.type->buffer_format;
    return {};
}

struct Iterator : Object {
    static const TypeSpec spec;

    explicit Iterator(Array& items) : array{items} {}
    void trace(Tracer& tracer) { tracer(array); }

    Ref<Array> array;  // Null once exhausted.
    Index position = 0;
};

Result<Owned> iterator_next(Thread& thread, Value self) {
    auto& iterator = self.as<Iterator>();
    if (iterator.array && iterator.position < iterator.array->size)
        return iterator.array->load(thread, iterator.position++);
    iterator.array = nullptr;
    return Owned{};
}

Result<Owned> iterator_reduce(Thread& thread, const Iterator& self) {
    Owned maker = TRY(find_builtin(thread, thread.name<"iter">()));
    if (!self.array)
        return reduce_to_call(thread, maker, Tuple::empty(thread));
    return reduce_to_call(thread, maker, self.array, make_int(thread, self.position));
}

void iterator_setstate(Thread&, Iterator& self, Index position) {
    if (self.array)
        self.position = std::clamp<Index>(position, 0, self.array->size);
}

constexpr MethodDef iterator_methods[] = {
    method<"__reduce__(self, /)", iterator_reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", iterator_setstate>(setstate_doc),
};

constinit const TypeSpec Iterator::spec{.name = "array.arrayiterator",
                                        .layout = &layout_of<Iterator>,
                                        .methods = iterator_methods,
                                        .slots = iterator_slots<iterator_next>};

}  // namespace

Result<Ref<Array>> array_copy(Thread& thread, const Array& self) {
    Ref<Array> copy = make<Array>(thread, *self.type);
    TRY(copy->splice(thread, 0, 0, self.data, self.size));
    return copy;
}

Result<void> extend_with_array(Thread& thread, Array& self, const Array& other) {
    if (self.type != other.type)
        return thread.raise(Exc::TypeError, "can only extend with array of same kind");
    Ref<Array> source = &self == &other ? TRY(array_copy(thread, other)) : Ref<Array>{other};
    return self.splice(thread, self.size, self.size, source->data, source->size);
}

Result<Index> find_in(Thread& thread, const Array& array, Value item, Index start, Index stop) {
    for (Index at = start; at < stop && at < array.size; ++at) {
        if (TRY(items_equal(thread, TRY(array.load(thread, at)), item)))
            return at;
    }
    return -1;
}

void array_slots(Slots& slots) {
    slots.repr = array_repr;
    slots.compare = array_compare;
    slots.length = [](Thread&, Value self) -> Result<Index> { return self.as<Array>().size; };
    slots.get_item = array_get_item;
    slots.set_item = array_set_item;
    slots.contains = [](Thread& thread, Value self, Value item) -> Result<bool> {
        return TRY(find_in(thread, self.as<Array>(), item)) >= 0;
    };
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> { return make<Iterator>(thread, self.as<Array>()); };
    slots.concat = array_concat;
    slots.concat_in_place = array_concat_in_place;
    slots.repeat = array_repeat;
    slots.repeat_in_place = array_repeat_in_place;
    slots.get_buffer = array_get_buffer;
    slots.release_buffer = [](Value self, Buffer&) { --self.as<Array>().exports; };
}

}  // namespace pycore::arrays
