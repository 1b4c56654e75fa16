// deque and its iterators.
#include <algorithm>

#include "../shared/ring.h"
#include "collections.h"
#include "pycore/pickled_state.h"

namespace pycore::collections {
namespace {

struct Deque : Object {
    static const TypeSpec spec;
    static constexpr Index unbounded = -1;

    void trace(Tracer& tracer) { items.trace(tracer); }
    Index length() const { return items.length(); }

    Ring items;
    Index max_length = unbounded;
    uint64_t changes = 0;  // Counts those that move items, so that a walk can tell when it is out of date.
};

enum class End : bool { Left, Right };

Raised raise_mutated(Thread& thread, Exc kind = Exc::RuntimeError) {
    return thread.raise(kind, "deque mutated during iteration");
}

// A method's `self` has been checked by the time it is called, so the hottest take it as it is.
template <End Side>
Result<void> deque_append(Thread& thread, Value self, Value item) {
    Deque& deque = self.as<Deque>();
    if (deque.max_length == 0)
        return {};
    ++deque.changes;
    Owned dropped;
    if (deque.length() == deque.max_length)
        dropped = Side == End::Right ? deque.items.pop_front(thread) : deque.items.pop_back(thread);
    return Side == End::Right ? deque.items.push_back(thread, item) : deque.items.push_front(thread, item);
}

template <End Side>
Result<Owned> deque_pop(Thread& thread, Value self) {
    Deque& deque = self.as<Deque>();
    if (deque.length() == 0)
        return thread.raise(Exc::IndexError, "pop from an empty deque");
    ++deque.changes;
    return Side == End::Right ? deque.items.pop_back(thread) : deque.items.pop_front(thread);
}

template <End Side>
Result<void> deque_extend(Thread& thread, Value self, Value iterable) {
    Owned iterator =
        TRY(get_iterator(thread, iterable == self ? Owned{TRY(List::from_iterable(thread, self))} : Owned{iterable}));
    while (Owned item = TRY(draw(thread, iterator))) {
        TRY(deque_append<Side>(thread, self, item));
        TRY(thread.poll());
    }
    return {};
}

void deque_clear(Thread&, Deque& self) {
    self.changes += self.length() > 0;
    self.items.clear();
}

Result<void> deque_init(Thread& thread, Deque& self, Value iterable, Value max_length) {
    if (!max_length.is_none() && !is_int(max_length))
        return thread.raise(Exc::TypeError, "an integer is required");
    Index limit = max_length.is_none() ? Deque::unbounded : TRY(convert<Index>(thread, max_length, {}));
    if (!max_length.is_none() && limit < 0)
        return thread.raise(Exc::ValueError, "maxlen must be non-negative");
    self.max_length = limit;
    deque_clear(thread, self);
    return iterable ? deque_extend<End::Right>(thread, self, iterable) : Result<void>{};
}

Result<Owned> deque_construct(Thread& thread, Type& type, Args args) {
    if (args.names || args.count > 2)
        return Owned{};
    Ref<Deque> deque = make_as<Deque>(thread, type);
    TRY(deque_init(thread, *deque, args.count > 0 ? args[0] : Value{}, args.count > 1 ? args[1] : None));
    return deque;
}

Owned deque_maxlen(Thread& thread, const Deque& self) {
    return self.max_length == Deque::unbounded ? Owned{None} : make_int(thread, self.max_length);
}

Result<Owned> deque_copy(Thread& thread, const Deque& self) {
    Owned type = type_of(thread, self);
    Owned copy = TRY(self.max_length == Deque::unbounded ? call(thread, type, self)
                                                         : call(thread, type, self, deque_maxlen(thread, self)));
    if (!copy.is<Deque>())
        return thread.raise(Exc::TypeError, "{}() must return a deque, not {}", TypeName{self}, TypeName{copy});
    return copy;
}

// The first position of an equal item, or -1. Raises `complaint` if a comparison changes the deque.
Result<Index> find(Thread& thread, const Deque& deque, Value item, Index start, Index stop,
                   Exc complaint = Exc::RuntimeError) {
    uint64_t changes = deque.changes;
    for (Index at = start; at < stop && at < deque.length(); ++at) {
        bool is_equal = TRY(items_equal(thread, deque.items[at], item));
        if (deque.changes != changes)
            return raise_mutated(thread, complaint);
        if (is_equal)
            return at;
    }
    return -1;
}

Result<Index> deque_count(Thread& thread, const Deque& self, Value item) {
    Index count = 0;
    for (Index at = 0; (at = TRY(find(thread, self, item, at, INT64_MAX))) >= 0; ++at)
        ++count;
    return count;
}

Result<Index> deque_index(Thread& thread, const Deque& self, Value item, SliceIndex start, SliceIndex stop) {
    Index position = TRY(find(thread, self, item, start.from_start(self.length()), stop.from_start(self.length())));
    if (position < 0)
        return thread.raise(Exc::ValueError, "{} is not in deque", Repr{item});
    return position;
}

void remove_at(Thread& thread, Deque& deque, Index position) {
    ++deque.changes;
    deque.items.remove_at(thread, position);
}

Result<void> deque_remove(Thread& thread, Deque& self, Value item) {
    Index position = TRY(find(thread, self, item, 0, INT64_MAX, Exc::IndexError));
    if (position < 0)
        return thread.raise(Exc::ValueError, "{} is not in deque", Repr{item});
    remove_at(thread, self, position);
    return {};
}

Result<void> deque_insert(Thread& thread, Deque& self, Index position, Value item) {
    if (self.length() == self.max_length)
        return thread.raise(Exc::IndexError, "deque already at its maximum size");
    ++self.changes;
    return self.items.insert(thread, std::min(SliceIndex{position}.from_start(self.length()), self.length()), item);
}

void deque_reverse(Thread&, Deque& self) {
    ++self.changes;
    for (Index left = 0, right = self.length() - 1; left < right; ++left, --right)
        std::swap<Value>(self.items[left], self.items[right]);
}

void deque_rotate(Thread&, Deque& self, Index count) {
    self.changes += self.length() > 1;
    self.items.rotate_right(count);
}

Result<Owned> deque_reduce(Thread& thread, const Deque& self) {
    Owned state = TRY(state_to_pickle(thread, self));
    Ref<Tuple> nothing = Tuple::empty(thread);
    Ref<Tuple> arguments = self.max_length == Deque::unbounded ? nothing : pack(thread, nothing, self.max_length);
    return pack(thread, type_of(thread, self), arguments, state, TRY(get_iterator(thread, self)));
}

size_t deque_sizeof(Thread&, const Deque& self) { return self.shape->instance_size + self.items.storage_size(); }

PYCORE_INLINE Result<Index> position_in(Thread& thread, const Deque& deque, Value key) {
    if (!key.is_small_int() && !has_index(thread, key))
        return thread.raise(Exc::TypeError, "sequence index must be integer, not '{}'", TypeName{key});
    Index position = key.is_small_int() ? key.as_small_int() : TRY(to_index(thread, key, Exc::IndexError));
    if (position < 0)
        position += deque.length();
    if (position < 0 || position >= deque.length())
        return thread.raise(Exc::IndexError, "deque index out of range");
    return position;
}

Result<Owned> deque_get_item(Thread& thread, Value self, Value key) {
    return self.as<Deque>().items[TRY(position_in(thread, self.as<Deque>(), key))];
}

Result<void> deque_set_item(Thread& thread, Value self, Value key, Value value) {
    Deque& deque = self.as<Deque>();
    Index position = TRY(position_in(thread, deque, key));
    if (value)
        deque.items[position] = value;
    else
        remove_at(thread, deque, position);
    return {};
}

Result<Owned> deque_concat_in_place(Thread& thread, Value self, Value other) {
    TRY(deque_extend<End::Right>(thread, self, other));
    return self;
}

Result<Owned> deque_concat(Thread& thread, Value self, Value other) {
    if (!other.is<Deque>())
        return thread.raise(Exc::TypeError, "can only concatenate deque (not \"{}\") to deque", TypeName{other});
    return deque_concat_in_place(thread, TRY(deque_copy(thread, self.as<Deque>())), other);
}

Result<Owned> deque_repeat_in_place(Thread& thread, Value self, Index count) {
    Deque& deque = self.as<Deque>();
    if (count <= 0)
        deque_clear(thread, deque);
    Index size = deque.length();
    if (size == 0 || count == 1)
        return self;
    Index total = 0;
    if (__builtin_mul_overflow(size, count, &total))
        return thread.raise(Exc::MemoryError);
    if (deque.max_length != Deque::unbounded)
        total = std::min(total, deque.max_length);
    TRY(deque.items.reserve(thread, total));
    ++deque.changes;
    // It grows leftwards, since a bounded deque keeps the end of the repetition.
    while (deque.length() < total)
        TRY(deque.items.push_front(thread, deque.items[size - 1]));
    return self;
}

Result<Owned> deque_repeat(Thread& thread, Value self, Index count) {
    return deque_repeat_in_place(thread, TRY(deque_copy(thread, self.as<Deque>())), count);
}

Result<Ref<Str>> deque_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return Str::from(thread, "[...]");
    Ref<List> items = TRY(List::from_iterable(thread, self));
    Ref<Str> name = type_of(thread, self).name;
    if (Index limit = self.as<Deque>().max_length; limit != Deque::unbounded)
        return format_str(thread, "{}({}, maxlen={})", *name, Repr{items}, limit);
    return format_str(thread, "{}({})", *name, Repr{items});
}

Result<Owned> deque_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Deque>())
        return NotImplemented;
    bool is_about_equality = op == CompareOp::Equal || op == CompareOp::NotEqual;
    if (is_about_equality && (self == other || self.as<Deque>().length() != other.as<Deque>().length()))
        return Value::boolean((self == other) == (op == CompareOp::Equal));
    Owned left_items = TRY(get_iterator(thread, self));
    Owned right_items = TRY(get_iterator(thread, other));
    for (;;) {
        Owned left = TRY(next_item(thread, left_items));
        Owned right = TRY(next_item(thread, right_items));
        if (!left || !right)
            return Value::boolean(holds(op, !left.is_empty(), !right.is_empty()));
        if (!TRY(items_equal(thread, left, right)))
            return Value::boolean(TRY(compare_truth(thread, op, left, right)));
    }
}

// Starts from the given end.
template <End Side>
struct Iterator : Object {
    static const TypeSpec spec;

    explicit Iterator(Deque& items) : deque{items}, remaining{items.length()}, changes{items.changes} {}
    void trace(Tracer& tracer) { tracer(deque); }

    static Result<Owned> over(Thread& thread, Value deque) { return make<Iterator>(thread, deque.as<Deque>()); }

    static Owned create(Thread& thread, Type&, Deque& deque, Index skipped) {
        Ref<Iterator> iterator = make<Iterator>(thread, deque);
        iterator->remaining -= std::clamp<Index>(skipped, 0, deque.length());
        return iterator;
    }

    static Result<Owned> next(Thread& thread, Value self) {
        auto& iterator = self.as<Iterator>();
        const Deque& deque = *iterator.deque;
        if (deque.changes != iterator.changes && (Side == End::Left || iterator.remaining > 0)) [[unlikely]] {
            iterator.remaining = 0;
            return raise_mutated(thread);
        }
        if (iterator.remaining == 0)
            return Owned{};
        --iterator.remaining;
        return deque.items[Side == End::Left ? deque.length() - 1 - iterator.remaining : iterator.remaining];
    }

    static Index length_hint(Thread&, const Iterator& self) { return self.remaining; }
    static Owned reduce(Thread& thread, const Iterator& self) {
        return pack(thread, thread.type<Iterator>(), pack(thread, self.deque, self.deque->length() - self.remaining));
    }

    Ref<Deque> deque;
    Index remaining;
    uint64_t changes;
};

template <End Side>
constexpr MethodDef iterator_methods[] = {
    method<"__new__(cls, deque, index=0, /)", Iterator<Side>::create>("Makes an iterator that skips some items."),
    method<"__length_hint__(self, /)", Iterator<Side>::length_hint>(length_hint_doc),
    method<"__reduce__(self, /)", Iterator<Side>::reduce>(reduce_doc),
};

template <End Side>
constinit const TypeSpec Iterator<Side>::spec{
    .name = Side == End::Left ? "_collections._deque_iterator" : "_collections._deque_reverse_iterator",
    .layout = &layout_of<Iterator<Side>>,
    .methods = iterator_methods<Side>,
    .slots = iterator_slots<Iterator<Side>::next>,
};

constexpr const char* copy_doc = "Gives a new deque with the same items and bound.";
constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Deque>>("Makes an empty deque."),
    method<"__init__(self, /, iterable=<unset>, maxlen=None)", deque_init>("Sets the bound, and replaces the items."),
    method<"__copy__(self, /)", deque_copy>(copy_doc),
    method<"__reduce__(self, /)", deque_reduce>(reduce_doc),
    method<"__reversed__(self, /)", Iterator<End::Right>::over>("Gives an iterator from right to left."),
    method<"__sizeof__(self, /)", deque_sizeof>(
        "Gives the memory in use, in bytes, not counting the items themselves."),
    method<"append(self, item, /)", deque_append<End::Right>>("Adds an item on the right."),
    method<"appendleft(self, item, /)", deque_append<End::Left>>("Adds an item on the left."),
    method<"clear(self, /)", deque_clear>("Removes every item."),
    method<"copy(self, /)", deque_copy>(copy_doc),
    method<"count(self, value, /)", deque_count>("Gives the number of items equal to the value."),
    method<"extend(self, iterable, /)", deque_extend<End::Right>>("Adds an iterable's items on the right."),
    method<"extendleft(self, iterable, /)", deque_extend<End::Left>>(
        "Adds an iterable's items on the left, one at a time."),
    method<"index(self, value, start=0, stop=sys.maxsize, /)", deque_index>(
        "Gives the first position of the value, or raises ValueError."),
    method<"insert(self, index, value, /)", deque_insert>("Adds an item before the one at the index."),
    method<"pop(self, /)", deque_pop<End::Right>>("Removes and gives the rightmost item."),
    method<"popleft(self, /)", deque_pop<End::Left>>("Removes and gives the leftmost item."),
    method<"remove(self, value, /)", deque_remove>("Removes the first item equal to the value, or raises ValueError."),
    method<"reverse(self, /)", deque_reverse>("Reverses the items in place."),
    method<"rotate(self, n=1, /)", deque_rotate>(
        "Moves n items from the right end to the left, or the other way if n is negative."),
    generic_class_getitem,
};
constexpr PropertyDef properties[] = {property<deque_maxlen>("maxlen", "The most items it keeps, or None.")};

void deque_slots(Slots& slots) {
    slots.repr = deque_repr;
    slots.hash = unhashable;
    slots.compare = deque_compare;
    slots.length = [](Thread&, Value self) -> Result<Index> { return self.as<Deque>().length(); };
    slots.get_item = deque_get_item;
    slots.set_item = deque_set_item;
    slots.contains = [](Thread& thread, Value self, Value item) -> Result<bool> {
        return TRY(find(thread, self.as<Deque>(), item, 0, INT64_MAX)) >= 0;
    };
    slots.iter = Iterator<End::Left>::over;
    slots.concat = deque_concat;
    slots.concat_in_place = deque_concat_in_place;
    slots.repeat = deque_repeat;
    slots.repeat_in_place = deque_repeat_in_place;
    slots.construct = deque_construct;
}

constinit const TypeSpec Deque::spec{
    .name = "collections.deque",
    .doc =
        "A sequence that grows and shrinks quickly at both ends. With maxlen, adding at one end drops from the other.",
    .layout = &layout_of<Deque>,
    .flags = Subclassable | WeaklyReferenceable | MatchesAsSequence,
    .methods = methods,
    .properties = properties,
    .slots = deque_slots,
};

}  // namespace

Result<void> add_deque(Thread& thread, Module& module) {
    for (const TypeSpec* spec : {&Deque::spec, &Iterator<End::Left>::spec, &Iterator<End::Right>::spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    return {};
}

}  // namespace pycore::collections
