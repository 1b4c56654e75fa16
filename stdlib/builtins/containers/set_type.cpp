// set, frozenset and their iterator.
#include "containers.h"
#include "pycore/pickled_state.h"
#include "pycore/set_walking.h"
#include "set_algebra.h"

namespace pycore::builtins {
namespace {

struct SetCursor {
    Ref<Set> set;  // Null once exhausted.
    size_t position;
    Index expected_size;  // -1 once a change of size has been reported, so that it is reported every time.
    Index remaining;
};

struct SetIterator : Object {
    static const TypeSpec spec;

    explicit SetIterator(SetCursor start) : cursor{std::move(start)} {}
    void trace(Tracer& tracer) { tracer(cursor.set); }

    SetCursor cursor;
};

Result<Owned> iterator_next(Thread& thread, Value self) {
    SetCursor& cursor = self.as<SetIterator>().cursor;
    if (!cursor.set)
        return Owned{};
    if (cursor.set->size != cursor.expected_size) [[unlikely]] {
        cursor.expected_size = -1;
        return thread.raise(Exc::RuntimeError, "Set changed size during iteration");
    }
    if (const SetEntry* entry = next_entry(*cursor.set, cursor.position)) {
        cursor.remaining -= cursor.remaining > 0;
        return entry->key;
    }
    cursor.set = nullptr;
    return Owned{};
}

Index iterator_length_hint(Thread&, const SetIterator& self) {
    return self.cursor.set && self.cursor.set->size == self.cursor.expected_size ? self.cursor.remaining : 0;
}

Result<Owned> iterator_reduce(Thread& thread, const SetIterator& self) {
    return reduce_to_remaining(thread, make<SetIterator>(thread, self.cursor));
}

constexpr MethodDef iterator_methods[] = {
    method<"__length_hint__(self, /)", iterator_length_hint>(length_hint_doc),
    method<"__reduce__(self, /)", iterator_reduce>(reduce_doc),
};

constinit const TypeSpec SetIterator::spec{
    .name = "set_iterator",
    .layout = &layout_of<SetIterator>,
    .methods = iterator_methods,
    .slots = iterator_slots<iterator_next>,
};

Result<Owned> set_iter(Thread& thread, Value self) {
    Set& set = self.as<Set>();
    return make<SetIterator>(thread, SetCursor{set, 0, set.size, set.size});
}

Result<Ref<Str>> set_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested() || self.as<Set>().size == 0)
        return format_str(thread, guard.is_nested() ? "{}(...)" : "{}()", TypeName{self});
    Ref<Str> listed = TRY(repr(thread, TRY(List::from_iterable(thread, self))));
    Ref<Str> keys = TRY(listed->substring(thread, 1, listed->size - 1));
    StrBuilder text{thread};
    bool is_plain = self.is_exact<Set>();
    TRY(text.append(is_plain ? "{" : type_of(thread, self).display_name + "({"));
    TRY(text.append(*keys));
    TRY(text.append(is_plain ? "}" : "})"));
    return text.finish();
}

// A set can be looked up as the frozenset of the same keys.
PYCORE_INLINE Result<Hash> hash_for_lookup(Thread& thread, Value key) {
    Result<Hash> hash = hash_key(thread, key);
    if (hash.ok() || !key.has_kind(Kind::Set) || !thread.catch_exception(Exc::TypeError)) [[likely]]
        return hash;
    return hash_frozenset(*TRY(Set::from_iterable(thread, Kind::FrozenSet, key)));
}

Result<bool> set_contains(Thread& thread, Value self, Value key) {
    return self.as<Set>().contains(thread, key, TRY(hash_for_lookup(thread, key)));
}

Result<Owned> set_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Set>())
        return NotImplemented;
    const Set& left = self.as<Set>();
    const Set& right = other.as<Set>();
    bool is_negated = op == CompareOp::NotEqual;
    if (!holds(is_negated ? CompareOp::Equal : op, left.size, right.size))
        return Value::boolean(is_negated);
    bool is_reversed = op == CompareOp::Greater || op == CompareOp::GreaterEqual;
    return Value::boolean(TRY(is_reversed ? is_subset(thread, right, self) : is_subset(thread, left, other)) !=
                          is_negated);
}

using Combine = Result<Ref<Set>> (*)(Thread&, const Set&, Value);
using Update = Result<void> (*)(Thread&, Set&, Value);

template <Combine Operation>
Result<Owned> set_operator(Thread& thread, Value left, Value right) {
    if (!left.is<Set>() || !right.is<Set>())
        return NotImplemented;
    return Operation(thread, left.as<Set>(), right);
}

template <Update Operation>
Result<Owned> set_operator_in_place(Thread& thread, Value self, Value other) {
    if (!other.is<Set>())
        return NotImplemented;
    TRY(Operation(thread, self.as<Set>(), other));
    return self;
}

template <Update Operation>
Result<void> update_with_each(Thread& thread, Set& self, Args others) {
    for (Value other : others)
        TRY(Operation(thread, self, other));
    return {};
}

template <Combine First, Update Rest>
Result<Ref<Set>> combine_with_each(Thread& thread, const Set& self, Args others) {
    if (others.count == 0)
        return copy_of(thread, self);
    Ref<Set> result = TRY(First(thread, self, others[0]));
    TRY(update_with_each<Rest>(thread, *result, others.without_first()));
    return result;
}

Result<void> set_intersection_update(Thread& thread, Set& self, Args others) {
    self.swap_contents(*TRY(combine_with_each<intersection, intersection_update>(thread, self, others)));
    return {};
}

Result<Ref<Set>> set_copy(Thread& thread, const Set& self) {
    return self.exact_kind == Kind::FrozenSet ? Ref<Set>{self} : copy_of(thread, self);
}

Result<Owned> set_reduce(Thread& thread, const Set& self) {
    Ref<List> keys = TRY(List::from_iterable(thread, self));
    Owned state = TRY(state_to_pickle(thread, self));
    return pack(thread, type_of(thread, self), pack(thread, keys), state);
}

size_t set_sizeof(Thread&, const Set& self) {
    return self.shape->instance_size + (self.table ? self.mask + 1 : 0) * sizeof(SetEntry);
}

Result<void> set_init(Thread& thread, Set& self, Args args) {
    TRY(refuse_keywords(thread, "set", args));
    TRY(expect_positional(thread, type_of(thread, self).display_name, args, 0, 1));
    self.clear();
    return args.count == 0 ? Result<void>{} : self.update(thread, args[0]);
}

Result<Owned> set_construct(Thread& thread, Type&, Args args) {
    if (args.names || args.count > 1)
        return Owned{};
    return Set::from_iterable(thread, Kind::Set, args.count == 1 ? args[0] : Value{});
}

Result<Owned> frozenset_new(Thread& thread, Type& cls, Args args) {
    Type& exact = thread.type(Kind::FrozenSet);
    TRY(check_new_arguments(thread, exact, cls, args, 0, 1));
    if (args.count == 1 && &cls == &exact && args[0].has_exact_kind(Kind::FrozenSet))
        return args[0];
    // Filled apart, so that Python code never sees it change.
    Ref<Set> keys = TRY(Set::from_iterable(thread, Kind::FrozenSet, args.count == 1 ? args[0] : Value{}));
    if (&cls == &exact)
        return keys;
    Ref<Set> result = make_as<Set>(thread, cls);
    result->swap_contents(*keys);
    return result;
}

Result<void> set_add(Thread& thread, Set& self, Value key) { return self.add(thread, key); }
void set_clear(Thread&, Set& self) { self.clear(); }

Result<void> set_discard(Thread& thread, Set& self, Value key) {
    TRY(self.discard(thread, key, TRY(hash_for_lookup(thread, key))));
    return {};
}

Result<void> set_remove(Thread& thread, Set& self, Value key) {
    if (!TRY(self.discard(thread, key, TRY(hash_for_lookup(thread, key)))))
        return thread.raise_with(Exc::KeyError, key);
    return {};
}

Result<Owned> set_pop(Thread& thread, Set& self) {
    if (self.size == 0)
        return thread.raise(Exc::KeyError, "pop from an empty set");
    return self.pop();
}

// frozenset's methods are those up to `shared_end`, and set's those from `shared_start`.
constexpr size_t shared_start = 1;
constexpr size_t shared_end = 13;
constexpr MethodDef all_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", frozenset_new>("Makes a frozenset of an iterable's items."),

    method<"__contains__(self, object, /)", set_contains>("Says whether the object is an item."),
    method<"__reduce__(self, /)", set_reduce>(reduce_doc),
    method<"__sizeof__(self, /)", set_sizeof>(sizeof_doc),
    method<"copy(self, /)", set_copy>("Gives a set of the same items."),
    method<"difference(self, /, *others)", combine_with_each<difference, difference_update>>(
        "Gives the items that are in none of the others."),
    method<"intersection(self, /, *others)", combine_with_each<intersection, intersection_update>>(
        "Gives the items that are in all of the others too."),
    method<"union(self, /, *others)", combine_with_each<union_of, union_update>>(
        "Gives the items of this and all the others."),
    method<"symmetric_difference(self, other, /)", symmetric_difference>(
        "Gives the items that are in just one of the two."),
    method<"isdisjoint(self, other, /)", is_disjoint>("Says whether the two have no item in common."),
    method<"issubset(self, other, /)", is_subset>("Says whether the other has every item of this."),
    method<"issuperset(self, other, /)", is_superset>("Says whether this has every item of the other."),
    generic_class_getitem,

    method<"__new__(cls, /, *args, **kwargs)", new_empty<Set>>("Makes an empty set."),
    method<"__init__(self, /, *args, **kwargs)", set_init>("Replaces the items with those of an iterable."),
    method<"add(self, object, /)", set_add>("Adds an item, unless it is there already."),
    method<"clear(self, /)", set_clear>("Removes every item."),
    method<"discard(self, object, /)", set_discard>("Removes an item, if it is there."),
    method<"remove(self, object, /)", set_remove>("Removes an item, or raises KeyError."),
    method<"pop(self, /)", set_pop>("Removes and gives some item, or raises KeyError."),
    method<"update(self, /, *others)", update_with_each<union_update>>("Adds the items of the others."),
    method<"difference_update(self, /, *others)", update_with_each<difference_update>>(
        "Removes the items of the others."),
    method<"intersection_update(self, /, *others)", set_intersection_update>(
        "Keeps only the items that all the others have."),
    method<"symmetric_difference_update(self, other, /)", symmetric_difference_update>(
        "Keeps the items that are in just one of the two."),
};
static_assert(std::string_view{all_methods[shared_end].text}.starts_with("__new__"));

void shared_slots(Slots& slots) {
    slots.repr = set_repr;
    slots.compare = set_compare;
    slots.length = length_slot<Set>;
    slots.contains = set_contains;
    slots.iter = set_iter;
    slots.set_both(BinaryOp::Subtract, set_operator<difference>);
    slots.set_both(BinaryOp::And, set_operator<intersection>);
    slots.set_both(BinaryOp::Or, set_operator<union_of>);
    slots.set_both(BinaryOp::Xor, set_operator<symmetric_difference>);
}

void set_slots(Slots& slots) {
    shared_slots(slots);
    slots.hash = unhashable;
    slots.in_place[BinaryOp::Subtract] = set_operator_in_place<difference_update>;
    slots.in_place[BinaryOp::And] = set_operator_in_place<intersection_update>;
    slots.in_place[BinaryOp::Or] = set_operator_in_place<union_update>;
    slots.in_place[BinaryOp::Xor] = set_operator_in_place<symmetric_difference_update>;
    slots.construct = set_construct;
}

void frozenset_slots(Slots& slots) {
    shared_slots(slots);
    slots.hash = [](Thread&, Value self) -> Result<Hash> { return hash_frozenset(self.as<Set>()); };
    slots.construct = frozenset_new;
}

}  // namespace

constinit const TypeSpec set_spec{
    .name = "set",
    .doc = "set(iterable=(), /)\n--\n\nA mutable collection of distinct, hashable items.",
    .flags = Subclassable | WeaklyReferenceable | MatchesSelf,
    .methods = std::span{all_methods}.subspan(shared_start),
    .slots = set_slots,
};

constinit const TypeSpec frozenset_spec{
    .name = "frozenset",
    .doc = "frozenset(iterable=(), /)\n--\n\nAn immutable collection of distinct, hashable items.",
    .flags = Subclassable | WeaklyReferenceable | MatchesSelf,
    .methods = std::span{all_methods}.first(shared_end),
    .slots = frozenset_slots,
};

}  // namespace pycore::builtins
