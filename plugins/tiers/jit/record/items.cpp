// Subscripts, slices and unpacking.
#include "pycore/bytes.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

bool is_list_or_tuple(Value value) { return value.is_exact<List>() || value.is_exact<Tuple>(); }

// Or -1.
Index seen_length(Value value) {
    if (is_list_or_tuple(value))
        return std::ssize(items_of(value));
    if (value.is_exact<Str>())
        return value.as<Str>().length();
    if (value.is_exact<Bytes>())
        return value.as<Bytes>().length();
    return value.is_exact<ByteArray>() ? value.as<ByteArray>().length() : -1;
}

// Or -1.
Index seen_index(Value container, Value key) {
    Index length = seen_length(container);
    Index index = key.is_small_int() ? key.as_small_int() + (key.as_small_int() < 0 ? length : 0) : -1;
    return index < length ? std::max<Index>(index, -1) : -1;
}

}  // namespace

// Untagged, or nothing if it is not a built-in container.
Id Recorder::length_of(const Input& container) {
    Value seen = container.seen;
    bool is_set = seen.is_exact<Set>() || seen.has_exact_kind(Kind::FrozenSet);
    if (seen.is<Dict>() ? !expect_dict(container, &Slots::length) ||
                              seen.object().shape->type->slots.truth != thread_.type(Kind::Dict).slots.truth
                        : seen_length(seen) < 0 && !is_set)
        return 0;
    Id value = seen.is<Dict>() ? word(container) : expect_kind(container);
    if (const VirtualObject* tuple = state_.virtual_object(value))
        return lir_.constant(std::ssize(tuple->fields));
    if (lir_.is_constant(value) && (seen.is_exact<Str>() || seen.is_exact<Tuple>()))
        return lir_.constant(seen_length(seen));
    if (seen.is<Dict>())
        return lir_.load(member(value, &Dict::size));
    if (is_set)
        return lir_.load(member(value, &Set::size));
    if (seen.is_exact<List>() || seen.is_exact<ByteArray>())
        return lir_.load(seen.is_exact<List>() ? member(value, &List::size) : member(value, &ByteArray::size));
    assert(offset_of(&Tuple::size) == offset_of(&Str::size) && offset_of(&Tuple::size) == offset_of(&Bytes::size));
    return lir_.load(member(value, &Tuple::size, Region::Fixed));
}

// Untagged, and checked to be in range.
Id Recorder::index_in(const Input& container, const Input& key) {
    Id length = length_of(container);
    Id index = lir_.apply(Op::Untag, int_of(key));
    if (!lir_.is_constant(index) && state_.retries > 0) {
        index = lir_.apply(Op::Add, index, lir_.apply(Op::And, lir_.with(Op::ShiftRight, index, 63), length));
    } else if (key.seen.as_small_int() < 0) {
        guard(Less, index, 0, Reason::Range);
        index = lir_.apply(Op::Add, index, length);
    }
    if (lir_.is_constant(index))
        guard(Greater, length, index, Reason::Range);
    else
        guard(Below, index, length, Reason::Range);
    return index;
}

// Of a list or tuple that has been checked.
Input Recorder::item_of(const Input& sequence, Id index, size_t seen_index) {
    Value seen = items_of(sequence.seen)[seen_index];
    if (sequence.seen.is<List>())
        return {lir_.load({lir_.load(member(word(sequence), &List::storage)), 0, Region::Item, 8, index}), seen};
    if (const VirtualObject* tuple = state_.virtual_object(state_.resolve(sequence.id));
        tuple && lir_.is_constant(index))
        return {tuple->fields[seen_index].value, seen};
    Id tuple = word(sequence);
    if (lir_.is_constant(tuple) && lir_.is_constant(index))
        return known(seen);
    Id item = lir_.load({tuple, sizeof(Tuple), Region::Fixed, 8, index});
    state_.anchor(item, tuple);
    return {item, seen};
}

// The one-character string for a Latin-1 code point.
Id Recorder::character(Id code_point) {
    if (lir_.is_constant(code_point))
        return bits(*thread_.builtins.latin1_strs[lir_.number(code_point) & 0xff]);
    Id table = lir_.address(thread_.builtins.latin1_strs);
    Id text = lir_.load({table, 0, Region::Fixed, 8, code_point});
    state_.anchor(text, table);
    return state_.learn(text, Fact::exactly(Kind::Str));
}

// Of a str whose width is 1, a bytes or a bytearray.
Id Recorder::unit_at(const Input& text, Id index) {
    Id value = word(text);
    if (text.seen.is_exact<ByteArray>())
        return lir_.apply(Op::Tag,
                          lir_.load({lir_.load(member(value, &ByteArray::start)), 0, Region::Volatile, 1, index}));
    static_assert(sizeof(Str) == sizeof(Bytes));
    if (text.seen.is_exact<Bytes>())
        return lir_.apply(Op::Tag, lir_.load({value, sizeof(Bytes), Region::Fixed, 1, index}));
    guard(AnyBits, lir_.load(member(value, &ObjectHeader::spare, Region::Fixed)), 1, Reason::Range);
    return character(lir_.load({value, sizeof(Str), Region::Fixed, 1, index}));
}

// A key or a sequence for a function that keeps no reference. A tuple or slice that has not been made goes in scratch
// space.
Id Recorder::lookup_key(const Input& key, size_t first_word) {
    constexpr size_t header_words = sizeof(Tuple) / sizeof(Owned);
    const VirtualObject* tuple = state_.virtual_object(state_.resolve(key.id));
    auto is_flat = [&](Held field) { return lir_[field.value].op != Op::Virtual; };
    if (!tuple || (tuple->kind != VirtualKind::Tuple && !key.seen.is_exact<Slice>()) ||
        header_words + tuple->fields.size() > scratch_words / 2 || !std::ranges::all_of(tuple->fields, is_flat))
        return word(key);
    auto header = std::bit_cast<std::array<int64_t, 2>>(tuple->shape->new_header);
    std::vector<Id> words{lir_.constant(header[0]), lir_.constant(header[1])};
    if (tuple->kind == VirtualKind::Tuple)
        words.push_back(lir_.constant(std::ssize(tuple->fields)));
    for (Held field : tuple->fields)
        words.push_back(state_.word(field.value));
    Id start = lir_.scratch(static_cast<int32_t>(first_word * 8));
    for (size_t position = 0; position < words.size(); ++position)
        lir_.store({start, static_cast<int32_t>(position * 8), Region::Volatile}, words[position]);
    return start;
}

// The value, which is empty if the key is absent. Nothing if the lookup would run Python code.
Id Recorder::look_up(const Input& dict, const Input& key) {
    if (get_plainly(thread_, dict.seen.as<Dict>(), key.seen) == undecided)
        return 0;
    Id found = call(call_of(get_plainly), {lir_.thread(), word(dict), lookup_key(key)});
    guard(NotEqual, found, bits(undecided), Reason::Lookup);
    return found;
}

// Whether it is a slice of small ints and Nones.
bool Recorder::expect_plain_slice(const Input& key) {
    if (!key.seen.is_exact<Slice>())
        return false;
    const Value parts[] = {key.seen.as<Slice>().start, key.seen.as<Slice>().stop, key.seen.as<Slice>().step};
    if (!std::ranges::all_of(parts, [](Value part) { return part.is_small_int() || part.is_none(); }))
        return false;
    for (size_t position = 0; position < std::size(parts); ++position)
        expect_tag(member_of(key, position));
    return true;
}

bool Recorder::get_item() {
    Input container = input();
    Input key = right_input();
    if (Index at = seen_index(container.seen, key.seen); at >= 0) {
        if (container.seen.is_exact<Str>() && container.seen.as<Str>().width() != 1)
            return false;
        Id index = index_in(container, key);
        return give(is_list_or_tuple(container.seen) ? item_of(container, index, at).id : unit_at(container, index),
                    {container, key});
    }
    if (container.seen.is<Dict>() && expect_dict(container, &Slots::get_item)) {
        Id found = get_plainly(thread_, container.seen.as<Dict>(), key.seen) ? look_up(container, key) : 0;
        if (found)
            guard(NotEqual, found, bits({}), Reason::Lookup);
        return found && give(found, {container, key});
    }
    if (seen_length(container.seen) >= 0 && expect_plain_slice(key)) {
        expect_kind(container);
        Id whole = word(container);
        Id part = call_checked(call_of(container.seen.object().shape->type->slots.get_item),
                               {lir_.thread(), whole, lookup_key(key)});
        return give(state_.learn(part, Fact::of(container.seen)), {container, key}, true);
    }
    return call_special(thread_.name<"__getitem__">(), {container, key});
}

bool Recorder::set_item() {
    Input value = input(0);
    Input container = input(1);
    Input key = input(2);
    Index at = seen_index(container.seen, key.seen);
    if (at >= 0 && container.seen.is_exact<List>()) {
        Id index = index_in(container, key);
        Id items = lir_.load(member(word(container), &List::storage));
        overwrite({items, 0, Region::Item, 8, index}, container.seen.as<List>()[at], value);
    } else if (at >= 0 && container.seen.is_exact<ByteArray>()) {
        if (!value.seen.is_small_int() || static_cast<uint64_t>(value.seen.as_small_int()) > UINT8_MAX)
            return false;
        Id index = index_in(container, key);
        Id byte = lir_.apply(Op::Untag, int_of(value));
        guard(Below, byte, UINT8_MAX + 1, Reason::Range);
        lir_.store({lir_.load(member(word(container), &ByteArray::start)), 0, Region::Volatile, 1, index}, byte);
        consume(value);
    } else if (container.seen.is<Dict>() && expect_dict(container, &Slots::set_item)) {
        if (!store_in_dict(container, key, value))
            return false;
    } else if (container.seen.is_exact<List>() && is_list_or_tuple(value.seen) && expect_plain_slice(key)) {
        Id list = expect_kind(container);
        expect_kind(value);
        Id items = word(value);
        call_changing(call_of(runtime::assign_item), {lir_.thread(), list, lookup_key(key), items});
        consume(value);
    } else {
        return call_special(thread_.name<"__setitem__">(), {container, key, value}, Link::Discard);
    }
    consume(container);
    consume(key);
    return true;
}

bool Recorder::get_slice() {
    Input container = input(0);
    Input start = input(1);
    Input stop = input(2);
    auto is_plain = [](Value bound) { return bound.is_small_int() || bound.is_none(); };
    if (!(is_list_or_tuple(container.seen) || container.seen.is_exact<Str>()) || !is_plain(start.seen) ||
        !is_plain(stop.seen))
        return false;
    for (const Input& each : {container, start, stop})
        expect_kind(each);
    Id slice = call_checked(call_of(pycore::get_slice), {lir_.thread(), word(container), word(start), word(stop)});
    return give(state_.learn(slice, Fact::of(container.seen)), {container, start, stop}, true);
}

bool Recorder::spread(const Input& sequence, std::span<const uint16_t> targets) {
    constexpr size_t most_targets = 24;
    if (!is_list_or_tuple(sequence.seen) || items_of(sequence.seen).size() != targets.size() ||
        targets.size() > most_targets)
        return false;
    guard(Equal, length_of(sequence), std::ssize(targets), Reason::Range);
    std::vector<Id> items;
    for (size_t position = 0; position < targets.size(); ++position)
        items.push_back(item_of(sequence, lir_.constant(static_cast<int64_t>(position)), position).id);
    Held whole = take(sequence);
    for (size_t position = 0; position < targets.size(); ++position)
        state_.set(targets[position], {items[position]});
    state_.drop(whole);
    return true;
}

bool Recorder::unpack() {
    std::vector<uint16_t> targets;
    for (size_t position = 0; position < instruction_.list_length(); ++position)
        targets.push_back(instruction_.listed_out(position));
    return spread(input(), targets);
}

}  // namespace pycore::jit
