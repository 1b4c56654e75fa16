#include <algorithm>

#include "sequences.h"

namespace pycore::builtins {
namespace {

Result<Owned> copied_items(Thread& thread, List& target, Value value, const char* complaint) {
    if (value == Value{target})
        return List::from(thread, target.values());
    Result<Owned> iterator = get_iterator(thread, value);
    if (iterator.failed())
        return thread.catch_exception(Exc::TypeError) ? thread.raise(Exc::TypeError, complaint) : Raised{};
    return List::from_iterable(thread, iterator.value());
}

// The items to assign to a slice, as an exact tuple or a list other than the target.
PYCORE_INLINE Result<Owned> replacement_items(Thread& thread, List& target, Value value, const char* complaint) {
    if ((value.is_exact<List>() && value != Value{target}) || value.is_exact<Tuple>()) [[likely]]
        return value;
    return copied_items(thread, target, value, complaint);
}

Result<void> delete_extended_slice(Thread& thread, List& list, SliceBounds bounds) {
    Index count = clip_bounds(bounds, list.size);
    if (count == 0)
        return {};
    Index step = std::abs(bounds.step);
    Index first = bounds.step > 0 ? bounds.start : bounds.start - (count - 1) * step;
    // Released on return, when the list is whole again.
    Ref<List> removed = TRY(List::with_capacity(thread, count));
    Index kept = first;
    for (Index at = first; at < list.size; ++at) {
        if (removed->size < count && at == first + removed->size * step)
            removed->append_reserved(std::move(list.storage[at]));
        else
            list.storage[kept++] = std::move(list.storage[at]);
    }
    list.size = kept;
    list.trim(thread);
    return {};
}

PYCORE_INLINE Result<void> assign_extended_slice(Thread& thread, List& list, SliceBounds bounds, Value value) {
    Owned source = TRY(replacement_items(thread, list, value, "must assign iterable to extended slice"));
    Values items = items_of(source);
    Index count = clip_bounds(bounds, list.size);
    if (std::ssize(items) != count)
        return thread.raise(Exc::ValueError, "attempt to assign sequence of size {} to extended slice of size {}",
                            items.size(), count);
    Index at = 0;
    for (; at < count && !list.storage[bounds.start + at * bounds.step].is_object(); ++at)
        new (list.storage + bounds.start + at * bounds.step) Owned{items[at]};
    // Holds what might die until the list is whole again.
    Ref<List> removed;
    for (; at < count; ++at) {
        Owned& place = list.storage[bounds.start + at * bounds.step];
        if (place.is_object() && !removed)
            removed = TRY(List::with_capacity(thread, count - at));
        if (Owned old = std::exchange(place, items[at]); old.is_object())
            removed->append_reserved(std::move(old));
    }
    return {};
}

Result<void> set_slice(Thread& thread, List& list, const Slice& slice, Value value) {
    SliceBounds bounds = TRY(bounds_of(thread, slice));
    if (bounds.step != 1)
        return value ? assign_extended_slice(thread, list, bounds, value) : delete_extended_slice(thread, list, bounds);
    clip_bounds(bounds, list.size);
    Owned source =
        value ? TRY(replacement_items(thread, list, value, "must assign iterable to extended slice")) : Owned{};
    return list.replace_range(thread, bounds.start, bounds.stop, source ? items_of(source) : Values{});
}

Result<void> list_set_item(Thread& thread, Value self, Value key, Value value) {
    List& list = self.as<List>();
    if (key.is<Slice>())
        return set_slice(thread, list, key.as<Slice>(), value);
    Index position = TRY(position_in(thread, list, key, "assignment index"));
    if (value)
        list.storage[position] = value;
    else
        list.remove_at(position);
    return {};
}

Result<Owned> list_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<List>())
        return NotImplemented;
    return compare_lists(thread, self.as<List>(), other.as<List>(), op);
}

Result<Owned> list_concat_in_place(Thread& thread, Value self, Value iterable) {
    TRY(self.as<List>().extend(thread, iterable));
    return self;
}

Result<Owned> list_repeat_in_place(Thread& thread, Value self, Index count) {
    List& list = self.as<List>();
    Index total = TRY(repeated_length(thread, list.size, count));
    if (total == 0) {
        list.clear();
        return self;
    }
    TRY(list.reserve(thread, total));
    repeat_items(list.values(), total - list.size, list.storage + list.size);
    list.size = total;
    return self;
}

Result<Owned> list_construct(Thread& thread, Type&, Args args) {
    if (args.names || args.count > 1)
        return Owned{};
    if (args.count == 0)
        return make<List>(thread);
    if (Ref<List> list = args[0].has_kind(Kind::Native) ? TRY(list_if_dict_view(thread, args[0])) : nullptr)
        return list;
    return List::from_iterable(thread, args[0]);
}

Result<void> list_init(Thread& thread, List& self, Args args) {
    if (args.names && !overrides(thread, type_of(thread, self), thread.type<List>(), thread.name<"__new__">()))
        return refuse_keywords(thread, "list", args);
    TRY(expect_positional(thread, "list", args, 0, 1));
    self.clear();
    return args.count == 0 ? Result<void>{} : self.extend(thread, args[0]);
}

Result<Owned> list_pop(Thread& thread, List& self, Index position) {
    if (self.size == 0)
        return thread.raise(Exc::IndexError, "pop from empty list");
    if (position < 0)
        position += self.size;
    if (position < 0 || position >= self.size)
        return thread.raise(Exc::IndexError, "pop index out of range");
    Owned item = position == self.size - 1 ? std::move(self.storage[--self.size]) : self.remove_at(position);
    if (self.size < self.capacity / 4) [[unlikely]]
        self.trim(thread);
    return item;
}

Result<void> list_remove(Thread& thread, List& self, Value item) {
    Index position = TRY(find_in(thread, self, item));
    if (position < 0)
        return thread.raise(Exc::ValueError, "list.remove(x): x not in list");
    if (position < self.size)
        self.remove_at(position);
    return {};
}

Result<void> list_append(Thread& thread, List& self, Value item) { return self.append(thread, item); }
Result<void> list_extend(Thread& thread, List& self, Value iterable) { return self.extend(thread, iterable); }
Result<void> list_insert(Thread& thread, List& self, Index position, Value item) {
    return self.insert(thread, position, item);
}
Result<void> list_sort(Thread& thread, List& self, Value key, bool reverse) { return self.sort(thread, key, reverse); }
Result<Ref<List>> list_copy(Thread& thread, const List& self) { return List::from(thread, self.values()); }
void list_clear(Thread&, List& self) { self.clear(); }
void list_reverse(Thread&, List& self) { std::reverse<Value*>(self.storage, self.storage + self.size); }
size_t list_sizeof(Thread&, const List& self) { return self.shape->instance_size + self.capacity * sizeof(Owned); }

constexpr MethodDef list_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<List>>("Makes an empty list."),
    method<"__init__(self, /, *args, **kwargs)", list_init>("Replaces the items with those of an iterable."),
    method<"__reversed__(self, /)", reverse_list_iterator>("Gives an iterator from the last item to the first."),
    method<"__sizeof__(self, /)", list_sizeof>(sizeof_doc),
    method<"append(self, object, /)", list_append>("Adds an item at the end."),
    method<"clear(self, /)", list_clear>("Removes every item."),
    method<"copy(self, /)", list_copy>("Gives a new list of the same items."),
    method<"extend(self, iterable, /)", list_extend>("Adds an iterable's items at the end."),
    method<"insert(self, index, object, /)", list_insert>("Adds an item before the one at the index."),
    method<"pop(self, index=-1, /)", list_pop>("Removes and gives the item at the index."),
    method<"remove(self, value, /)", list_remove>("Removes the first item equal to the value, or raises ValueError."),
    method<"reverse(self, /)", list_reverse>("Reverses the items in place."),
    method<"sort(self, /, *, key=None, reverse=False)", list_sort>(
        "Sorts in place, keeping equal items in their order."),
    index_method<List>,
    count_method<List>,
    generic_class_getitem,
};

void list_slots(Slots& slots) {
    sequence_slots<List, ListIterator>(slots);
    slots.hash = unhashable;
    slots.compare = list_compare;
    slots.set_item = list_set_item;
    slots.concat_in_place = list_concat_in_place;
    slots.repeat_in_place = list_repeat_in_place;
    slots.construct = list_construct;
}

}  // namespace

constinit const TypeSpec list_spec{
    .name = "list",
    .doc = "list(iterable=(), /)\n--\n\nA mutable sequence.",
    .flags = Subclassable | MatchesAsSequence | MatchesSelf,
    .methods = list_methods,
    .slots = list_slots,
};

}  // namespace pycore::builtins
