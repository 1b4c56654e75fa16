// Subscripts, slices and unpacking.
#include "items.h"

namespace pycore::handlers {
namespace {

template <class Key>
Step get_item_op(Thread& thread, Value container, Key key) {
    return resolve_get_item(thread, container, key);
}

template <class Key>
PYCORE_INLINE Step get_character(Thread& thread, Str& text, Key key) {
    Index index = key.number();
    if (!resolve_index(index, text.length())) [[unlikely]]
        return Step::miss();
    if (CodePoint character = text[index]; character >= 256) [[unlikely]]
        return Str::from_code_point(thread, character);
    return *thread.builtins.latin1_strs[text[index]];
}

template <class Sequence>
PYCORE_INLINE Step get_byte(Sequence& bytes, SmallInt key) {
    Index index = key.number();
    if (!resolve_index(index, bytes.length())) [[unlikely]]
        return Step::miss();
    return Step::immediate(Value::small_int(static_cast<uint8_t>(bytes.data()[index])));
}

template <class Key>
PYCORE_INLINE Step get_from_dict(Thread& thread, Dict& dict, Key key) {
    if (Value value = TRY(look_up(thread, dict, key))) [[likely]]
        return value;
    return thread.raise_with(Exc::KeyError, key);
}

PYCORE_INLINE Effect set_in_dict(Thread& thread, Owned value, Dict& dict, Value key) {
    DictEntry* entry = nullptr;
    if (!find_at_once(dict, key, entry))
        return dict.set(thread, key, std::move(value));
    if (!entry)
        return dict.add_absent(thread, key, hash_at_once(key), std::move(value));
    entry->value = std::move(value);
    return {};
}

// Such as a defaultdict or a Counter, which keep dict's own slots.
template <auto Which>
bool acts_as_dict(Thread& thread, Value container) {
    return container.is<Dict>() && container.object().shape->type->slots.*Which == thread.type(Kind::Dict).slots.*Which;
}
PYCORE_INLINE Step get_from_subclass(Thread& thread, Value dict, Value key) {
    if (!acts_as_dict<&Slots::get_item>(thread, dict)) [[unlikely]]
        return Step::miss();
    if (DictEntry* entry = nullptr; find_at_once(dict.as<Dict>(), key, entry) && entry)
        return entry->value;
    return thread.type(Kind::Dict).slots.get_item(thread, dict, key);
}
PYCORE_INLINE Effect set_in_subclass(Thread& thread, Movable value, Value dict, Value key) {
    if (!acts_as_dict<&Slots::set_item>(thread, dict)) [[unlikely]]
        return Effect::miss();
    return set_in_dict(thread, value.take(), dict.as<Dict>(), key);
}
bool sets_as_dict(Thread& thread, Value, Value dict) { return acts_as_dict<&Slots::set_item>(thread, dict); }

// A native type has no method in Python to look for.
template <auto Which>
PYCORE_INLINE auto native_slot(Value container) {
    const Type* type = container.is_object() ? container.object().shape->type : nullptr;
    return type && !type->has(IsClass) ? type->slots.*Which : nullptr;
}
// These forms seldom miss, so they must not take the place of a quicker one that has missed a few times.
template <auto Which, class Key = Value>
bool needs_slot(Thread&, Value container, Key key) {
    return native_slot<Which>(container) && (Value{key}.is<Slice>() || container.has_kind(Kind::Native));
}
bool needs_slot_to_set(Thread& thread, Value, Value container, Value key) {
    return needs_slot<&Slots::set_item>(thread, container, key);
}
template <class Key>
PYCORE_INLINE Step get_by_slot(Thread& thread, Value container, Key key) {
    auto slot = native_slot<&Slots::get_item>(container);
    return slot ? Step{slot(thread, container, key)} : Step::miss();
}
PYCORE_INLINE Effect set_by_slot(Thread& thread, Value value, Value container, Value key) {
    auto slot = native_slot<&Slots::set_item>(container);
    return slot ? Effect{slot(thread, container, key, value)} : Effect::miss();
}

Effect set_item_op(Thread& thread, Value value, Value container, Value key) {
    return resolve_set_item(thread, container, key, value);
}

PYCORE_INLINE Effect set_byte(SmallInt value, ByteArray& bytes, SmallInt key) {
    Index index = key.number();
    if (!resolve_index(index, bytes.length()) || static_cast<uint64_t>(value.number()) > 255) [[unlikely]]
        return Effect::miss();
    bytes.data()[index] = static_cast<char>(value.number());
    return {};
}

Effect delete_item(Thread& thread, Value container, Value key) { return set_item(thread, container, key, {}); }

Step get_slice_op(Thread& thread, Value container, Value start, Value stop) {
    return get_slice(thread, container, start, stop);
}

// No target is written until all the items are there.
Effect unpack_into(Thread& thread, Owned iterable, Outs targets, Index before, Index after) {
    Ref<Tuple> items = TRY(Tuple::with_length(thread, static_cast<Index>(targets.count)));
    TRY(unpack(thread, iterable, items->items(), before, after));
    iterable = Owned{};
    for (size_t position = 0; position < targets.count; ++position)
        targets.set(position, std::move(items->items()[position]));
    return {};
}

Effect unpack_op(Thread& thread, Owned iterable, Outs targets) {
    // Such as a named tuple.
    if (const auto* tuple = iterable.as_if<Tuple>();
        tuple && tuple->values().size() == targets.count &&
        tuple->shape->type->slots.iter == thread.type<Tuple>().slots.iter) {
        for (size_t position = 0; position < targets.count; ++position)
            targets.set(position, tuple->items()[position]);
        return {};
    }
    return unpack_into(thread, std::move(iterable), targets, static_cast<Index>(targets.count), -1);
}

Effect unpack_star(Thread& thread, Movable iterable, Immediate before, Outs targets) {
    if (before >= targets.count)
        return Effect::miss();
    return unpack_into(thread, iterable.take(), targets, before, static_cast<Index>(targets.count - before - 1));
}

bool is_fitting_tuple(Value iterable, Outs targets) {
    return iterable.is_exact<Tuple>() && iterable.as<Tuple>().values().size() == targets.count;
}
PYCORE_INLINE Effect unpack_tuple(Thread&, Movable iterable, Outs targets) {
    if (!is_fitting_tuple(iterable, targets)) [[unlikely]]
        return Effect::miss();
    Owned tuple = iterable.take();
#pragma clang loop unroll(disable)
    for (size_t position = 0; position < targets.count; ++position)
        targets.set(position, tuple.as<Tuple>().items()[position]);
    return {};
}

constexpr size_t longest_copied_list = 16;

bool is_fitting_list(Value iterable, Outs targets) {
    return iterable.is_exact<List>() && iterable.as<List>().values().size() == targets.count &&
           targets.count <= longest_copied_list;
}
// Takes all the items first, since overwriting a target may run code that changes the list.
PYCORE_INLINE Effect unpack_list(Thread&, Movable iterable, Outs targets) {
    if (!is_fitting_list(iterable, targets)) [[unlikely]]
        return Effect::miss();
    uint64_t items[longest_copied_list];
    Owned list = iterable.take();
    for (size_t position = 0; position < targets.count; ++position)
        items[position] = Owned{list.as<List>().items()[position]}.leak().bits();
    for (size_t position = 0; position < targets.count; ++position)
        targets.set(position, Owned::adopt(Value::from_bits(items[position])));
    return {};
}

constexpr Opcode item_opcodes[] = {
    opcode<get_item_op<Value>>("GET_ITEM", "container, key", "Reads container[key]."),
    opcode<get_item_op<Constant>>("GET_ITEM_CONST", "container, constant", "GET_ITEM with a constant key."),
    opcode<set_item_op>("SET_ITEM", "value, container, key", "Writes container[key]."),
    opcode<delete_item>("DELETE_ITEM", "container, key", "Deletes container[key]."),
    opcode<get_slice_op>("GET_SLICE", "container, start, stop", "Reads container[start:stop]."),
    opcode<unpack_op>("UNPACK", "iterable, targets", "Spreads an iterable over registers."),
    opcode<unpack_star>("UNPACK_STAR", "iterable, before, targets", "UNPACK with a starred target."),
};

constexpr Opcode get_forms[] = {
    list_item_form<>,
    tuple_item_form<>,
    form<get_character<SmallInt>>("GET_ITEM_STR"),
    form<get_from_dict<Value>>("GET_ITEM_DICT"),
    form<get_from_subclass, acts_as_dict<&Slots::get_item>>("GET_ITEM_DICT_SUBCLASS"),
    form<get_byte<Bytes>>("GET_ITEM_BYTES"),
    form<get_byte<ByteArray>>("GET_ITEM_BYTEARRAY"),
    form<get_by_slot<Value>, needs_slot<&Slots::get_item>>("GET_ITEM_NATIVE"),
};
constexpr Opcode get_constant_forms[] = {
    list_item_form<Const<SmallInt>>,
    tuple_item_form<Const<SmallInt>>,
    form<get_character<Const<SmallInt>>>("GET_ITEM_STR_RK"),
    form<get_from_dict<Constant>>("GET_ITEM_DICT_RK"),
    form<get_by_slot<Constant>, needs_slot<&Slots::get_item, Constant>>("GET_ITEM_NATIVE_RK"),
};
constexpr Opcode set_forms[] = {set_list_item_form, form<set_in_dict>("SET_ITEM_DICT"),
                                form<set_in_subclass, sets_as_dict>("SET_ITEM_DICT_SUBCLASS"),
                                form<set_byte>("SET_ITEM_BYTEARRAY"),
                                form<set_by_slot, needs_slot_to_set>("SET_ITEM_NATIVE")};
constexpr Opcode unpack_forms[] = {form<unpack_tuple, is_fitting_tuple>("UNPACK_TUPLE"),
                                   form<unpack_list, is_fitting_list>("UNPACK_LIST")};

constexpr Forms item_forms[] = {
    {"items", "GET_ITEM", get_forms},
    {"items", "GET_ITEM_CONST", get_constant_forms},
    {"items", "SET_ITEM", set_forms},
    {"items", "UNPACK", unpack_forms},
};

}  // namespace

constexpr Family item_family{item_opcodes, item_forms};

}  // namespace pycore::handlers
