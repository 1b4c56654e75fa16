// types.GenericAlias
#include <algorithm>

#include "generics.h"
#include "pycore/constructors.h"
#include "pycore/items.h"

namespace pycore::builtins {
namespace {

// Every other attribute is the origin's.
constexpr std::string_view own_attributes[] = {"__class__",
                                               "__bases__",
                                               "__origin__",
                                               "__args__",
                                               "__unpacked__",
                                               "__parameters__",
                                               "__typing_unpacked_tuple_args__",
                                               "__mro_entries__",
                                               "__reduce_ex__",
                                               "__reduce__",
                                               "__copy__",
                                               "__deepcopy__"};

Ref<GenericAlias> create(Thread& thread, Type& type, Value origin, Value arguments, bool is_starred = false) {
    Ref<GenericAlias> alias = make_as<GenericAlias>(thread, type);
    alias->origin = origin;
    alias->arguments = arguments.is<Tuple>() ? arguments.as<Tuple>() : pack(thread, arguments);
    alias->is_starred = is_starred;
    return alias;
}

Result<Owned> construct(Thread& thread, Type& cls, Args args) {
    TRY(refuse_keywords(thread, "GenericAlias", args));
    TRY(expect_positional(thread, "GenericAlias", args, 2, 2));
    return create(thread, cls, args[0], args[1]);
}

Result<void> append_arguments(Thread& thread, StrBuilder& text, const Tuple& arguments, bool is_outermost) {
    for (Index position = 0; position < arguments.length(); ++position) {
        Value argument = arguments[position];
        TRY(text.append(position ? ", " : ""));
        if (is_outermost && argument.is_exact<List>()) {
            TRY(text.append("["));
            TRY(append_arguments(thread, text, *TRY(Tuple::from_iterable(thread, argument)), false));
            TRY(text.append("]"));
        } else {
            TRY(argument == Value::ellipsis() ? text.append("...") : append_type(thread, text, argument));
        }
    }
    return {};
}

Result<Ref<Str>> alias_repr(Thread& thread, Value self) {
    const auto& alias = self.as<GenericAlias>();
    StrBuilder text{thread};
    TRY(text.append(alias.is_starred ? "*" : ""));
    TRY(append_type(thread, text, alias.origin));
    TRY(text.append(alias.arguments->length() == 0 ? "[()" : "["));
    TRY(append_arguments(thread, text, *alias.arguments, true));
    TRY(text.append("]"));
    return text.finish();
}

Result<Hash> alias_hash(Thread& thread, Value self) {
    TRY(thread.check_stack());
    Hash mixed =
        TRY(hash(thread, self.as<GenericAlias>().origin)) ^ TRY(hash(thread, self.as<GenericAlias>().arguments));
    return mixed == -1 ? -2 : mixed;
}

Result<Owned> alias_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<GenericAlias>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    const auto& left = self.as<GenericAlias>();
    const auto& right = other.as<GenericAlias>();
    bool equal = left.is_starred == right.is_starred && TRY(same_or_equal(thread, left.origin, right.origin)) &&
                 TRY(same_or_equal(thread, left.arguments, right.arguments));
    return Value::boolean(equal == (op == CompareOp::Equal));
}

Result<Owned> alias_call(Thread& thread, Value self, Args args) {
    TRY(thread.check_stack());
    Owned instance = TRY(call_with(thread, self.as<GenericAlias>().origin, args));
    if (set_attr(thread, instance, thread.name<"__orig_class__">(), self).failed() &&
        !thread.catch_exception(Exc::AttributeError) && !thread.catch_exception(Exc::TypeError))
        return Raised{};
    return instance;
}

Result<Owned> alias_get_attr(Thread& thread, Value self, Str& name) {
    if (std::ranges::any_of(own_attributes, [&](std::string_view own) { return name.equals(own); }))
        return object_get_attr(thread, self, name);
    TRY(thread.check_stack());
    return get_attr(thread, self.as<GenericAlias>().origin, name);
}

Result<Owned> alias_get_item(Thread& thread, Value self, Value key) {
    auto& alias = self.as<GenericAlias>();
    return create(thread, thread.type<GenericAlias>(), alias.origin, TRY(alias.substitute(thread, key)),
                  alias.is_starred);
}

// Gives the starred form once, which is how `*tuple[int]` gets its value.
struct AliasIterator : Object {
    static const TypeSpec spec;
    explicit AliasIterator(GenericAlias& plain) : alias{plain} {}
    void trace(Tracer& tracer) { tracer(alias); }
    Ref<GenericAlias> alias;
};

Result<Owned> next_alias(Thread& thread, Value self) {
    Ref<GenericAlias> alias = std::move(self.as<AliasIterator>().alias);
    return alias ? create(thread, thread.type<GenericAlias>(), alias->origin, alias->arguments, true)
                 : Ref<GenericAlias>{};
}

Result<Owned> reduce_iterator(Thread& thread, AliasIterator& self) {
    Owned iter = TRY(find_builtin(thread, thread.name<"iter">()));
    return pack(thread, iter, self.alias ? pack(thread, self.alias) : pack(thread, Tuple::empty(thread)));
}

constexpr MethodDef iterator_methods[] = {
    method<"__reduce__(self, /)", reduce_iterator>("Says how to pickle the iterator.")};

constinit const TypeSpec AliasIterator::spec{.name = "generic_alias_iterator",
                                             .layout = &layout_of<AliasIterator>,
                                             .methods = iterator_methods,
                                             .slots = [](Slots& slots) {
                                                 slots.iter = iterate_self;
                                                 slots.next = next_alias;
                                             }};

Result<Owned> reduce(Thread& thread, GenericAlias& self) {
    if (!self.is_starred)
        return pack(thread, type_of(thread, self), pack(thread, self.origin, self.arguments));
    Ref<GenericAlias> plain = create(thread, thread.type<GenericAlias>(), self.origin, self.arguments);
    return pack(thread, TRY(import_attr(thread, "builtins", "next")),
                pack(thread, make<AliasIterator>(thread, *plain)));
}

Result<Owned> list_attributes(Thread& thread, GenericAlias& self) {
    Owned names = TRY(call(thread, TRY(import_attr(thread, "builtins", "dir")), self.origin));
    for (std::string_view own : own_attributes) {
        if (Ref<Str> name = intern(thread, own); own != "__bases__" && !TRY(contains(thread, names, name)))
            TRY(call_method(thread, names, "append", name));
    }
    return names;
}

Ref<Tuple> mro_entries(Thread& thread, GenericAlias& self, Value) { return pack(thread, self.origin); }

Result<void> refuse_instance_check(Thread& thread, Value, Value) {
    return thread.raise(Exc::TypeError, "isinstance() argument 2 cannot be a parameterized generic");
}

Result<void> refuse_subclass_check(Thread& thread, Value, Value) {
    return thread.raise(Exc::TypeError, "issubclass() argument 2 cannot be a parameterized generic");
}

Result<Ref<Tuple>> get_parameters(Thread& thread, GenericAlias& self) { return self.type_parameters(thread); }
Value get_arguments(Thread&, GenericAlias& self) { return self.arguments; }

Value unpacked_tuple_arguments(Thread& thread, GenericAlias& self) {
    return self.is_starred && self.origin == thread.type(Kind::Tuple) ? self.arguments : None;
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", construct>("Makes an alias from an origin and its arguments."),
    method<"__mro_entries__(self, bases, /)", mro_entries>("Puts the origin in the alias's place among bases."),
    method<"__instancecheck__(self, instance, /)", refuse_instance_check>("Refuses: arguments cannot be checked."),
    method<"__subclasscheck__(self, subclass, /)", refuse_subclass_check>("Refuses: arguments cannot be checked."),
    method<"__reduce__(self, /)", reduce>("Says how to pickle the alias."),
    method<"__dir__(self, /)", list_attributes>("Lists the origin's attributes and the alias's own."),
};

constexpr PropertyDef properties[] = {
    field<&GenericAlias::origin>("__origin__"),
    property<get_arguments>("__args__"),
    field<&GenericAlias::is_starred>("__unpacked__"),
    property<get_parameters>("__parameters__", "The type variables among the arguments."),
    property<unpacked_tuple_arguments>("__typing_unpacked_tuple_args__"),
};

}  // namespace

constinit const TypeSpec GenericAlias::spec{
    .name = "types.GenericAlias",
    .doc = "GenericAlias(origin, args, /)\n--\n\nA class with type arguments, such as list[int].",
    .layout = &layout_of<GenericAlias>,
    .flags = Subclassable | WeaklyReferenceable | IsMapping,
    .methods = methods,
    .properties = properties,
    .slots = [](Slots& slots) {
        slots.repr = alias_repr;
        slots.hash = alias_hash;
        slots.compare = alias_compare;
        slots.call = alias_call;
        slots.get_attr = alias_get_attr;
        slots.get_item = alias_get_item;
        slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
            return make<AliasIterator>(thread, self.as<GenericAlias>());
        };
        slots.set_both(BinaryOp::Or, new_union);
    }};

Result<Owned> new_generic_alias(Thread& thread, Value origin, Value arguments) {
    return create(thread, thread.type<GenericAlias>(), origin, arguments);
}

}  // namespace pycore::builtins
