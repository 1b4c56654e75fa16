#include "containers.h"

namespace pycore::builtins {
namespace {

Result<Owned> dict_get_item(Thread& thread, Value self, Value key) {
    if (Value value = TRY(self.as<Dict>().get(thread, key))) [[likely]]
        return value;
    if (!self.is_exact<Dict>()) {
        if (Owned missing = type_of(thread, self).lookup(thread, thread.name<"__missing__">()))
            return call_unbound(thread, missing, self, Args{&key, 1});
    }
    return thread.raise_with(Exc::KeyError, key);
}

Result<void> dict_set_item(Thread& thread, Value self, Value key, Value value) {
    if (value)
        return self.as<Dict>().set(thread, key, value);
    if (!TRY(self.as<Dict>().pop(thread, key)))
        return thread.raise_with(Exc::KeyError, key);
    return {};
}

Result<bool> dict_contains(Thread& thread, Value self, Value key) {
    return !TRY(self.as<Dict>().get(thread, key)).is_empty();
}

Result<Ref<Str>> dict_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return Str::from(thread, "{...}");
    StrBuilder text{thread};
    TRY(text.append(U'{'));
    for (size_t at = 0; const DictEntry* next = self.as<Dict>().next(at);) {
        DictEntry entry = *next;
        if (text.length() > 1)
            TRY(text.append(", "));
        TRY(text.append_repr(entry.key));
        TRY(text.append(": "));
        TRY(text.append_repr(entry.value));
    }
    TRY(text.append(U'}'));
    return text.finish();
}

Result<bool> dicts_equal(Thread& thread, const Dict& left, const Dict& right) {
    if (left.size != right.size)
        return false;
    for (size_t at = 0; const DictEntry* next = left.next(at);) {
        DictEntry entry = *next;
        const DictEntry* match = TRY(right.find(thread, entry.key, entry.hash));
        if (!match || !TRY(items_equal(thread, entry.value, match->value)))
            return false;
    }
    return true;
}

Result<Owned> dict_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Dict>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    return Value::boolean(TRY(dicts_equal(thread, self.as<Dict>(), other.as<Dict>())) == (op == CompareOp::Equal));
}

Result<Ref<Dict>> dict_copy(Thread& thread, const Dict& self) {
    Ref<Dict> copy = make<Dict>(thread);
    if (self.size > 0)
        TRY(copy->merge(thread, self));
    return copy;
}

Result<Owned> dict_or(Thread& thread, Value left, Value right) {
    if (!left.is<Dict>() || !right.is<Dict>())
        return NotImplemented;
    Ref<Dict> result = TRY(dict_copy(thread, left.as<Dict>()));
    TRY(result->update(thread, right));
    return result;
}

Result<Owned> dict_or_in_place(Thread& thread, Value self, Value other) {
    TRY(self.as<Dict>().update(thread, other));
    return self;
}

Result<void> update_from_arguments(Thread& thread, Dict& dict, Args args, const char* name) {
    TRY(expect_positional(thread, name, args, 0, 1));
    if (args.count == 1)
        TRY(dict.update(thread, args[0]));
    for (size_t at = 0, count = args.keyword_count(); at < count; ++at)
        TRY(dict.set(thread, args.keyword_name(at), args.keyword_value(at)));
    return {};
}

Result<void> dict_init(Thread& thread, Dict& self, Args args) {
    return update_from_arguments(thread, self, args, "dict");
}
Result<void> dict_update(Thread& thread, Dict& self, Args args) {
    return update_from_arguments(thread, self, args, "update");
}

Result<Owned> dict_construct(Thread& thread, Type&, Args args) {
    Ref<Dict> dict = make<Dict>(thread);
    TRY(dict_init(thread, *dict, args));
    return dict;
}

// Uses the hashes that a dict or set already holds.
template <class Table>
Result<void> fill_from_table(Thread& thread, Dict& dict, const Table& keys, Value value) {
    TRY(dict.reserve(thread, keys.length()));
    for (size_t at = 0; const auto* entry = keys.next(at);)
        TRY(dict.set(thread, Owned{entry->key}, entry->hash, value));
    return {};
}

Result<void> fill_keys(Thread& thread, Value target, Value keys, Value value) {
    bool is_plain = target.is_exact<Dict>();
    if (is_plain && keys.is_exact<Dict>())
        return fill_from_table(thread, target.as<Dict>(), keys.as<Dict>(), value);
    if (is_plain && (keys.has_exact_kind(Kind::Set) || keys.has_exact_kind(Kind::FrozenSet)))
        return fill_from_table(thread, target.as<Dict>(), keys.as<Set>(), value);
    Owned iterator = TRY(get_iterator(thread, keys));
    while (Owned key = TRY(next_item(thread, iterator))) {
        TRY(is_plain ? target.as<Dict>().set(thread, key, value) : set_item(thread, target, key, value));
        TRY(thread.poll());
    }
    return {};
}

Result<Owned> dict_fromkeys(Thread& thread, Value cls, Value keys, Value value) {
    Owned result = TRY(call(thread, cls));
    TRY(fill_keys(thread, result, keys, value));
    return result;
}

Result<Owned> dict_get(Thread& thread, const Dict& self, Value key, Value fallback) {
    Value value = TRY(self.get(thread, key));
    return value ? value : fallback;
}

Result<Owned> dict_setdefault(Thread& thread, Dict& self, Value key, Value fallback) {
    return TRY(self.set_default(thread, key, fallback));
}

Result<Owned> dict_pop(Thread& thread, Dict& self, Value key, Value fallback) {
    if (Owned value = self.size > 0 ? TRY(self.pop(thread, key)) : Owned{})
        return value;
    if (!fallback)
        return thread.raise_with(Exc::KeyError, key);
    return fallback;
}

Result<Owned> dict_popitem(Thread& thread, Dict& self) {
    if (self.size == 0)
        return thread.raise(Exc::KeyError, "popitem(): dictionary is empty");
    return part_of(thread, self.remove_last(), DictPart::Items);
}

template <DictPart Part>
Owned dict_view(Thread& thread, Dict& self) {
    return view_of(thread, self, Part);
}

Owned dict_reversed(Thread& thread, Dict& self) { return dict_iterator(thread, self, DictPart::Keys, true); }
void dict_clear(Thread&, Dict& self) { self.clear(); }

size_t dict_sizeof(Thread&, const Dict& self) {
    size_t buckets = self.buckets ? size_t{self.bucket_mask} + 1 : 0;
    return self.shape->instance_size + self.entry_capacity * sizeof(DictEntry) + buckets * sizeof(*self.buckets);
}

constexpr MethodDef dict_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Dict>>("Makes an empty dict."),
    method<"__init__(self, /, *args, **kwargs)", dict_init>(
        "Adds the items of a mapping or of pairs, then the keywords."),
    method<"__reversed__(self, /)", dict_reversed>("Gives an iterator from the last key to the first."),
    method<"__sizeof__(self, /)", dict_sizeof>(sizeof_doc),
    method<"clear(self, /)", dict_clear>("Removes every item."),
    method<"copy(self, /)", dict_copy>("Gives a new dict of the same items."),
    class_method<"fromkeys(cls, iterable, value=None, /)", dict_fromkeys>(
        "Makes a dict in which every key has the one value."),
    method<"get(self, key, default=None, /)", dict_get>("Gives the key's value, or the default if it is absent."),
    method<"items(self, /)", dict_view<DictPart::Items>>("Gives a live, set-like view of the (key, value) pairs."),
    method<"keys(self, /)", dict_view<DictPart::Keys>>("Gives a live, set-like view of the keys."),
    method<"values(self, /)", dict_view<DictPart::Values>>("Gives a live view of the values."),
    method<"pop(self, key, default=<unset>, /)", dict_pop>(
        "Removes the key and gives its value. If it is absent, gives the default or raises KeyError."),
    method<"popitem(self, /)", dict_popitem>("Removes and gives the (key, value) pair that was added last."),
    method<"setdefault(self, key, default=None, /)", dict_setdefault>(
        "Gives the key's value, after storing the default if it is absent."),
    method<"update(self, /, *args, **kwargs)", dict_update>(
        "Adds the items of a mapping or of pairs, then the keywords."),
    generic_class_getitem,
};

void dict_slots(Slots& slots) {
    slots.repr = dict_repr;
    slots.hash = unhashable;
    slots.compare = dict_compare;
    slots.length = length_slot<Dict>;
    slots.get_item = dict_get_item;
    slots.set_item = dict_set_item;
    slots.contains = dict_contains;
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
        return dict_iterator(thread, self.as<Dict>(), DictPart::Keys, false);
    };
    slots.set_both(BinaryOp::Or, dict_or);
    slots.in_place[BinaryOp::Or] = dict_or_in_place;
    slots.construct = dict_construct;
}

}  // namespace

constinit const TypeSpec dict_spec{
    .name = "dict",
    .doc = "A mapping that keeps its keys in the order they were added.\n\n"
           "It starts with the items of a mapping or an iterable of pairs, if one is given, then any keywords.",
    .flags = Subclassable | MatchesAsMapping | MatchesSelf | IsMapping,
    .methods = dict_methods,
    .slots = dict_slots,
};

}  // namespace pycore::builtins
