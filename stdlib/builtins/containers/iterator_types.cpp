// enumerate, zip, map, filter and reversed.
#include <algorithm>

#include "containers.h"
#include "pycore/iterator_layouts.h"

namespace pycore::builtins {
namespace {

struct Enumerate : EnumerateLayout {
    static const TypeSpec spec;
    using EnumerateLayout::EnumerateLayout;
};

Result<Owned> enumerate_new(Thread& thread, Type& cls, Value iterable, Value start) {
    Owned count = start.is_small_int() ? Owned{start} : TRY(to_exact_int(thread, start));
    return make_as<Enumerate>(thread, cls, TRY(get_iterator(thread, iterable)), std::move(count));
}

Result<Owned> enumerate_construct(Thread& thread, Type& cls, Args args) {
    if (args.names || args.count < 1 || args.count > 2)
        return Owned{};
    return enumerate_new(thread, cls, args[0], args.count == 2 ? args[1] : Value::small_int(0));
}

PYCORE_INLINE Result<PairStep> enumerate_next_pair(Thread& thread, Value self, Owned& number, Owned& item) {
    auto& enumerate = self.as<Enumerate>();
    Owned next = TRY(draw(thread, enumerate.iterator));
    if (!next)
        return PairStep::Exhausted;
    Owned following = enumerate.count.is_small_int()
                          ? make_int(thread, enumerate.count.as_small_int() + 1)
                          : TRY(int_binary(thread, BinaryOp::Add, enumerate.count, Value::small_int(1)));
    number = std::exchange(enumerate.count, std::move(following));
    item = std::move(next);
    return PairStep::Produced;
}

Result<Owned> enumerate_next(Thread& thread, Value self) {
    Owned number, item;
    if (TRY(enumerate_next_pair(thread, self, number, item)) == PairStep::Exhausted)
        return Owned{};
    return pair_of(thread, std::move(number), std::move(item));
}

Owned enumerate_reduce(Thread& thread, const Enumerate& self) {
    return pack(thread, type_of(thread, self), pack(thread, self.iterator, self.count));
}

constexpr MethodDef enumerate_methods[] = {
    method<"__new__(cls, /, iterable, start=0)", enumerate_new>("Makes an iterator of numbered items."),
    method<"__reduce__(self, /)", enumerate_reduce>(reduce_doc),
    generic_class_getitem,
};

void enumerate_slots(Slots& slots) {
    iterator_slots<enumerate_next>(slots);
    slots.next_pair = enumerate_next_pair;
    slots.construct = enumerate_construct;
}

constinit const TypeSpec Enumerate::spec{
    .name = "enumerate",
    .doc = "enumerate(iterable, start=0)\n--\n\nYields (number, item) for each item, counting from start.",
    .layout = &layout_of<Enumerate>,
    .flags = Subclassable,
    .methods = enumerate_methods,
    .slots = enumerate_slots,
};

struct Zip : ZipLayout {
    static const TypeSpec spec;
    using ZipLayout::ZipLayout;
};

Result<Owned> zip_new(Thread& thread, Type& cls, Args iterables, bool strict) {
    return make_as<Zip>(thread, cls, TRY(iterators_of(thread, iterables.positional())), strict);
}

Result<Owned> zip_construct(Thread& thread, Type& cls, Args args) {
    return args.names ? Owned{} : zip_new(thread, cls, args, false);
}

// Raises unless all the iterators end together, given the one that ended first.
Result<void> check_equal_lengths(Thread& thread, const Zip& zip, Index ended) {
    auto mismatch = [&](Index position, const char* how) {
        return thread.raise(Exc::ValueError, "zip() argument {} is {} than argument{}{}", position + 1, how,
                            position == 1 ? " " : "s 1-", position);
    };
    if (ended > 0)
        return mismatch(ended, "shorter");
    for (Index at = 1; at < zip.iterators->size; ++at) {
        if (TRY(draw(thread, (*zip.iterators)[at])))
            return mismatch(at, "longer");
    }
    return {};
}

// Gives false at the end.
PYCORE_INLINE Result<bool> draw_from_each(Thread& thread, const Zip& zip, Owned* items) {
    for (Index at = 0; at < zip.iterators->size; ++at) {
        items[at] = TRY(draw(thread, (*zip.iterators)[at]));
        if (items[at])
            continue;
        if (zip.is_strict)
            TRY(check_equal_lengths(thread, zip, at));
        return false;
    }
    return zip.iterators->size > 0;
}

// The two lists that a zip is commonly over, if both have an item left.
PYCORE_INLINE bool steps_two_lists(const Zip& zip, Value& first, Value& second) {
    auto* left = (*zip.iterators)[0].as_if<ListIterator>();
    auto* right = (*zip.iterators)[1].as_if<ListIterator>();
    if (!left || !right || left == right || !has_next(*left) || !has_next(*right))
        return false;
    first = (*left->sequence)[left->position++];
    second = (*right->sequence)[right->position++];
    return true;
}

[[gnu::noinline]] Result<PairStep> draw_pair(Thread& thread, const Zip& zip, Owned& first, Owned& second) {
    Owned items[2];
    if (!TRY(draw_from_each(thread, zip, items)))
        return PairStep::Exhausted;
    first = std::move(items[0]);
    second = std::move(items[1]);
    return PairStep::Produced;
}

PYCORE_INLINE Result<PairStep> zip_next_pair(Thread& thread, Value self, Owned& first, Owned& second) {
    const Zip& zip = self.as<Zip>();
    if (zip.iterators->size != 2)
        return PairStep::Declined;
    Value left, right;
    if (first || second || !steps_two_lists(zip, left, right))
        return draw_pair(thread, zip, first, second);
    new (&first) Owned{left};
    new (&second) Owned{right};
    return PairStep::Produced;
}

Result<Owned> zip_next(Thread& thread, Value self) {
    Owned first, second;
    if (PairStep step = TRY(zip_next_pair(thread, self, first, second)); step != PairStep::Declined)
        return step == PairStep::Produced ? Owned{pair_of(thread, std::move(first), std::move(second))} : Owned{};
    const Zip& zip = self.as<Zip>();
    Ref<Tuple> items = TRY(Tuple::with_length(thread, zip.iterators->size));
    return TRY(draw_from_each(thread, zip, items->items())) ? Owned{std::move(items)} : Owned{};
}

Owned zip_reduce(Thread& thread, const Zip& self) {
    Type& type = type_of(thread, self);
    return self.is_strict ? pack(thread, type, self.iterators, true) : pack(thread, type, self.iterators);
}

void zip_setstate(Thread&, Zip& self, bool strict) { self.is_strict = strict; }

constexpr MethodDef zip_methods[] = {
    method<"__new__(cls, /, *iterables, strict=False)", zip_new>("Makes an iterator of tuples."),
    method<"__reduce__(self, /)", zip_reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", zip_setstate>(setstate_doc),
};

void zip_slots(Slots& slots) {
    iterator_slots<zip_next>(slots);
    slots.next_pair = zip_next_pair;
    slots.construct = zip_construct;
}

constinit const TypeSpec Zip::spec{
    .name = "zip",
    .doc = "zip(*iterables, strict=False)\n--\n\nYields tuples of one item from each iterable, until the shortest "
           "ends.\n\n"
           "With strict, raises ValueError unless they all end together.\n\n>>> dict(zip('xyz', (1, 2)))\n{'x': 1, "
           "'y': 2}",
    .layout = &layout_of<Zip>,
    .flags = Subclassable,
    .methods = zip_methods,
    .slots = zip_slots,
};

struct Map : Object {
    static const TypeSpec spec;

    Map(Owned callable, Ref<Tuple> sources) : function{std::move(callable)}, iterators{std::move(sources)} {}
    void trace(Tracer& tracer) { tracer(function, iterators); }

    Owned function;
    Ref<Tuple> iterators;
};

Result<Owned> map_new(Thread& thread, Type& cls, Args args) {
    TRY(check_new_arguments(thread, thread.type<Map>(), cls, args, 0));
    if (args.count < 2)
        return thread.raise(Exc::TypeError, "map() must have at least two arguments.");
    return make_as<Map>(thread, cls, args[0], TRY(iterators_of(thread, args.positional().subspan(1))));
}

[[gnu::noinline]] Result<Owned> map_next_of_several(Thread& thread, const Map& map) {
    Index count = map.iterators->size;
    Owned few[2];
    Ref<Tuple> many = count > std::ssize(few) ? TRY(Tuple::with_length(thread, count)) : nullptr;
    Owned* arguments = many ? many->items() : few;
    for (Index at = 0; at < count; ++at) {
        arguments[at] = TRY(draw(thread, (*map.iterators)[at]));
        if (!arguments[at])
            return Owned{};
    }
    return call_with(thread, map.function, borrow(arguments, count));
}

Result<Owned> map_next(Thread& thread, Value self) {
    const Map& map = self.as<Map>();
    if (map.iterators->size != 1)
        return map_next_of_several(thread, map);
    Owned item = TRY(draw(thread, (*map.iterators)[0]));
    return item ? call(thread, map.function, item) : Owned{};
}

Result<Owned> map_reduce(Thread& thread, const Map& self) {
    Owned arguments = TRY(binary(thread, BinaryOp::Add, pack(thread, self.function), self.iterators));
    return pack(thread, type_of(thread, self), arguments);
}

constexpr MethodDef map_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", map_new>("Makes an iterator of a function's results."),
    method<"__reduce__(self, /)", map_reduce>(reduce_doc),
};

void map_slots(Slots& slots) {
    iterator_slots<map_next>(slots);
    slots.construct = map_new;
}

constinit const TypeSpec Map::spec{
    .name = "map",
    .doc = "map(function, iterable, /, *iterables)\n--\n\n"
           "Yields the function's result for one item from each iterable, until the shortest ends.",
    .layout = &layout_of<Map>,
    .flags = Subclassable,
    .methods = map_methods,
    .slots = map_slots,
};

struct Filter : Object {
    static const TypeSpec spec;

    Filter(Owned test, Owned source) : function{std::move(test)}, iterator{std::move(source)} {}
    void trace(Tracer& tracer) { tracer(function, iterator); }

    Owned function;
    Owned iterator;
};

Result<Owned> filter_new(Thread& thread, Type& cls, Args args) {
    TRY(check_new_arguments(thread, thread.type<Filter>(), cls, args, 2, 2));
    return make_as<Filter>(thread, cls, args[0], TRY(get_iterator(thread, args[1])));
}

Result<Owned> filter_next(Thread& thread, Value self) {
    const Filter& filter = self.as<Filter>();
    while (Owned item = TRY(draw(thread, filter.iterator))) {
        if (TRY(is_true(thread, filter.function.is_none() ? item : TRY(call(thread, filter.function, item)))))
            return item;
        TRY(thread.poll());
    }
    return Owned{};
}

Owned filter_reduce(Thread& thread, const Filter& self) {
    return pack(thread, type_of(thread, self), pack(thread, self.function, self.iterator));
}

constexpr MethodDef filter_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", filter_new>("Makes an iterator of the items that pass a test."),
    method<"__reduce__(self, /)", filter_reduce>(reduce_doc),
};

void filter_slots(Slots& slots) {
    iterator_slots<filter_next>(slots);
    slots.construct = filter_new;
}

constinit const TypeSpec Filter::spec{
    .name = "filter",
    .doc = "filter(function, iterable, /)\n--\n\nYields the items for which the function is true, or with None the "
           "true ones.",
    .layout = &layout_of<Filter>,
    .flags = Subclassable,
    .methods = filter_methods,
    .slots = filter_slots,
};

struct Reversed : Object {
    static const TypeSpec spec;

    Reversed(Owned items, Index length) : sequence{std::move(items)}, position{length - 1} {}
    void trace(Tracer& tracer) { tracer(sequence); }

    Owned sequence;  // Empty once exhausted.
    Index position;
};

Result<Owned> reversed_new(Thread& thread, Type& cls, Args args) {
    TRY(check_new_arguments(thread, thread.type<Reversed>(), cls, args, 1, 1));
    Value sequence = args[0];
    Type& type = type_of(thread, sequence);
    Owned own_way = type.lookup(thread, thread.name<"__reversed__">());
    if (own_way && !own_way.is_none())
        return call_unbound(thread, own_way, sequence, Args{});
    if (own_way || !type.slots.get_item || type.has(IsMapping))
        return thread.raise(Exc::TypeError, "'{}' object is not reversible", TypeName{sequence});
    return make_as<Reversed>(thread, cls, sequence, TRY(length(thread, sequence)));
}

Result<Owned> reversed_next(Thread& thread, Value self) {
    auto& reversed = self.as<Reversed>();
    if (Owned sequence = reversed.sequence; sequence && reversed.position >= 0) {
        Result<Owned> item = get_item(thread, sequence, make_int(thread, reversed.position--));
        if (item.ok())
            return item;
        reversed.sequence = Owned{};
        if (!thread.catch_exception(Exc::IndexError))
            return Raised{};
    }
    reversed.sequence = Owned{};
    return Owned{};
}

Result<Index> reversed_length_hint(Thread& thread, const Reversed& self) {
    if (!self.sequence)
        return 0;
    Index available = TRY(length(thread, Owned{self.sequence}));
    return self.position < available ? self.position + 1 : 0;
}

Owned reversed_reduce(Thread& thread, const Reversed& self) {
    if (!self.sequence)
        return reduce_to_call(thread, type_of(thread, self), Tuple::empty(thread));
    return reduce_to_call(thread, type_of(thread, self), self.sequence, make_int(thread, self.position));
}

Result<void> reversed_setstate(Thread& thread, Reversed& self, Index position) {
    if (self.sequence)
        self.position = std::clamp<Index>(position, -1, TRY(length(thread, Owned{self.sequence})) - 1);
    return {};
}

constexpr MethodDef reversed_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", reversed_new>("Makes an iterator from the last item to the first."),
    method<"__length_hint__(self, /)", reversed_length_hint>(length_hint_doc),
    method<"__reduce__(self, /)", reversed_reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", reversed_setstate>(setstate_doc),
};

void reversed_slots(Slots& slots) {
    iterator_slots<reversed_next>(slots);
    slots.construct = reversed_new;
}

constinit const TypeSpec Reversed::spec{
    .name = "reversed",
    .doc = "reversed(sequence, /)\n--\n\nYields a sequence's items from the last to the first.",
    .layout = &layout_of<Reversed>,
    .flags = Subclassable,
    .methods = reversed_methods,
    .slots = reversed_slots,
};

}  // namespace

Result<void> add_iterator_types(Thread& thread, Module& module) {
    for (const TypeSpec* spec : {&Enumerate::spec, &Filter::spec, &Map::spec, &Reversed::spec, &Zip::spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    return {};
}

}  // namespace pycore::builtins
