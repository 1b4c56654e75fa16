// `for` over the built-in iterators. A step is planned in full, with all its guards, before any iterator is moved.
#include <algorithm>

#include "pycore/continuations.h"
#include "pycore/iterator_layouts.h"
#include "pycore/operations.h"
#include "recorder.h"

namespace pycore::jit {

struct Recorder::Advance {
    struct Item {
        Id value;  // Borrowed. 0 for a tuple of the parts.
        std::vector<Item> parts{};
    };

    Item item{};
    bool is_exhausted = false;
    std::vector<std::pair<Place, Id>> stores;
    std::vector<Id> released;
    std::vector<Input> iterators;
};

namespace {

// The name of a native type, or nothing for a class.
std::string_view native_name(Value value) {
    const Type* type = value.is_object() ? value.object().shape->type : nullptr;
    return type && !type->has(IsClass) && type->spec_of_layout ? type->spec_of_layout->name : "";
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool has_quiet_iterator(Value value) {
    return value.is_exact<Str>() || value.is_exact<Bytes>() || value.is_exact<ByteArray>() || value.is_exact<Dict>() ||
           value.is_exact<Set>() || value.has_exact_kind(Kind::FrozenSet) ||
           is_among(native_name(value), {"dict_keys", "dict_values", "dict_items", "collections.deque"});
}

}  // namespace

bool Recorder::get_iter() {
    Input iterable = input();
    Value seen = iterable.seen;
    auto shape_of_kind = [&](Kind kind) -> Shape& { return *thread_.builtins.shapes[static_cast<size_t>(kind)]; };
    if (seen.is_exact<List>() || seen.is_exact<Tuple>()) {
        expect_kind(iterable);
        word(iterable);
        Id iterator = state_.allocate(shape_of_kind(seen.is<List>() ? Kind::ListIterator : Kind::TupleIterator));
        lir_.initialize(member(iterator, &ListIterator::sequence), state_.own(take(iterable)));
        lir_.initialize(member(iterator, &ListIterator::position), lir_.constant(0));
        return give(iterator, {}, true);
    }
    if (seen.is_exact<Range>()) {
        const auto& range = seen.as<Range>();
        const Value parts[] = {range.start, range.stop, range.step, range.length};
        if (!std::ranges::all_of(parts, &Value::is_small_int))
            return false;
        Id numbers[std::size(parts)];
        for (size_t position = 0; position < std::size(parts); ++position)
            numbers[position] = lir_.apply(Op::Untag, int_of(member_of(iterable, position)));
        Id iterator = state_.allocate(shape_of_kind(Kind::RangeIterator));
        lir_.initialize(member(iterator, &RangeIterator::next), numbers[0]);
        lir_.initialize(member(iterator, &RangeIterator::step), numbers[2]);
        lir_.initialize(member(iterator, &RangeIterator::remaining), numbers[3]);
        return give(iterator, {iterable}, true);
    }
    if (seen.is_exact<Generator>())
        return expect_kind(iterable) && move();
    if (seen.is_object() && seen.object().shape->type->slots.iter == iterate_self &&
        seen.object().shape->type->slots.next)
        return expect_shape(iterable) && move();
    if (!has_quiet_iterator(seen) || !expect_shape(iterable))
        return false;
    return give(state_.learn(call_checked(call_of(get_iterator), {lir_.thread(), word(iterable)}), {Tag::Object}),
                {iterable}, true);
}

bool Recorder::plan_sequence(const Input& iterator, Advance& advance) {
    const auto& cursor = iterator.seen.as<ListIterator>();
    if (!cursor.sequence)
        return false;
    Id id = expect_kind(iterator);
    Place holder = member(id, &ListIterator::sequence);
    Input sequence{lir_.load(holder), cursor.sequence};
    if (fact(sequence).tag != Tag::Object)
        guard(NotEqual, sequence.id, 0, Reason::Iterator);
    // A subclass may have the same iterator.
    bool is_list = iterator.seen.is_exact<ListIterator>();
    Id length =
        lir_.load(is_list ? member(sequence.id, &List::size) : member(sequence.id, &Tuple::size, Region::Fixed));
    Id position = lir_.load(member(id, &ListIterator::position));
    advance.is_exhausted = static_cast<size_t>(cursor.position) >= items_of(sequence.seen).size();
    guard(advance.is_exhausted ? AboveEqual : Below, position, length, Reason::Iterator);
    if (fact(sequence).tag != Tag::Object)
        state_.learn(sequence.id, {Tag::Object});
    if (advance.is_exhausted) {
        advance.stores.emplace_back(holder, lir_.constant(0));
        advance.released.push_back(sequence.id);
        return true;
    }
    advance.item = {item_of(sequence, position, cursor.position).id};
    advance.stores.emplace_back(member(id, &ListIterator::position), lir_.with(Op::Add, position, 1));
    return true;
}

bool Recorder::plan_string(const Input& iterator, Advance& advance) {
    const auto& cursor = iterator.seen.as<StringIteratorLayout>();
    bool is_narrow = cursor.string.is_exact<Str>()
                         ? cursor.string.as<Str>().width() == 1
                         : cursor.string.is_exact<Bytes>() || cursor.string.is_exact<ByteArray>();
    if (!is_narrow || !expect_shape(iterator))
        return false;
    Place holder = member(word(iterator), &StringIteratorLayout::string);
    Input text{lir_.load(holder), cursor.string};
    Id length = length_of(text);
    Id position = lir_.load(member(word(iterator), &StringIteratorLayout::position));
    advance.is_exhausted = cursor.position >= pycore::length(thread_, text.seen).take();
    guard(advance.is_exhausted ? AboveEqual : Below, position, length, Reason::Iterator);
    if (advance.is_exhausted) {
        advance.stores.emplace_back(holder, bits({}));
        advance.released.push_back(text.id);
        return true;
    }
    advance.item = {unit_at(text, position)};
    advance.stores.emplace_back(member(word(iterator), &StringIteratorLayout::position),
                                lir_.with(Op::Add, position, 1));
    return true;
}

bool Recorder::plan_dict(const Input& iterator, Advance& advance) {
    const DictCursor& cursor = iterator.seen.as<DictIterator>().cursor;
    if (!cursor.dict || cursor.dict->length() != cursor.expected_size)
        return false;
    advance.is_exhausted = cursor.position >= cursor.dict->entry_count;
    if ((!advance.is_exhausted && (!cursor.dict->entries[cursor.position].key || cursor.remaining <= 0)) ||
        !expect_shape(iterator))
        return false;
    auto field = [&](auto which) { return Place{word(iterator), offset_of(&DictIterator::cursor) + offset_of(which)}; };
    Id dict = lir_.load(field(&DictCursor::dict));
    guard(NotEqual, dict, 0, Reason::Iterator);
    state_.learn(dict, {Tag::Object});
    guard(Equal, lir_.load(member(dict, &Dict::size)), lir_.load(field(&DictCursor::expected_size)), Reason::Iterator);
    Id position = lir_.load(field(&DictCursor::position));
    guard(advance.is_exhausted ? AboveEqual : Below, position, lir_.load(member(dict, &Dict::entry_count)),
          Reason::Iterator);
    if (advance.is_exhausted) {
        advance.stores.emplace_back(field(&DictCursor::dict), lir_.constant(0));
        advance.released.push_back(dict);
        return true;
    }
    Id remaining = lir_.load(field(&DictCursor::remaining));
    guard(Greater, remaining, 0, Reason::Iterator);
    Id entry = lir_.apply(Op::Add, lir_.load(member(dict, &Dict::entries)),
                          lir_.with(Op::Multiply, position, sizeof(DictEntry)));
    Id key = lir_.load(member(entry, &DictEntry::key, Region::Volatile));
    guard(NotEqual, key, bits({}), Reason::Iterator);
    Id value = lir_.load(member(entry, &DictEntry::value, Region::Volatile));
    std::string_view name = native_name(iterator.seen);
    advance.item = name == "dict_itemiterator" ? Advance::Item{0, {{key}, {value}}}
                                               : Advance::Item{name == "dict_keyiterator" ? key : value};
    advance.stores.emplace_back(field(&DictCursor::position), lir_.with(Op::Add, position, 1));
    advance.stores.emplace_back(field(&DictCursor::remaining), lir_.with(Op::Subtract, remaining, 1));
    return true;
}

bool Recorder::plan_enumerate(const Input& iterator, Advance& advance) {
    const auto& seen = iterator.seen.as<EnumerateLayout>();
    if (!seen.count.is_small_int() || seen.count.as_small_int() == Value::small_int_max || !expect_shape(iterator))
        return false;
    Input inner{lir_.load(member(word(iterator), &EnumerateLayout::iterator, Region::Fixed)), seen.iterator};
    if (!plan_advance(inner, advance) || advance.is_exhausted)
        return advance.is_exhausted;
    Place counter = member(word(iterator), &EnumerateLayout::count);
    Id count = int_of({lir_.load(counter), seen.count});
    advance.stores.emplace_back(counter,
                                state_.learn(state_.exactly(Op::AddExactly, count, lir_.constant(2)), {Tag::Int}));
    advance.item = {0, {{count}, advance.item}};
    return true;
}

bool Recorder::plan_zip(const Input& iterator, Advance& advance) {
    constexpr Index most_iterators = 4;
    const auto& seen = iterator.seen.as<ZipLayout>();
    Index count = seen.iterators->length();
    if (count == 0 || count > most_iterators || !expect_shape(iterator))
        return false;
    Input sources{lir_.load(member(word(iterator), &ZipLayout::iterators, Region::Fixed)), seen.iterators};
    state_.learn(sources.id, Fact::exactly(Kind::Tuple));
    guard(Equal, length_of(sources), count, Reason::Iterator);
    Advance::Item items{};
    for (Index position = 0; position < count && !advance.is_exhausted; ++position) {
        if (!plan_advance(item_of(sources, lir_.constant(position), position), advance))
            return advance.is_exhausted = false;
        items.parts.push_back(advance.item);
    }
    if (advance.is_exhausted && seen.is_strict)
        return advance.is_exhausted = false;
    if (advance.is_exhausted)
        guard(Equal, lir_.load(member(word(iterator), &ZipLayout::is_strict)), 0, Reason::Iterator);
    advance.item = std::move(items);
    return true;
}

bool Recorder::plan_advance(const Input& iterator, Advance& advance) {
    constexpr size_t most_iterators = 8;
    Value seen = iterator.seen;
    // zip(it, it) would read a position that is about to change.
    for (const Input& other : advance.iterators) {
        if (other.seen == seen || advance.iterators.size() > most_iterators)
            return false;
        if (seen.is_object() && seen.object().shape == other.seen.object().shape)
            guard(NotEqual, word(iterator), word(other), Reason::Iterator);
    }
    if (!seen.is_object())
        return false;
    advance.iterators.push_back(iterator);
    if (seen.is_exact<ListIterator>() || seen.is_exact<TupleIterator>())
        return plan_sequence(iterator, advance);
    if (seen.is_exact<RangeIterator>()) {
        Id range = expect_kind(iterator);
        Id remaining = lir_.load(member(range, &RangeIterator::remaining));
        advance.is_exhausted = seen.as<RangeIterator>().remaining <= 0;
        guard(advance.is_exhausted ? LessEqual : Greater, remaining, 0, Reason::Iterator);
        if (advance.is_exhausted)
            return true;
        Id next = lir_.load(member(range, &RangeIterator::next));
        advance.item = {lir_.apply(Op::Tag, next)};
        advance.stores.emplace_back(member(range, &RangeIterator::remaining), lir_.with(Op::Subtract, remaining, 1));
        advance.stores.emplace_back(member(range, &RangeIterator::next),
                                    lir_.apply(Op::Add, next, lir_.load(member(range, &RangeIterator::step))));
        return true;
    }
    std::string_view name = options_.inlines_builtins ? native_name(seen) : "";
    if (is_among(name, {"str_ascii_iterator", "str_iterator", "bytes_iterator", "bytearray_iterator"}))
        return plan_string(iterator, advance);
    if (is_among(name, {"dict_keyiterator", "dict_valueiterator", "dict_itemiterator"}))
        return plan_dict(iterator, advance);
    return name == "enumerate" ? plan_enumerate(iterator, advance) : name == "zip" && plan_zip(iterator, advance);
}

bool Recorder::end_loop() {
    state_.drop(state_.take(instruction_.slot()));
    next_ = instruction_.target();
    return true;
}

// For iterators that run no Python code, and give nothing again and again once they are exhausted.
bool Recorder::advance_by_slot(const Input& iterator) {
    bool is_quiet =
        is_among(native_name(iterator.seen), {"set_iterator", "list_reverseiterator", "_collections._deque_iterator"});
    if (!is_quiet || state_.retries > 0 || !expect_shape(iterator))
        return false;
    Id item = call_changing(call_of(iterator.seen.object().shape->type->slots.next), {lir_.thread(), word(iterator)});
    guard(NotEqual, item, bits({}), Reason::Lookup);
    if (instruction_.has(OperandKind::Out))
        state_.set(instruction_.out(), {bits({})});
    return give(item, {}, true);
}

bool Recorder::for_iter() {
    Input iterator = local(instruction_.slot());
    if (iterator.seen.is_exact<Generator>())
        return resume_generator(iterator, Link::Iterate, known(None));
    if (special_method(iterator, next_method_name(thread_)))
        return call_special(next_method_name(thread_), {iterator}, Link::NextItem);
    Advance advance;
    if (!plan_advance(iterator, advance))
        return advance_by_slot(iterator);
    for (const auto& [place, value] : advance.stores)
        lir_.store(place, value);
    for (Id value : advance.released)
        state_.drop({value, true});
    if (advance.is_exhausted)
        return end_loop();

    auto make = [&](auto& self, const Advance::Item& item) -> Id {
        std::vector<Held> parts;
        for (const Advance::Item& part : item.parts)
            parts.push_back({self(self, part)});
        return item.value ? item.value : make_tuple(std::move(parts));
    };
    if (!instruction_.has(OperandKind::Out))
        return give(make(make, advance.item), {});
    bool splits = advance.item.parts.size() == 2 && iterator.seen.object().shape->type->slots.next_pair;
    state_.set(instruction_.out(), {splits ? make(make, advance.item.parts[1]) : bits({})});
    return give(make(make, splits ? advance.item.parts[0] : advance.item), {});
}

bool Recorder::unpack_pair() {
    Input first = input(0);
    Input second = input(1);
    const uint16_t targets[] = {instruction_.out(0), instruction_.out(1)};
    if (!second.seen) {
        expect_tag(second);
        if (!spread(first, targets))
            return false;
        if (std::ranges::find(targets, second.source.number) == std::end(targets))
            consume(second);
        return true;
    }
    if (Tag tag = fact(second).tag; (tag <= Tag::Immediate || tag == Tag::Empty) && !state_.virtual_object(second.id))
        guard(NotEqual, second.id, bits({}), Reason::Iterator);
    Held halves[] = {take(first), take(second)};
    state_.set(targets[0], halves[0]);
    state_.set(targets[1], halves[1]);
    return true;
}

}  // namespace pycore::jit
