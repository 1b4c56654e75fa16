// defaultdict. It keeps dict's slots, which call __missing__, so that what is fast for a dict is fast for it.
#include "collections.h"

namespace pycore::collections {
namespace {

struct DefaultDict : Dict {
    static const TypeSpec spec;

    void trace(Tracer& tracer) {
        Dict::trace(tracer);
        tracer(factory);
    }
    Owned factory_or_none() const { return factory.or_none(); }

    Owned factory;
};

Result<void> default_init(Thread& thread, DefaultDict& self, Args args) {
    Value factory = args.count > 0 ? args[0] : None;
    if (!factory.is_none() && !is_callable(thread, factory))
        return thread.raise(Exc::TypeError, "first argument must be callable or None");
    self.factory = factory;
    if (args.count <= 1 && !args.names)
        return {};
    Value dict_init = thread.type<Dict>().lookup(thread, thread.name<"__init__">());
    TRY(call_unbound(thread, dict_init, self, args.count > 0 ? args.without_first() : args));
    return {};
}

Result<Owned> default_missing(Thread& thread, DefaultDict& self, Value key) {
    Owned factory = self.factory_or_none();
    if (factory.is_none())
        return thread.raise_with(Exc::KeyError, key);
    Owned value = TRY(call(thread, factory));
    TRY(set_item(thread, self, key, value));
    return value;
}

Result<Owned> make_like(Thread& thread, const DefaultDict& model, Value items) {
    return call(thread, Owned{type_of(thread, model)}, model.factory_or_none(), items);
}

Result<Owned> default_copy(Thread& thread, const DefaultDict& self) { return make_like(thread, self, self); }

Result<Owned> default_reduce(Thread& thread, const DefaultDict& self) {
    Ref<Tuple> arguments = self.factory_or_none().is_none() ? Tuple::empty(thread) : pack(thread, self.factory);
    Owned items = TRY(get_iterator(thread, TRY(call_method(thread, self, thread.name<"items">()))));
    return pack(thread, type_of(thread, self), arguments, None, None, items);
}

Result<Ref<Str>> default_repr(Thread& thread, Value self) {
    Ref<Str> items = TRY(thread.type<Dict>().slots.repr(thread, self));
    Owned factory = self.as<DefaultDict>().factory_or_none();
    ReprGuard guard{thread, factory};
    Ref<Str> maker = guard.is_nested() && !factory.is_none() ? Str::from(thread, "...") : TRY(repr(thread, factory));
    return format_str(thread, "{}({}, {})", *type_of(thread, self).name, *maker, *items);
}

Result<Owned> default_or(Thread& thread, Value left, Value right) {
    if (!left.is<Dict>() || !right.is<Dict>())
        return NotImplemented;
    Owned result = TRY(make_like(thread, (left.is<DefaultDict>() ? left : right).as<DefaultDict>(), left));
    if (!result.is<Dict>())
        return thread.raise(Exc::TypeError, "a copy of a defaultdict must be a dict, not {}", TypeName{result});
    TRY(result.as<Dict>().merge(thread, right));
    return result;
}

constexpr const char* copy_doc = "Gives a new one with the same factory and items.";
constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<DefaultDict>>("Makes an empty defaultdict."),
    method<"__init__(self, /, *args, **kwargs)", default_init>("Takes the factory, then dict's arguments."),
    method<"__missing__(self, key, /)", default_missing>("Stores and gives a new default for the key."),
    method<"__copy__(self, /)", default_copy>(copy_doc),
    method<"copy(self, /)", default_copy>(copy_doc),
    method<"__reduce__(self, /)", default_reduce>(reduce_doc),
    generic_class_getitem,
};
constexpr PropertyDef properties[] = {
    writable_field<&DefaultDict::factory>("default_factory", "What is called for the value of a missing key, or None."),
};

constinit const TypeSpec DefaultDict::spec{
    .name = "collections.defaultdict",
    .doc = "defaultdict(default_factory=None, /, [...])\n\nA dict that calls a factory for the value of a missing key.",
    .layout = &layout_of<DefaultDict>,
    .base = base_type<Kind::Dict>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
    .slots =
        [](Slots& slots) {
            slots.repr = default_repr;
            slots.set_both(BinaryOp::Or, default_or);
        },
};

}  // namespace

Result<void> add_default_dict(Thread& thread, Module& module) {
    return module.add_type(thread, thread.type<DefaultDict>());
}

}  // namespace pycore::collections
