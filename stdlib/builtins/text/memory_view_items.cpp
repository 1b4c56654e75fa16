// Reading, writing and comparing the items of a memoryview.
#include <algorithm>
#include <cstring>

#include "memory_view.h"
#include "pycore/slicing.h"

namespace pycore::builtins {
namespace {

// The offset of the one item that these indices name.
Result<Index> locate(Thread& thread, const MemoryView& self, Values indices) {
    TRY(self.check_format(thread));
    const Buffer& view = self.view;
    if (indices.size() < static_cast<size_t>(view.dimensions))
        return thread.raise(Exc::NotImplementedError, "sub-views are not implemented");
    if (indices.size() > static_cast<size_t>(view.dimensions))
        return thread.raise(Exc::TypeError, "cannot index {}-dimension view with {}-element tuple", view.dimensions,
                            indices.size());
    Index offset = 0;
    for (int dimension = 0; dimension < view.dimensions; ++dimension) {
        Index position = TRY(to_index(thread, indices[dimension], Exc::IndexError));
        if (position < 0)
            position += view.shape[dimension];
        if (position < 0 || position >= view.shape[dimension])
            return thread.raise(Exc::IndexError, "index out of bounds on dimension {}", dimension + 1);
        offset += position * view.strides[dimension];
    }
    return offset;
}

// The indices in a key that names one item. There are none if it is some other kind of key.
Result<std::optional<Values>> indices_in(Thread& thread, const MemoryView& self, const Value& key) {
    const auto* tuple = key.as_if<Tuple>();
    if (self.view.dimensions == 0) {
        if (key != Value::ellipsis() && !(tuple && tuple->length() == 0))
            return thread.raise(Exc::TypeError, "invalid indexing of 0-dim memory");
        return Values{};
    }
    Values indices = tuple ? tuple->values() : Values{&key, 1};
    if (std::all_of(indices.begin(), indices.end(), [&](Value index) { return has_index(thread, index); }))
        return indices;
    if (!std::all_of(indices.begin(), indices.end(), [](Value index) { return index.is<Slice>(); }))
        return thread.raise(Exc::TypeError, "memoryview: invalid slice key");
    return std::nullopt;
}

Result<Ref<MemoryView>> slice_of(Thread& thread, const MemoryView& self, const Slice& slice) {
    Ref<MemoryView> part = self.copy(thread);
    SliceBounds bounds = TRY(bounds_of(thread, slice));
    Index& length = part->lengths()[0];
    Index& stride = part->strides()[0];
    Index count = clip_bounds(bounds, length);
    part->view.size =
        count == 0 ? 0 : (part->view.dimensions == 1 ? part->view.item_size : part->view.size / length) * count;
    if (count > 0)
        part->view.data += bounds.start * stride;
    length = count;
    // A step can be so large that this wraps, but then there is no second item.
    stride = static_cast<Index>(static_cast<uint64_t>(stride) * bounds.step);
    return part;
}

bool have_same_shape(const Buffer& left, const Buffer& right) {
    return std::equal(left.shape, left.shape + left.dimensions, right.shape, right.shape + right.dimensions);
}

std::string_view bare_format(const Buffer& buffer) { return buffer.format + (*buffer.format == '@'); }

bool is_run_of_bytes(const MemoryView& view) {
    return view.source && view.view.dimensions == 1 && view.item.letter == 'B' && view.view.strides[0] == 1;
}

// Assigns a run of bytes to one of the same length, with no views in between. Gives false for anything else.
bool copy_plainly(const MemoryView& self, const Slice& slice, Value value) {
    const auto* other = value.as_if<MemoryView>();
    auto is_plain = [](Value bound) { return bound.is_none() || bound.is_small_int(); };
    if (!is_run_of_bytes(self) || !(other ? is_run_of_bytes(*other) : value.is_exact<Bytes>()) ||
        !slice.step.is_none() || !is_plain(slice.start) || !is_plain(slice.stop))
        return false;
    std::string_view bytes = other ? other->view.view() : value.as<Bytes>().view();
    SliceBounds bounds{slice.start.is_none() ? 0 : slice.start.as_small_int(),
                       slice.stop.is_none() ? INT64_MAX : slice.stop.as_small_int()};
    if (clip_bounds(bounds, self.view.size) != std::ssize(bytes))
        return false;
    std::memmove(self.view.data + bounds.start, bytes.data(), bytes.size());
    return true;
}

Result<void> assign_slice(Thread& thread, const MemoryView& self, const Slice& slice, Value value) {
    TRY(self.check_format(thread));
    if (copy_plainly(self, slice, value))
        return {};
    if (!has_buffer(thread, value))
        return thread.raise(Exc::TypeError, "a bytes-like object is required, not '{}'", TypeName{value});
    Ref<MemoryView> source = TRY(MemoryView::of(thread, value));
    TRY(self.check_unreleased(thread));
    Ref<MemoryView> target = TRY(slice_of(thread, self, slice));
    TRY(self.check_unreleased(thread));
    const Buffer& from = source->view;
    const Buffer& to = target->view;
    if (bare_format(from) != bare_format(to) || from.item_size != to.item_size || !have_same_shape(from, to))
        return thread.raise(Exc::ValueError, "memoryview assignment: lvalue and rvalue have different structures");
    if (is_contiguous(from, Order::C) && is_contiguous(to, Order::C)) {
        std::memmove(to.data, from.data, to.size);
        return {};
    }
    Ref<Bytes> copy = TRY(gather(thread, from));  // The two may overlap.
    const char* in = copy->data();
    for (ItemCursor cursor{to}; char* item = cursor.next(); in += to.item_size)
        std::memcpy(item, in, to.item_size);
    return {};
}

Result<Owned> list_from(Thread& thread, const MemoryView& self, const char* start, int dimension) {
    if (dimension == self.view.dimensions)
        return self.item.unpack(thread, start);
    Index length = self.view.shape[dimension];
    Ref<List> list = TRY(List::with_capacity(thread, length));
    bool is_last = dimension + 1 == self.view.dimensions;
    bool holds_bytes = is_last && self.item.letter == 'B';
    for (Index position = 0, stride = self.view.strides[dimension]; position < length; ++position) {
        const char* item = start + position * stride;
        list->append_reserved(
            holds_bytes ? Owned{Value::small_int(static_cast<uint8_t>(*item))}
                        : TRY(is_last ? self.item.unpack(thread, item) : list_from(thread, self, item, dimension + 1)));
    }
    return list;
}

// Reads an item of any format. Gives empty if not even the struct module knows the format.
Result<Owned> unpack_any(Thread& thread, const MemoryView& view, const char* item) {
    if (view.item.is_known())
        return view.item.unpack(thread, item);
    Owned unpack = TRY(import_attr(thread, "_struct", "unpack"));
    Ref<Bytes> bytes = TRY(Bytes::from(thread, {item, static_cast<size_t>(view.view.item_size)}));
    Result<Owned> fields = call(thread, unpack, Str::from(thread, view.view.format), bytes);
    if (fields.failed() && !thread.exception_is(Exc::MemoryError) && thread.catch_exception(Exc::Exception))
        return Owned{};
    Owned tuple = TRY(std::move(fields));
    return tuple.is<Tuple>() && tuple.as<Tuple>().length() == 1 ? Owned{tuple.as<Tuple>()[0]} : tuple;
}

Result<bool> have_equal_items(Thread& thread, const MemoryView& left, const MemoryView& right) {
    if (!have_same_shape(left.view, right.view))
        return false;
    bool compares_as_bytes = left.item.letter == right.item.letter && left.item.is_known() &&
                             left.item.kind != ItemFormat::Class::Float && left.item.kind != ItemFormat::Class::Bool;
    if (compares_as_bytes && is_contiguous(left.view, Order::C) && is_contiguous(right.view, Order::C))
        return left.view.view() == right.view.view();
    for (ItemCursor ours{left.view}, theirs{right.view}; const char *item = ours.next();) {
        Owned first = TRY(unpack_any(thread, left, item));
        Owned second = TRY(unpack_any(thread, right, theirs.next()));
        if (!first || !second || !TRY(compare_truth(thread, CompareOp::Equal, first, second)))
            return false;
    }
    return true;
}

struct ViewIterator : Object {
    static const TypeSpec spec;

    explicit ViewIterator(MemoryView& iterated) : view{iterated} {}
    void trace(Tracer& tracer) { tracer(view); }

    Ref<MemoryView> view;  // Null once exhausted.
    Index position = 0;
};

Result<Owned> next_in_view(Thread& thread, Value value) {
    auto& self = value.as<ViewIterator>();
    if (!self.view || self.position >= self.view->view.shape[0]) {
        self.view = nullptr;
        return Owned{};
    }
    TRY(self.view->check_unreleased(thread));
    const Buffer& view = self.view->view;
    return self.view->item.unpack(thread, view.data + self.position++ * view.strides[0]);
}

constinit const TypeSpec ViewIterator::spec{
    .name = "memory_iterator", .layout = &layout_of<ViewIterator>, .slots = [](Slots& slots) {
        slots.iter = iterate_self;
        slots.next = next_in_view;
    }};

}  // namespace

Result<Owned> get_view_item(Thread& thread, Value value, Value key) {
    auto& self = value.as<MemoryView>();
    TRY(self.check_unreleased(thread));
    if (self.view.dimensions > 0 && key.is<Slice>())
        return slice_of(thread, self, key.as<Slice>());
    if (self.view.dimensions == 0 && key == Value::ellipsis())
        return value;
    std::optional<Values> indices = TRY(indices_in(thread, self, key));
    if (!indices)
        return thread.raise(Exc::NotImplementedError, "multi-dimensional slicing is not implemented");
    if (self.view.dimensions > 1 && !key.is<Tuple>())
        return thread.raise(Exc::NotImplementedError, "multi-dimensional sub-views are not implemented");
    Index offset = TRY(locate(thread, self, *indices));
    TRY(self.check_unreleased(thread));
    return self.item.unpack(thread, self.view.data + offset);
}

Result<void> set_view_item(Thread& thread, Value view, Value key, Value value) {
    auto& self = view.as<MemoryView>();
    TRY(self.check_unreleased(thread));
    if (self.view.read_only)
        return thread.raise(Exc::TypeError, "cannot modify read-only memory");
    if (!value)
        return thread.raise(Exc::TypeError, "cannot delete memory");
    auto is_below = [](Value number, uint64_t limit) {
        return number.is_small_int() && static_cast<uint64_t>(number.as_small_int()) < limit;
    };
    if (self.view.dimensions == 1 && self.item.letter == 'B' && is_below(key, self.view.shape[0]) &&
        is_below(value, 256)) {
        self.view.data[key.as_small_int() * self.view.strides[0]] = static_cast<char>(value.as_small_int());
        return {};
    }
    std::optional<Values> indices = TRY(indices_in(thread, self, key));
    if (key.is<Slice>() && self.view.dimensions == 1)
        return assign_slice(thread, self, key.as<Slice>(), value);
    if (!indices)
        return thread.raise(Exc::NotImplementedError,
                            "memoryview slice assignments are currently restricted to ndim = 1");
    Index offset = TRY(locate(thread, self, *indices));
    ItemFormat::Packed packed = TRY(self.item.pack(thread, value));
    TRY(self.check_unreleased(thread));
    std::memcpy(self.view.data + offset, &packed, self.item.size);
    return {};
}

Result<Owned> compare_views(Thread& thread, Value value, Value other, CompareOp op) {
    if (op != CompareOp::Equal && op != CompareOp::NotEqual)
        return NotImplemented;
    auto answer = [&](bool are_equal) { return Value::boolean(are_equal == (op == CompareOp::Equal)); };
    auto& self = value.as<MemoryView>();
    if (!self.source || (other.is<MemoryView>() && !other.as<MemoryView>().source))
        return answer(value == other);
    // These views are private, so no Python code can release them.
    Ref<MemoryView> ours = self.copy(thread);
    Result<Ref<MemoryView>> theirs = MemoryView::of(thread, other);
    if (theirs.failed()) {
        thread.take_exception();
        return NotImplemented;
    }
    return answer(TRY(have_equal_items(thread, *ours, *theirs.value())));
}

Result<Owned> iterate_view(Thread& thread, Value value) {
    auto& self = value.as<MemoryView>();
    TRY(self.check_unreleased(thread));
    if (self.view.dimensions == 0)
        return thread.raise(Exc::TypeError, "invalid indexing of 0-dim memory");
    if (self.view.dimensions > 1)
        return thread.raise(Exc::NotImplementedError, "multi-dimensional sub-views are not implemented");
    TRY(self.check_format(thread));
    return make<ViewIterator>(thread, self);
}

Result<Owned> view_to_list(Thread& thread, MemoryView& self) {
    TRY(self.check_unreleased(thread));
    TRY(self.check_format(thread));
    return list_from(thread, self, self.view.data, 0);
}

}  // namespace pycore::builtins
