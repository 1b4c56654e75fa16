// OrderedDict. Its order is the dict's own, which can move an entry to either end, so it needs no list of links.
#include "collections.h"
#include "pycore/dict_view.h"

namespace pycore::collections {
namespace {

struct OrderedDict : Dict {
    static const TypeSpec spec;
};

bool is_exact(Thread& thread, Value value) { return &type_of(thread, value) == &thread.type<OrderedDict>(); }

Raised raise_mutated(Thread& thread) { return thread.raise(Exc::RuntimeError, "OrderedDict mutated during iteration"); }

struct Cursor {
    static Cursor over(Thread& thread, Dict& dict, DictPart part, bool is_reversed) {
        return {dict,          is_reversed ? dict.entry_count : dict.first_entry,
                dict.length(), version_of(thread, dict),
                part,          is_reversed};
    }

    // Null at the end. A change after the last entry goes unnoticed.
    Result<const DictEntry*> next(Thread& thread) {
        if (remaining > 0 && dict->keys_version == version) {
            --remaining;
            return is_reversed ? previous_entry(*dict, position) : dict->next(position);
        }
        bool has_ended = std::exchange(remaining, 0) == 0;
        dict = nullptr;
        if (!has_ended)
            return raise_mutated(thread);
        return nullptr;
    }

    Ref<Dict> dict;
    size_t position;
    Index remaining;
    uint64_t version;
    DictPart part;
    bool is_reversed;
};

struct Iterator : Object {
    static const TypeSpec spec;

    explicit Iterator(Cursor start) : cursor{std::move(start)} {}
    void trace(Tracer& tracer) { tracer(cursor.dict); }

    Cursor cursor;
};

Result<Owned> iterator_next(Thread& thread, Value self) {
    Cursor& cursor = self.as<Iterator>().cursor;
    const DictEntry* entry = TRY(cursor.next(thread));
    return entry ? part_of(thread, *entry, cursor.part) : Owned{};
}

Result<Owned> iterator_reduce(Thread& thread, const Iterator& self) {
    Ref<List> remaining = TRY(List::from_iterable(thread, make<Iterator>(thread, self.cursor)));
    return reduce_to_call(thread, TRY(find_builtin(thread, thread.name<"iter">())), remaining);
}

constexpr MethodDef iterator_methods[] = {method<"__reduce__(self, /)", iterator_reduce>(reduce_doc)};
constinit const TypeSpec Iterator::spec{.name = "odict_iterator",
                                        .layout = &layout_of<Iterator>,
                                        .methods = iterator_methods,
                                        .slots = iterator_slots<iterator_next>};

template <bool IsReversed>
Result<Owned> iterate_keys(Thread& thread, Value self) {
    return make<Iterator>(thread, Cursor::over(thread, self.as<Dict>(), DictPart::Keys, IsReversed));
}

template <DictPart Part, bool IsReversed>
Result<Owned> iterate_view(Thread& thread, Value self) {
    return make<Iterator>(thread, Cursor::over(thread, *self.as<DictView>().dict, Part, IsReversed));
}

constexpr const char* reversed_doc = "Gives an iterator from the last to the first.";
template <DictPart Part>
constexpr MethodDef view_methods[] = {method<"__reversed__(self, /)", iterate_view<Part, true>>(reversed_doc)};

template <DictPart Part>
constinit const TypeSpec view_spec{
    .name = Part == DictPart::Keys     ? "odict_keys"
            : Part == DictPart::Values ? "odict_values"
                                       : "odict_items",
    .base = [](Thread& thread) -> Type& {
        // The builtins plugin shows its view types only through their instances.
        const char* maker = Part == DictPart::Keys ? "keys" : Part == DictPart::Values ? "values" : "items";
        return type_of(thread, call_method(thread, make<Dict>(thread), maker).take());
    },
    .methods = view_methods<Part>,
    .slots = [](Slots& slots) { slots.iter = iterate_view<Part, false>; },
};

template <DictPart Part>
Owned ordered_view(Thread& thread, Dict& self) {
    return make_as<DictView>(thread, thread.type(view_spec<Part>), self);
}

Result<void> add_pairs(Thread& thread, Value self, Value pairs) {
    Owned iterator = TRY(get_iterator(thread, pairs));
    while (Owned pair = TRY(draw(thread, iterator))) {
        Owned parts = TRY(get_iterator(thread, pair));
        Owned key = TRY(next_item(thread, parts));
        Owned value = key ? TRY(next_item(thread, parts)) : Owned{};
        if (!value)
            return thread.raise(Exc::ValueError, "need more than {} to unpack", key ? "1 value" : "0 values");
        if (TRY(next_item(thread, parts)))
            return thread.raise(Exc::ValueError, "too many values to unpack (expected 2)");
        TRY(set_item(thread, self, key, value));
        TRY(thread.poll());
    }
    return {};
}

// Unlike dict's update, this goes through a subclass's __setitem__.
Result<void> add_all(Thread& thread, Value self, Value source) {
    if (source.is_exact<Dict>() && is_exact(thread, self))
        return self.as<Dict>().merge(thread, source);
    if (Owned keys = TRY(find_attr(thread, source, thread.name<"keys">()))) {
        Owned iterator = TRY(get_iterator(thread, TRY(call(thread, keys))));
        while (Owned key = TRY(draw(thread, iterator)))
            TRY(set_item(thread, self, key, TRY(get_item(thread, source, key))));
        return {};
    }
    Owned items = TRY(find_attr(thread, source, thread.name<"items">()));
    return add_pairs(thread, self, items ? TRY(call(thread, items)) : Owned{source});
}

Result<void> ordered_update(Thread& thread, Value self, Args args) {
    if (args.count > 1)
        return thread.raise(Exc::TypeError, "update() takes at most 1 positional argument ({} given)", args.count);
    if (args.count == 1)
        TRY(add_all(thread, self, args[0]));
    for (size_t at = 0; at < args.keyword_count(); ++at)
        TRY(set_item(thread, self, args.keyword_name(at), args.keyword_value(at)));
    return {};
}

Result<void> ordered_init(Thread& thread, Value self, Args args) {
    if (args.count > 1)
        return thread.raise(Exc::TypeError, "expected at most 1 arguments, got {}", args.count);
    return ordered_update(thread, self, args);
}

Result<Owned> ordered_fromkeys(Thread& thread, Value cls, Value keys, Value value) {
    Owned result = TRY(call(thread, cls));
    Owned iterator = TRY(get_iterator(thread, keys));
    while (Owned key = TRY(draw(thread, iterator))) {
        TRY(set_item(thread, result, key, value));
        TRY(thread.poll());
    }
    return result;
}

Result<Owned> ordered_copy(Thread& thread, Dict& self) {
    Owned copy = TRY(call(thread, Owned{type_of(thread, self)}));
    bool is_plain = is_exact(thread, self);
    for (Cursor cursor = Cursor::over(thread, self, DictPart::Keys, false);
         const DictEntry* next = TRY(cursor.next(thread));) {
        DictEntry entry = *next;
        TRY(is_plain ? copy.as<Dict>().set(thread, entry.key, entry.hash, entry.value)
                     : set_item(thread, copy, entry.key, TRY(get_item(thread, self, entry.key))));
    }
    return copy;
}

Result<void> ordered_move_to_end(Thread& thread, Dict& self, Value key, bool last) {
    DictEntry* entry = self.size > 0 ? TRY(self.find(thread, key, TRY(hash_key(thread, key)))) : nullptr;
    if (!entry)
        return thread.raise_with(Exc::KeyError, key);
    return last ? self.move_to_back(thread, *entry) : self.move_to_front(thread, *entry);
}

Result<Owned> ordered_pop(Thread& thread, Dict& self, Value key, Value fallback) {
    if (Owned value = TRY(self.pop(thread, key)))
        return value;
    if (!fallback)
        return thread.raise_with(Exc::KeyError, key);
    return fallback;
}

Result<Owned> ordered_popitem(Thread& thread, Dict& self, bool last) {
    if (self.size == 0)
        return thread.raise(Exc::KeyError, "dictionary is empty");
    return part_of(thread, last ? self.remove_last() : self.remove(self.entries[self.first_entry]), DictPart::Items);
}

Result<Owned> ordered_setdefault(Thread& thread, Dict& self, Value key, Value fallback) {
    if (is_exact(thread, self))
        return TRY(self.set_default(thread, key, fallback));
    if (TRY(contains(thread, self, key)))
        return get_item(thread, self, key);
    TRY(set_item(thread, self, key, fallback));
    return fallback;
}

Result<Owned> ordered_reduce(Thread& thread, Value self) {
    Owned state = TRY(call_method(thread, self, thread.name<"__getstate__">()));
    Owned items = TRY(get_iterator(thread, TRY(call_method(thread, self, thread.name<"items">()))));
    return pack(thread, type_of(thread, self), Tuple::empty(thread), state, None, items);
}

Result<Ref<Str>> ordered_repr(Thread& thread, Value self) {
    Ref<Str> name = type_of(thread, self).name;
    if (TRY(length(thread, self)) == 0)
        return format_str(thread, "{}()", *name);
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return Str::from(thread, "...");
    Ref<Dict> items = make<Dict>(thread);
    TRY(items->merge(thread, self));
    return format_str(thread, "{}({})", *name, Repr{items});
}

Result<bool> have_same_order(Thread& thread, Dict& left, Dict& right) {
    uint64_t left_version = version_of(thread, left);
    uint64_t right_version = version_of(thread, right);
    for (size_t left_at = 0, right_at = 0;;) {
        const DictEntry* first = left.next(left_at);
        const DictEntry* second = right.next(right_at);
        if (!first || !second)
            return !first && !second;
        bool is_equal = TRY(items_equal(thread, first->key, second->key));
        if (left.keys_version != left_version || right.keys_version != right_version)
            return raise_mutated(thread);
        if (!is_equal)
            return false;
    }
}

Result<Owned> ordered_compare(Thread& thread, Value self, Value other, CompareOp op) {
    Owned as_dicts = TRY(thread.type<Dict>().slots.compare(thread, self, other, op));
    bool asks_equal = op == CompareOp::Equal;
    if (as_dicts != Value::boolean(asks_equal) || !other.is<OrderedDict>())
        return as_dicts;
    return Value::boolean(TRY(have_same_order(thread, self.as<Dict>(), other.as<Dict>())) == asks_equal);
}

Result<Owned> ordered_or(Thread& thread, Value left, Value right) {
    if (!left.is<Dict>() || !right.is<Dict>())
        return NotImplemented;
    Owned result = TRY(call(thread, Owned{type_of(thread, left.is<OrderedDict>() ? left : right)}, left));
    TRY(add_all(thread, result, right));
    return result;
}

Result<Owned> ordered_or_in_place(Thread& thread, Value self, Value other) {
    TRY(add_all(thread, self, other));
    return self;
}

constexpr const char* update_doc = "Adds the items of a mapping or of pairs, then the keywords.";
constexpr MethodDef methods[] = {
    method<"__init__(self, /, *args, **kwargs)", ordered_init>(update_doc),
    method<"__reduce__(self, /)", ordered_reduce>(reduce_doc),
    method<"__reversed__(self, /)", iterate_keys<true>>(reversed_doc),
    method<"copy(self, /)", ordered_copy>("Gives a new one with the same items."),
    class_method<"fromkeys(cls, /, iterable, value=None)", ordered_fromkeys>(
        "Makes one in which every key has the one value."),
    method<"items(self, /)", ordered_view<DictPart::Items>>("Gives a live, set-like view of the (key, value) pairs."),
    method<"keys(self, /)", ordered_view<DictPart::Keys>>("Gives a live, set-like view of the keys."),
    method<"values(self, /)", ordered_view<DictPart::Values>>("Gives a live view of the values."),
    method<"move_to_end(self, /, key, last=True)", ordered_move_to_end>("Makes a key the last, or else the first."),
    method<"pop(self, /, key, default=<unset>)", ordered_pop>(
        "Removes the key and gives its value. If it is absent, gives the default or raises KeyError."),
    method<"popitem(self, /, last=True)", ordered_popitem>(
        "Removes and gives the last (key, value) pair, or else the first."),
    method<"setdefault(self, /, key, default=None)", ordered_setdefault>(
        "Gives the key's value, after storing the default if it is absent."),
    method<"update(self, /, *args, **kwargs)", ordered_update>(update_doc),
};

void ordered_slots(Slots& slots) {
    slots.repr = ordered_repr;
    slots.compare = ordered_compare;
    slots.iter = iterate_keys<false>;
    slots.set_both(BinaryOp::Or, ordered_or);
    slots.in_place[BinaryOp::Or] = ordered_or_in_place;
}

constinit const TypeSpec OrderedDict::spec{
    .name = "collections.OrderedDict",
    .doc = "A dict whose order can be changed, and counts when two are compared.",
    .base = base_type<Kind::Dict>,
    .flags = Subclassable | HasDict | WeaklyReferenceable,
    .methods = methods,
    .slots = ordered_slots,
};

}  // namespace

Result<void> add_ordered_dict(Thread& thread, Module& module) {
    return module.add_type(thread, thread.type<OrderedDict>());
}

}  // namespace pycore::collections
