// dict_keys, dict_values and dict_items.
#include "containers.h"
#include "set_algebra.h"

namespace pycore::builtins {
namespace {

extern const TypeSpec view_specs[3];

Type& view_type(Thread& thread, DictPart part) { return thread.type(view_specs[static_cast<size_t>(part)]); }
bool is_view(Thread& thread, Value value, DictPart part) { return has_type(thread, value, view_type(thread, part)); }
bool is_set_like_view(Thread& thread, Value value) {
    return is_view(thread, value, DictPart::Keys) || is_view(thread, value, DictPart::Items);
}
Dict& dict_of(Value view) { return *view.as<DictView>().dict; }

Result<Ref<Str>> view_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return Str::from(thread, "...");
    Ref<List> items = TRY(List::from_iterable(thread, self));
    return format_str(thread, "{}({})", TypeName{self}, Repr{items});
}

Result<bool> keys_contain(Thread& thread, Value self, Value key) {
    return !TRY(dict_of(self).get(thread, key)).is_empty();
}

Result<bool> items_contain(Thread& thread, Value self, Value item) {
    const Tuple* pair = item.as_if<Tuple>();
    if (!pair || pair->size != 2)
        return false;
    Value value = TRY(dict_of(self).get(thread, (*pair)[0]));
    return value ? items_equal(thread, value, (*pair)[1]) : false;
}

// Whether, for some item of `items`, `item in container` is `wanted`.
Result<bool> any_membership(Thread& thread, Value items, Value container, bool wanted) {
    Owned iterator = TRY(get_iterator(thread, items));
    while (Owned item = TRY(next_item(thread, iterator))) {
        if (TRY(contains(thread, container, item)) == wanted)
            return true;
        TRY(thread.poll());
    }
    return false;
}

Result<Owned> view_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Set>() && !is_set_like_view(thread, other))
        return NotImplemented;
    bool is_negated = op == CompareOp::NotEqual;
    if (!holds(is_negated ? CompareOp::Equal : op, dict_of(self).length(), TRY(length(thread, other))))
        return Value::boolean(is_negated);
    if (op == CompareOp::Greater || op == CompareOp::GreaterEqual)
        std::swap(self, other);
    return Value::boolean(TRY(any_membership(thread, self, other, false)) == is_negated);
}

Result<bool> view_isdisjoint(Thread& thread, Value self, Value other) {
    if (self == other)
        return dict_of(self).size == 0;
    bool has_cheap_lookup =
        other.has_exact_kind(Kind::Set) || other.has_exact_kind(Kind::FrozenSet) || is_set_like_view(thread, other);
    if (has_cheap_lookup && TRY(length(thread, other)) > dict_of(self).length())
        std::swap(self, other);
    return !TRY(any_membership(thread, other, self, true));
}

using SetUpdate = Result<void> (*)(Thread&, Set&, Value);

// Either operand may be the view.
template <SetUpdate Update>
Result<Owned> combine_as_sets(Thread& thread, Value left, Value right) {
    bool can_reuse_hashes = is_view(thread, left, DictPart::Keys) && Value{dict_of(left)}.is_exact<Dict>();
    Ref<Set> result = TRY(Set::from_iterable(thread, Kind::Set, can_reuse_hashes ? dict_of(left) : left));
    TRY(Update(thread, *result, right));
    return result;
}

Result<Owned> view_and(Thread& thread, Value self, Value other) {
    if (!is_set_like_view(thread, self))
        std::swap(self, other);
    if (other.is_exact<Set>() && dict_of(self).length() <= other.as<Set>().size)
        return intersection(thread, other.as<Set>(), self);
    if (is_set_like_view(thread, other) && dict_of(other).size > dict_of(self).size)
        std::swap(self, other);
    Ref<Set> result = make<Set>(thread);
    Owned iterator = TRY(get_iterator(thread, other));
    while (Owned item = TRY(next_item(thread, iterator))) {
        if (TRY(contains(thread, self, item)))
            TRY(result->add(thread, item));
        TRY(thread.poll());
    }
    return result;
}

// Items that the two dicts share are never hashed, so their values may be unhashable.
Result<Owned> differing_items(Thread& thread, const Dict& left, const Dict& right) {
    Ref<Dict> unmatched = TRY(left.copy(thread));
    Ref<Set> result = make<Set>(thread);
    for (size_t at = 0; const DictEntry* next = right.next(at);) {
        DictEntry entry = *next;
        const DictEntry* match = TRY(unmatched->find(thread, entry.key, entry.hash));
        if (match && TRY(items_equal(thread, match->value, entry.value)))
            TRY(unmatched->pop(thread, entry.key));
        else
            TRY(result->add(thread, part_of(thread, entry, DictPart::Items)));
    }
    TRY(result->update(thread, view_of(thread, *unmatched, DictPart::Items)));
    return result;
}

Result<Owned> view_xor(Thread& thread, Value left, Value right) {
    if (is_view(thread, left, DictPart::Items) && is_view(thread, right, DictPart::Items))
        return differing_items(thread, dict_of(left), dict_of(right));
    return combine_as_sets<symmetric_difference_update>(thread, left, right);
}

template <DictPart Part, bool IsReversed>
Result<Owned> view_iterator(Thread& thread, Value self) {
    return dict_iterator(thread, dict_of(self), Part, IsReversed);
}

Result<Owned> view_mapping(Thread& thread, Value self) { return make_mapping_proxy(thread, dict_of(self)); }

template <DictPart Part>
constexpr MethodDef view_methods[] = {
    method<"__reversed__(self, /)", view_iterator<Part, true>>("Gives an iterator from the last to the first."),
    method<"isdisjoint(self, other, /)", view_isdisjoint>(
        "Says whether the view and an iterable have nothing in common."),
};

constexpr PropertyDef view_properties[] = {property<view_mapping>("mapping", "A read-only proxy of the dict.")};

template <DictPart Part>
void view_slots(Slots& slots) {
    slots.repr = view_repr;
    slots.length = [](Thread&, Value self) -> Result<Index> { return dict_of(self).length(); };
    slots.iter = view_iterator<Part, false>;
    if (Part == DictPart::Values)
        return;
    slots.hash = unhashable;
    slots.compare = view_compare;
    slots.contains = Part == DictPart::Keys ? keys_contain : items_contain;
    slots.set_both(BinaryOp::Subtract, combine_as_sets<difference_update>);
    slots.set_both(BinaryOp::Or, combine_as_sets<union_update>);
    slots.set_both(BinaryOp::And, view_and);
    slots.set_both(BinaryOp::Xor, view_xor);
}

template <DictPart Part>
consteval TypeSpec view_spec(const char* name) {
    return {.name = name,
            .layout = &layout_of<DictView>,
            .methods = {view_methods<Part>, Part == DictPart::Values ? 1 : 2},
            .properties = view_properties,
            .slots = view_slots<Part>};
}

constinit const TypeSpec view_specs[3] = {
    view_spec<DictPart::Keys>("dict_keys"),
    view_spec<DictPart::Values>("dict_values"),
    view_spec<DictPart::Items>("dict_items"),
};

}  // namespace

Owned view_of(Thread& thread, Dict& dict, DictPart part) {
    return make_as<DictView>(thread, view_type(thread, part), dict);
}

Result<Ref<List>> list_if_dict_view(Thread& thread, Value source) {
    if (type_of(thread, source).layout != &layout_of<DictView>)
        return nullptr;
    for (DictPart part : {DictPart::Keys, DictPart::Values, DictPart::Items}) {
        if (&type_of(thread, source) != &view_type(thread, part))
            continue;
        const Dict& dict = dict_of(source);
        Ref<List> list = TRY(List::with_capacity(thread, dict.size));
        Owned* place = list->storage;
        for (size_t at = dict.first_entry; const DictEntry* entry = dict.next(at);)
            new (place++) Owned{part_of(thread, *entry, part)};
        list->size = dict.size;
        return list;
    }
    return nullptr;
}

}  // namespace pycore::builtins
