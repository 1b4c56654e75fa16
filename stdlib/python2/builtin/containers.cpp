// list, tuple, dict and xrange, and the slices that have two bounds.
#include <algorithm>

#include "builtin.h"
#include "pycore/dict_view.h"

namespace pycore::python2 {
namespace {

struct Inherited {
    const MethodDef* views[3];  // In the order of DictPart.
    Slots range;
    decltype(Slots::construct) make_tuple;
};

// The bounds that __getslice__ and its relatives take: ints, counted from the end once if they are negative.
struct SimpleSlice {
    static bool suits(Thread& thread, Value bound) { return bound.is_none() || has_index(thread, bound); }

    static Result<SimpleSlice> of(Thread& thread, Value container, Value start, Value stop) {
        Index first = start.is_none() ? 0 : TRY(to_clamped_index(thread, start));
        Index last = stop.is_none() ? INT64_MAX : TRY(to_clamped_index(thread, stop));
        Index count =
            (first < 0 || last < 0) && type_of(thread, container).slots.length ? TRY(length(thread, container)) : 0;
        return SimpleSlice{make_int(thread, first < 0 ? first + count : first),
                           make_int(thread, last < 0 ? last + count : last)};
    }

    Owned start;
    Owned stop;
};

// Whether `container[start:stop]` uses a method of this name, if there is one, before a slice object.
bool uses_bounds(Thread& thread, Value container, Value start, Value stop, const Str& name) {
    const Type& type = type_of(thread, container);
    return type.has(IsClass) && (type.has(HasOwnModel) || type.lookup(thread, name)) &&
           SimpleSlice::suits(thread, start) && SimpleSlice::suits(thread, stop);
}

Result<Ref<Slice>> from_zero(Thread& thread, Value start, Value stop) {
    Index first = std::max<Index>(TRY(to_clamped_index(thread, start)), 0);
    Index last = std::max<Index>(TRY(to_clamped_index(thread, stop)), 0);
    return make<Slice>(thread, make_int(thread, first), make_int(thread, last), None);
}

Result<void> set_list_slice(Thread& thread, Value self, Value start, Value stop, Value items) {
    return thread.type(Kind::List).slots.set_item(thread, self, TRY(from_zero(thread, start, stop)), items);
}

// A key that orders as a comparison function says.
struct ComparedKey : Object {
    static const TypeSpec spec;
    ComparedKey(Value function, Owned compared) : comparison{function}, value{std::move(compared)} {}
    void trace(Tracer& tracer) { tracer(comparison, value); }

    Owned comparison;
    Owned value;
};

Result<Owned> compare_keys(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<ComparedKey>())
        return NotImplemented;
    const auto& left = self.as<ComparedKey>();
    Owned order = TRY(call(thread, left.comparison, left.value, other.as<ComparedKey>().value));
    if (!is_plain_int(thread, order))
        return thread.raise(Exc::TypeError, "comparison function must return int, not {}", TypeName{order});
    return Value::boolean(holds(op, int_sign(order), 0));
}

constinit const TypeSpec ComparedKey::spec{.name = "sortwrapper",
                                           .layout = &layout_of<ComparedKey>,
                                           .slots = [](Slots& slots) { slots.compare = compare_keys; }};

// `functions` is the comparison and the key function.
Result<Ref<ComparedKey>> make_key(Thread& thread, const Tuple& functions, Value item) {
    return make<ComparedKey>(thread, functions[0],
                             functions[1].is_none() ? Owned{item} : TRY(call(thread, functions[1], item)));
}
constexpr MethodDef key_maker = method<"key(self, item, /)", make_key>("Wraps an item for sorting.");

Result<void> list_init(Thread& thread, List& self, Value items) {
    self.clear();
    return items ? self.extend(thread, items) : Result<void>{};
}

Result<Ref<Tuple>> tuple_new(Thread& thread, Type& cls, Value items) {
    Ref<Tuple> plain = TRY(Tuple::from_iterable(thread, items));
    return cls.has(IsClass) ? Tuple::from_as(thread, cls, plain->values()) : plain;
}

constexpr MethodDef tuple_methods[] = {
    get_slice_method,
    method<"__new__(cls, /, sequence=())", tuple_new>("Makes a tuple of an iterable's items."),
};

constexpr MethodDef list_methods[] = {
    get_slice_method,
    method<"__init__(self, /, sequence=<unset>)", list_init>("Replaces the items with those of an iterable."),
    method<"__setslice__(self, i, j, items, /)", set_list_slice>(
        "Does self[i:j] = items. A negative bound counts as 0."),
    method<"__delslice__(self, i, j, /)", [](Thread& thread, Value self, Value start,
                                             Value stop) { return set_list_slice(thread, self, start, stop, {}); }>(
        "Does del self[i:j]. A negative bound counts as 0."),
    method<"sort(self, /, cmp=None, key=None, reverse=False)", sort_list>(
        "Sorts in place and stably. cmp(x, y) gives a negative int if x comes first."),
};
constinit const TypeSpec list_changes{.methods = list_methods};
constinit const TypeSpec tuple_changes{.methods = tuple_methods, .slots = [](Slots& slots) {
                                           slots.construct = [](Thread& thread, Type& cls, Args args) -> Result<Owned> {
                                               return args.names
                                                          ? Owned{}
                                                          : thread.state<Inherited>().make_tuple(thread, cls, args);
                                           };
                                       }};

template <DictPart Part>
Result<Ref<List>> list_part(Thread& thread, const Dict& self) {
    Ref<List> parts = TRY(List::with_capacity(thread, self.length()));
    for (size_t at = 0; const DictEntry* entry = self.next(at);)
        parts->append_reserved(part_of(thread, *entry, Part));
    return parts;
}

template <DictPart Part>
Result<Owned> view_part(Thread& thread, Value self) {
    return call_definition(thread, *thread.state<Inherited>().views[static_cast<size_t>(Part)], self);
}

template <DictPart Part>
Result<Owned> iterate_part(Thread& thread, Value self) {
    return get_iterator(thread, TRY(view_part<Part>(thread, self)));
}

Result<bool> has_key(Thread& thread, const Dict& self, Value key) { return bool{TRY(self.get(thread, key))}; }

struct Difference {
    Owned key;
    Owned value;
};

// The smallest key for which `other` has no equal value. Empty if there is none.
Result<Difference> first_difference(Thread& thread, const Dict& self, const Dict& other) {
    Difference first;
    for (size_t at = 0; const DictEntry* entry = self.next(at);) {
        Difference candidate{entry->key, entry->value};
        if (first.key && TRY(compare_truth(thread, CompareOp::Less, first.key, candidate.key)))
            continue;
        Owned counterpart = TRY(other.get(thread, candidate.key));
        if (!counterpart || !TRY(same_or_equal(thread, candidate.value, counterpart)))
            first = std::move(candidate);
    }
    return first;
}

Result<int> compare_dicts(Thread& thread, const Dict& self, Value other) {
    if (!other.is<Dict>())
        return thread.raise(Exc::TypeError, "dict.__cmp__(x,y) requires y to be a 'dict', not a '{}'", TypeName{other});
    if (self.length() != other.as<Dict>().length())
        return self.length() < other.as<Dict>().length() ? -1 : 1;
    TRY(thread.check_stack(" in cmp"));
    Difference left = TRY(first_difference(thread, self, other.as<Dict>()));
    Difference right = left.key ? TRY(first_difference(thread, other.as<Dict>(), self)) : Difference{};
    if (!right.key)
        return 0;
    int order = TRY(three_way(thread, left.key, right.key));
    return order != 0 ? order : three_way(thread, left.value, right.value);
}

constexpr MethodDef dict_methods[] = {
    method<"__cmp__(self, other, /)", compare_dicts>("Orders by length, then by the smallest key that differs."),
    method<"has_key(self, key, /)", has_key>("Gives `key in self`."),
    method<"keys(self, /)", list_part<DictPart::Keys>>("Lists the keys."),
    method<"values(self, /)", list_part<DictPart::Values>>("Lists the values."),
    method<"items(self, /)", list_part<DictPart::Items>>("Lists the (key, value) pairs."),
    method<"iterkeys(self, /)", iterate_part<DictPart::Keys>>("Iterates over the keys."),
    method<"itervalues(self, /)", iterate_part<DictPart::Values>>("Iterates over the values."),
    method<"iteritems(self, /)", iterate_part<DictPart::Items>>("Iterates over the (key, value) pairs."),
    method<"viewkeys(self, /)", view_part<DictPart::Keys>>("Gives a live, set-like view of the keys."),
    method<"viewvalues(self, /)", view_part<DictPart::Values>>("Gives a live view of the values."),
    method<"viewitems(self, /)", view_part<DictPart::Items>>("Gives a live, set-like view of the (key, value) pairs."),
};
constinit const TypeSpec dict_changes{.methods = dict_methods};

template <FixedString Name>
Result<Owned> iterate_listed(Thread& thread, Value self) {
    return get_iterator(thread, TRY(call_method(thread, self, thread.name<Name>())));
}

constexpr MethodDef proxy_methods[] = {
    method<"has_key(self, key, /)", contains>("Gives `key in self`."),
    method<"iterkeys(self, /)", iterate_listed<"keys">>("Iterates over the keys."),
    method<"itervalues(self, /)", iterate_listed<"values">>("Iterates over the values."),
    method<"iteritems(self, /)", iterate_listed<"items">>("Iterates over the (key, value) pairs."),
};
constinit const TypeSpec proxy_changes{.methods = proxy_methods, .slots = [](Slots& slots) {
                                           slots.repr = [](Thread& thread, Value self) {
                                               return format_str(thread, "dict_proxy({})", StrOf{self});
                                           };
                                       }};

Result<Owned> make_xrange(Thread& thread, Type& cls, Args args) {
    if (args.names)
        return thread.raise(Exc::TypeError, "xrange() does not take keyword arguments");
    if (args.count < 1 || args.count > 3)
        return thread.raise(Exc::TypeError, "xrange() requires 1-3 int arguments");
    Owned bounds[3];
    for (size_t position = 0; position < args.count; ++position)
        bounds[position] = make_int(thread, TRY(CLong::from_argument(thread, args[position], {})).number);
    Owned range = TRY(thread.state<Inherited>().range.construct(thread, cls, borrow(bounds, args.count)));
    if (!is_exact_int(range.as<Range>().length))
        return thread.raise(Exc::OverflowError, "xrange() result has too many items");
    return range;
}

// The end that it shows is just one step past its last item.
Result<Ref<Str>> xrange_repr(Thread& thread, Value self) {
    const auto& range = self.as<Range>();
    auto number = [&](Value field) { return static_cast<int64_t>(int_low_bits(field)); };
    int64_t start = number(range.start), step = number(range.step);
    auto stop =
        static_cast<int64_t>(std::clamp<__int128>(start + __int128{number(range.length)} * step, INT64_MIN, INT64_MAX));
    if (step != 1)
        return format_str(thread, "xrange({}, {}, {})", start, stop, step);
    return start == 0 ? format_str(thread, "xrange({})", stop) : format_str(thread, "xrange({}, {})", start, stop);
}

Result<Owned> xrange_item(Thread& thread, Value self, Value key) {
    if (!has_index(thread, key))
        return thread.raise(Exc::TypeError, "sequence index must be integer, not '{}'", TypeName{key});
    return thread.state<Inherited>().range.get_item(thread, self, key);
}

constexpr MethodDef xrange_methods[] = {method<"__new__(cls, /, *args, **kwargs)", make_xrange>("Makes an xrange.")};
constinit const TypeSpec xrange_changes{
    .doc = "xrange(stop) -> xrange object\nxrange(start, stop[, step]) -> xrange object\n\n"
           "The ints that range() would list, made as they are needed.",
    .methods = xrange_methods,
    .slots = [](Slots& slots) {
        slots.repr = xrange_repr;
        slots.get_item = xrange_item;
        slots.construct = make_xrange;
    }};

constinit const TypeSpec slice_changes{.slots = [](Slots& slots) {
    slots.hash = [](Thread& thread, Value) -> Result<Hash> { return thread.raise(Exc::TypeError, "unhashable type"); };
}};

Result<void> drop_union(Thread& thread, Type& type) {
    type.slots.set_both(BinaryOp::Or, nullptr);
    type.slots.in_place[BinaryOp::Or] = nullptr;
    return remove_names(thread, type, "__or__ __ror__ __ior__ __reversed__");
}

}  // namespace

Result<Owned> native_get_slice(Thread& thread, Value self, Value start, Value stop) {
    return native_ancestor(type_of(thread, self)).slots.get_item(thread, self, TRY(from_zero(thread, start, stop)));
}

Result<Owned> get_simple_slice(Thread& thread, Value container, Value start, Value stop) {
    Str& name = thread.name<"__getslice__">();
    if (!uses_bounds(thread, container, start, stop, name))
        return get_item(thread, container, make<Slice>(thread, start, stop, None));
    SimpleSlice bounds = TRY(SimpleSlice::of(thread, container, start, stop));
    TRY(thread.check_stack(" while calling a Python object"));
    if (Owned method = TRY(find_special(thread, container, name)))
        return call(thread, method, bounds.start, bounds.stop);
    return get_item(thread, container, make<Slice>(thread, bounds.start, bounds.stop, None));
}

Result<void> set_simple_slice(Thread& thread, Value container, Value start, Value stop, Value value) {
    Str& name = value ? thread.name<"__setslice__">() : thread.name<"__delslice__">();
    if (!uses_bounds(thread, container, start, stop, name))
        return set_item(thread, container, make<Slice>(thread, start, stop, None), value);
    SimpleSlice bounds = TRY(SimpleSlice::of(thread, container, start, stop));
    TRY(thread.check_stack(" while calling a Python object"));
    Owned method = TRY(find_special(thread, container, name));
    if (!method)
        return set_item(thread, container, make<Slice>(thread, bounds.start, bounds.stop, None), value);
    TRY(value ? call(thread, method, bounds.start, bounds.stop, value)
              : call(thread, method, bounds.start, bounds.stop));
    return {};
}

Result<void> sort_list(Thread& thread, List& list, Value comparison, Value key, bool reverse) {
    if (comparison.is_none())
        return list.sort(thread, key, reverse);
    return list.sort(thread, NativeFunction::create(thread, key_maker, Tuple::of(thread, {comparison, key})), reverse);
}

Result<void> install_containers(Thread& thread) {
    Type& dict = thread.type(Kind::Dict);
    Type& xrange = thread.type(Kind::Range);
    thread.state<Inherited>() = {{&definition_of(thread, dict, "keys"), &definition_of(thread, dict, "values"),
                                  &definition_of(thread, dict, "items")},
                                 xrange.slots,
                                 thread.type(Kind::Tuple).slots.construct};
    TRY(amend_type(thread, thread.type(Kind::List), list_changes));
    TRY(remove_names(thread, thread.type(Kind::List), "clear copy"));
    TRY(amend_type(thread, thread.type(Kind::Tuple), tuple_changes));
    TRY(amend_type(thread, dict, dict_changes));
    TRY(drop_union(thread, dict));
    Type& proxy = type_of(thread, TRY(make_mapping_proxy(thread, dict.dict)));
    TRY(amend_type(thread, proxy, proxy_changes));
    TRY(drop_union(thread, proxy));

    TRY(amend_type(thread, xrange, xrange_changes));
    xrange.slots.compare = thread.type(Kind::Object).slots.compare;
    xrange.slots.hash = thread.type(Kind::Object).slots.hash;
    TRY(remove_names(
        thread, xrange,
        "__nonzero__ __contains__ __lt__ __le__ __eq__ __ne__ __gt__ __ge__ __hash__ count index start stop step"));
    return amend_type(thread, thread.type(Kind::Slice), slice_changes);
}

}  // namespace pycore::python2
