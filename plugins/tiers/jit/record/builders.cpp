// Displays, comprehensions, f-strings and function definitions.
#include <algorithm>

#include "pycore/module.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

constexpr size_t most_items = 24;

}  // namespace

Id Recorder::make_tuple(std::vector<Held> items) {
    if (items.empty())
        return bits(*thread_.builtins.empty_tuple);
    Shape* shape = thread_.builtins.shapes[static_cast<size_t>(Kind::Tuple)];
    return state_.add_virtual({.kind = VirtualKind::Tuple, .shape = shape, .fields = std::move(items)});
}

Id Recorder::make_immutable(Kind kind, std::vector<Held> members) {
    Shape* shape = thread_.builtins.shapes[static_cast<size_t>(kind)];
    members.resize((shape->instance_size - sizeof(Object)) / sizeof(Owned), {bits({})});
    return state_.add_virtual({.kind = VirtualKind::Immutable, .shape = shape, .fields = std::move(members)});
}

Id Recorder::make_from(Kind kind, std::span<const int64_t> words,
                       std::initializer_list<std::pair<int32_t, Id>> members) {
    Shape& shape = *thread_.builtins.shapes[static_cast<size_t>(kind)];
    Id object = state_.allocate(shape);
    for (int32_t offset = sizeof(Object); offset < static_cast<int32_t>(shape.instance_size); offset += 8) {
        const auto* given = std::ranges::find(members, offset, &std::pair<int32_t, Id>::first);
        Id unset = static_cast<size_t>(offset / 8) < words.size() ? lir_.constant(words[offset / 8]) : bits({});
        // Only what may be read back at once is worth remembering.
        if (given != members.end())
            lir_.initialize({object, offset}, given->second);
        else
            lir_.initialize({object, offset, Region::Volatile}, unset);
    }
    return object;
}

bool Recorder::build_slice() {
    std::vector<Held> parts{take(input(0)), take(input(1)), take(input(2))};
    return give(make_immutable(Kind::Slice, std::move(parts)), {});
}

// Passing on an empty **kwargs, as decorators do.
bool Recorder::dict_merge() {
    Input mapping = input(2);
    if (!mapping.seen.is_exact<Dict>() || mapping.seen.as<Dict>().length() != 0)
        return false;
    guard(Equal, length_of(mapping), 0, Reason::Range);
    for (const Input& each : {input(0), input(1), mapping})
        consume(each);
    return true;
}

bool Recorder::build_tuple() {
    if (instruction_.list_length() > most_items)
        return false;
    std::vector<Held> items;
    for (const Input& item : listed_inputs())
        items.push_back(take(item));
    return give(make_tuple(std::move(items)), {});
}

bool Recorder::build_list() {
    if (instruction_.list_length() > most_items)
        return false;
    Inputs items = listed_inputs();
    if (items.empty())
        return give(make_default<List>(), {}, true);
    for (const Input& item : items)
        word(item);
    Id count = lir_.constant(std::ssize(items));
    Id list = call_checked(call_of(runtime::list_with_capacity), {lir_.thread(), count});
    Id storage = lir_.load(member(list, &List::storage));
    for (int64_t position = 0; position < std::ssize(items); ++position)
        lir_.initialize({storage, 0, Region::Item, 8, lir_.constant(position)}, state_.own(take(items[position])));
    lir_.initialize(member(list, &List::size), count);
    return give(state_.learn(list, Fact::exactly(Kind::List)), {}, true);
}

bool Recorder::build_dict() {
    Inputs items = instruction_.list_length() <= scratch_words ? listed_inputs() : Inputs{};
    if (items.size() != instruction_.list_length() || items.size() % 2 != 0)
        return false;
    if (items.empty())
        return give(make_default<Dict>(), {}, true);
    // With these keys, no Python code runs.
    for (size_t position = 0; position < items.size(); position += 2) {
        if (!items[position].seen.is_exact<Str>() || !lir_.is_constant(items[position].id))
            return false;
    }
    Id dict =
        call_checked(call_of(runtime::make_dict), {lir_.thread(), in_scratch(items), lir_.constant(std::ssize(items))});
    return give(state_.learn(dict, Fact::exactly(Kind::Dict)), items, true);
}

bool Recorder::build_string() {
    Inputs parts = instruction_.list_length() <= scratch_words ? listed_inputs() : Inputs{};
    if (parts.empty() || !std::ranges::all_of(parts, [](const Input& part) { return part.seen.is_exact<Str>(); }))
        return false;
    for (const Input& part : parts)
        expect_kind(part);
    Id text = call_checked(call_of(runtime::join_parts),
                           {lir_.thread(), in_scratch(parts), lir_.constant(std::ssize(parts))});
    return give(state_.learn(text, Fact::exactly(Kind::Str)), parts, true);
}

bool Recorder::format() {
    Input value = input();
    bool has_spec = instruction_.opcode().name.view() == "FORMAT_WITH_SPEC";
    Input spec = has_spec ? input(1) : known({});
    bool is_scalar = value.seen.is_small_int() || value.seen.is_small_float() || value.seen.is_exact<Str>();
    // The `n` type reads the locale.
    bool is_plain = !has_spec || (lir_.is_constant(spec.id) && spec.seen.is_exact<Str>() &&
                                  !spec.seen.as<Str>().bytes().ends_with('n'));
    if (instruction_.immediate() != 0 || !is_scalar || !is_plain)
        return false;
    expect_kind(value);
    if (!has_spec && value.seen.is_exact<Str>())
        return move();
    Id text = call_checked(call_of(runtime::format_plain), {lir_.thread(), word(value), spec.id});
    return give(state_.learn(text, Fact::exactly(Kind::Str)), {value, spec}, true);
}

void Recorder::append(const Input& list, const Input& item) {
    word(item);
    Id holder = word(list);
    Id size = lir_.load(member(holder, &List::size));
    Place capacity = member(holder, &List::capacity, Region::Volatile);
    call_if_equal(size, lir_.load(capacity), call_of(runtime::try_to_grow), holder);
    guard(Greater, lir_.load(capacity), size, Reason::Range);
    lir_.forget(member(holder, &List::storage));
    lir_.store({lir_.load(member(holder, &List::storage)), 0, Region::Item, 8, size}, state_.own(take(item)));
    lir_.store(member(holder, &List::size), lir_.with(Op::Add, size, 1));
}

bool Recorder::list_append() {
    Input list = input(0);
    if (!list.seen.is_exact<List>())
        return false;
    expect_kind(list);
    append(list, input(1));
    consume(list);
    return true;
}

bool Recorder::store_in_dict(const Input& dict, const Input& key, const Input& value) {
    Value seen = get_plainly(thread_, dict.seen.as<Dict>(), key.seen);
    if (seen == undecided)
        return false;
    Id previous = call_checked(call_of(exchange_plainly), {lir_.thread(), word(dict), word(key), word(value)});
    lir_.forget_loads();
    guard(NotEqual, previous, bits(undecided), Reason::Lookup);
    // The dict may be watched.
    state_.needs_attention = true;
    state_.drop({previous, true});
    consume(value);
    return true;
}

bool Recorder::dict_add() {
    Input dict = input(0);
    Input key = input(1);
    if (!dict.seen.is_exact<Dict>() || !expect_kind(dict) || !store_in_dict(dict, key, input(2)))
        return false;
    consume(dict);
    consume(key);
    return true;
}

bool Recorder::add_to_set(const Input& set, const Input& item) {
    if (!set.seen.is_exact<Set>() || contains_plainly(thread_, set.seen.as<Set>(), item.seen) == undecided)
        return false;
    Id outcome = call_checked(call_of(add_plainly), {lir_.thread(), expect_kind(set), word(item)});
    lir_.forget(member(word(set), &Set::size));
    guard(NotEqual, outcome, bits(undecided), Reason::Lookup);
    return true;
}

bool Recorder::set_add() {
    Input set = input(0);
    Input item = input(1);
    if (!add_to_set(set, item))
        return false;
    consume(set);
    consume(item);
    return true;
}

bool Recorder::make_function() {
    Inputs parts = listed_inputs();
    bool has_closure = instruction_.immediate() == ir::Closure && parts.size() == 1 && parts[0].seen.is_exact<Tuple>();
    Dict* globals = known_namespace(false);
    Code* code = instruction_.constant().as_if<Code>();
    if (!(has_closure || (instruction_.immediate() == 0 && parts.empty())) || !code || !globals)
        return false;
    std::optional<Input> builtins = load_variable(*globals, thread_.name<"__builtins__">());
    std::optional<Input> module = load_variable(*globals, thread_.name<"__name__">());
    if (!builtins || !module || !(builtins->seen.is<Module>() ? expect_same(*builtins) : expect_shape(*builtins)))
        return false;
    // The rest is as Function::create() has it.
    Result<Ref<Function>> sample = Function::create(thread_, *code, *globals);
    if (sample.failed()) {
        thread_.take_exception();
        return false;
    }
    Id closure = has_closure && expect_kind(parts[0]) ? word(parts[0]) : lir_.constant(0);
    auto own = [&](Id value) { return state_.own({value}); };
    Id function = make_default<Function>({
        {offset_of(&Function::code), own(bits(*code))},
        {offset_of(&Function::globals), own(bits(*globals))},
        {offset_of(&Function::builtins),
         own(builtins->seen.is<Module>() ? bits(sample.value()->builtins) : builtins->id)},
        {offset_of(&Function::name), own(bits(sample.value()->name))},
        {offset_of(&Function::qualified_name), own(bits(sample.value()->qualified_name))},
        {offset_of(&Function::module), own(module->id)},
        {offset_of(&Function::closure), has_closure ? state_.own(take(parts[0])) : closure},
    });
    return give(function, {}, true);
}

}  // namespace pycore::jit
