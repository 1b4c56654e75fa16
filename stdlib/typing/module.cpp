// The _typing module, with TypeAliasType, Generic and NoDefault.
#include "pycore/frame.h"
#include "typing.h"

namespace pycore::typing {
namespace {

struct State {
    Owned no_default;
    Owned generic;
};

constexpr MethodDef no_default_methods[] = {
    method<"__new__(cls, /)", [](Thread& thread, Type&) { return no_default(thread); }>("Gives the one instance."),
    method<"__reduce__(self, /)", [](Thread&, Value) { return "NoDefault"; }>(
        "Gives the name, by which it is pickled."),
};

constinit const TypeSpec no_default_spec{
    .name = "NoDefaultType",
    .doc = "The type of NoDefault, which is the default of a type parameter that has none.",
    .methods = no_default_methods,
    .slots = [](Slots& slots) {
        slots.repr = [](Thread& thread, Value) -> Result<Ref<Str>> { return Str::from(thread, "typing.NoDefault"); };
    }};

struct TypeAlias : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(parameters, meaning.value, meaning.evaluate, module); }

    Ref<Str> name;
    Ref<Tuple> parameters;
    Deferred meaning;
    Owned module;
};

Result<Ref<TypeAlias>> new_alias(Thread& thread, Type&, Str& name, Value value, Value parameters) {
    if (!parameters.is<Tuple>())
        return thread.raise(Exc::TypeError, "type_params must be a tuple");
    Ref<TypeAlias> alias = make<TypeAlias>(thread);
    alias->name = name;
    alias->parameters = parameters.as<Tuple>();
    alias->meaning.value = value;
    alias->module = calling_module(thread);
    return alias;
}

Result<Owned> declare_alias(Thread& thread, Str& name, Value parameters, Function& evaluate) {
    Ref<TypeAlias> alias = TRY(new_alias(thread, thread.type<TypeAlias>(), name, Value{},
                                         parameters.is_none() ? *thread.builtins.empty_tuple : parameters));
    alias->meaning.evaluate = evaluate;
    alias->module = evaluate.module;
    return alias;
}

Result<Owned> get_value(Thread& thread, TypeAlias& self) { return self.meaning.get(thread, None); }
Result<Ref<Tuple>> get_parameters(Thread& thread, TypeAlias& self) {
    return with_variadics_unpacked(thread, *self.parameters);
}

Result<Owned> subscript_alias(Thread& thread, Value self, Value key) {
    if (self.as<TypeAlias>().parameters->length() == 0)
        return thread.raise(Exc::TypeError, "Only generic type aliases are subscriptable");
    return make_generic_alias(thread, self, key);
}

constexpr MethodDef alias_methods[] = {
    method<"__new__(cls, /, name, value, *, type_params=())", new_alias>("Makes a type alias."),
    method<"__reduce__(self, /)", [](Thread&, TypeAlias& self) { return self.name; }>(
        "Gives the name, by which it is pickled."),
};

constexpr PropertyDef alias_properties[] = {
    field<&TypeAlias::name>("__name__"),        field<&TypeAlias::parameters>("__type_params__"),
    field<&TypeAlias::module>("__module__"),    property<get_value>("__value__"),
    property<get_parameters>("__parameters__"),
};

constinit const TypeSpec TypeAlias::spec{
    .name = "typing.TypeAliasType",
    .doc = "What a `type` statement makes. Its value is worked out when it is first read.",
    .layout = &layout_of<TypeAlias>,
    .flags = IsMapping,
    .methods = alias_methods,
    .properties = alias_properties,
    .slots = [](Slots& slots) {
        slots.repr = [](Thread&, Value self) -> Result<Ref<Str>> { return self.as<TypeAlias>().name; };
        slots.get_item = subscript_alias;
        slots.set_both(BinaryOp::Or, make_union);
    }};

template <FixedString Function>
Result<Owned> forward_to_typing(Thread& thread, Value cls, Args args) {
    return call_with_self(thread, TRY(import_attr(thread, "typing", Function.view())), cls, args);
}

constexpr MethodDef generic_methods[] = {
    class_method<"__class_getitem__(cls, /, *args, **kwargs)", forward_to_typing<"_generic_class_getitem">>(
        "Gives the class with type arguments."),
    class_method<"__init_subclass__(cls, /, *args, **kwargs)", forward_to_typing<"_generic_init_subclass">>(
        "Collects a subclass's type parameters."),
};

// A class rather than a native type, so that deriving from it changes nothing about how instances are made or pickled.
Result<Owned> make_generic_class(Thread& thread) {
    Ref<Dict> body = make<Dict>(thread);
    TRY(body->set_name(thread, "__module__", Str::from(thread, "typing")));
    TRY(body->set_name(thread, "__doc__", Str::from(thread, "The base of classes that have type parameters.")));
    TRY(body->set_name(thread, "__slots__", Tuple::empty(thread)));
    Owned generic = TRY(call(thread, thread.type(Kind::Type), intern(thread, "Generic"), Tuple::empty(thread), body));
    Type& type = generic.as<Type>();
    TRY(type.define(thread, "__slots__", Value{}));
    for (const MethodDef& def : generic_methods)
        TRY(type.define(thread, def.name(), NativeFunction::create_method(thread, def, type)));
    return generic;
}

Result<Owned> generic_base(Thread& thread, const Tuple& parameters) {
    return call_typing(thread, "_GenericAlias", thread.state<State>().generic,
                       TRY(with_variadics_unpacked(thread, parameters)));
}

constexpr MethodDef functions[] = {
    method<"_idfunc(x, /)", [](Thread&, Value value) { return value; }>("Gives its argument."),
    method<"_declare_alias(name, type_params, value, /)", declare_alias>("Makes the X of `type X = ...`."),
    method<"_generic_base(type_params, /)", generic_base>("Makes the implicit base of `class C[T]`."),
};

Result<void> initialize(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    if (!state.generic) {
        state.no_default = make_as<Object>(thread, thread.type(no_default_spec));
        state.generic = TRY(make_generic_class(thread));
    }
    TRY(module.add(thread, "NoDefault", state.no_default));
    TRY(module.add(thread, "Generic", state.generic));
    TRY(module.add_type(thread, thread.type<TypeAlias>()));
    return add_type_variables(thread, module);
}

constexpr ModuleSpec module_spec{
    .name = "_typing", .doc = "Type variables, aliases and Generic.", .functions = functions, .initialize = initialize};

}  // namespace

Result<Owned> Deferred::get(Thread& thread, Value if_absent) {
    if (!value && evaluate)
        value = TRY(call(thread, Owned{evaluate}));
    return value ? value.get() : if_absent;
}

Value no_default(Thread& thread) { return thread.state<State>().no_default; }

Value calling_module(Thread& thread) { return thread.frame ? thread.frame->function->module.or_none() : None; }

}  // namespace pycore::typing

PYCORE_MODULE(pycore::typing::module_spec)
