// The _collections module, and its two helpers for namedtuple and Counter.
#include "collections.h"
#include "pycore/records.h"

namespace pycore::collections {
namespace {

struct TupleGetter : ItemGetterLayout {
    static const TypeSpec spec;

    TupleGetter(Index index, Owned text) : ItemGetterLayout{index}, doc{std::move(text)} {}
    void trace(Tracer& tracer) { tracer(doc); }

    Owned doc;
};

Owned getter_new(Thread& thread, Type&, Index position, Value doc) { return make<TupleGetter>(thread, position, doc); }

Owned getter_reduce(Thread& thread, const TupleGetter& self) {
    return pack(thread, thread.type<TupleGetter>(), pack(thread, self.position, self.doc));
}

Result<Owned> getter_get(Thread& thread, Value self, Value instance, Value) {
    Index position = self.as<TupleGetter>().position;
    if (const Tuple* tuple = instance.as_if<Tuple>()) [[likely]] {
        if (position < 0 || position >= tuple->size)
            return thread.raise(Exc::IndexError, "tuple index out of range");
        return (*tuple)[position];
    }
    if (!instance || instance.is_none())
        return self;
    return thread.raise(Exc::TypeError, "descriptor for index '{}' for tuple subclasses doesn't apply to '{}' object",
                        position, TypeName{instance});
}

void getter_slots(Slots& slots) {
    slots.descriptor_get = getter_get;
    slots.descriptor_set = [](Thread& thread, Value, Value, Value value) -> Result<void> {
        return thread.raise(Exc::AttributeError, value ? "can't set attribute" : "can't delete attribute");
    };
    slots.repr = [](Thread& thread, Value self) {
        const auto& getter = self.as<TupleGetter>();
        return format_str(thread, "_tuplegetter({}, {})", getter.position, Repr{Owned{getter.doc.or_none()}});
    };
}

constexpr MethodDef getter_methods[] = {
    method<"__new__(cls, index, doc, /)", getter_new>("Makes a descriptor for one item of a tuple."),
    method<"__reduce__(self, /)", getter_reduce>(reduce_doc),
};
constexpr PropertyDef getter_properties[] = {writable_field<&TupleGetter::doc>("__doc__")};

constinit const TypeSpec TupleGetter::spec{
    .name = "collections._tuplegetter",
    .layout = &layout_of<TupleGetter>,
    .methods = getter_methods,
    .properties = getter_properties,
    .slots = getter_slots,
};

constexpr Value one = Value::small_int(1);

Result<void> count_in_dict(Thread& thread, Dict& counts, Value key) {
    Hash hash = TRY(hash_key(thread, key));
    DictEntry* entry = TRY(counts.find(thread, key, hash));
    if (!entry)
        return counts.add_absent(thread, key, hash, one);
    if (!entry->value.is_small_int())
        return counts.set(thread, key, hash, TRY(binary(thread, BinaryOp::Add, Owned{entry->value}, one)));
    entry->value = make_int(thread, entry->value.as_small_int() + 1);
    return {};
}

Result<void> count_elements(Thread& thread, Value mapping, Value iterable) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    auto is_dicts = [&](const Str& name) {
        return !overrides(thread, type_of(thread, mapping), thread.type<Dict>(), name);
    };
    bool is_plain = mapping.is<Dict>() && is_dicts(thread.name<"get">()) && is_dicts(thread.name<"__setitem__">());
    Owned get = is_plain ? Owned{} : TRY(get_attr(thread, mapping, thread.name<"get">()));
    while (Owned key = TRY(draw(thread, iterator))) {
        if (is_plain) {
            TRY(count_in_dict(thread, mapping.as<Dict>(), key));
        } else {
            Owned count = TRY(call(thread, get, key, Value::small_int(0)));
            TRY(set_item(thread, mapping, key, TRY(binary(thread, BinaryOp::Add, count, one))));
        }
        TRY(thread.poll());
    }
    return {};
}

constexpr MethodDef functions[] = {
    method<"_count_elements(mapping, iterable, /)", count_elements>("Adds one to the mapping's count for each item."),
};

Result<void> initialize(Thread& thread, Module& module) {
    for (auto add : {add_deque, add_default_dict, add_ordered_dict})
        TRY(add(thread, module));
    return module.add_type(thread, thread.type<TupleGetter>());
}

constexpr ModuleSpec collections_module{.name = "_collections",
                                        .doc = "The native containers of collections.",
                                        .functions = functions,
                                        .initialize = initialize};

}  // namespace

PYCORE_MODULE(collections_module)

}  // namespace pycore::collections
