// TypeVar, ParamSpec and TypeVarTuple, which share a layout.
#include "typing.h"

namespace pycore::typing {
namespace {

struct Variance {
    bool is_covariant = false;
    bool is_contravariant = false;
    bool is_inferred = false;
};

struct Variable : Object {
    void trace(Tracer& tracer) {
        tracer(bound.value, bound.evaluate, constraints.value, constraints.evaluate, fallback.value, fallback.evaluate);
    }

    Ref<Str> name;
    Deferred bound;
    Deferred constraints;
    Deferred fallback;
    Variance variance;
};

// `P.args` or `P.kwargs`.
struct ParamSpecPart : Object {
    explicit ParamSpecPart(Owned of) : origin{std::move(of)} {}
    void trace(Tracer& tracer) { tracer(origin); }
    Owned origin;
};

extern const TypeSpec type_var_spec;
extern const TypeSpec param_spec_spec;
extern const TypeSpec type_var_tuple_spec;
extern const TypeSpec args_spec;
extern const TypeSpec kwargs_spec;

bool is_a(Thread& thread, Value value, const TypeSpec& spec) { return &type_of(thread, value) == &thread.type(spec); }

Ref<Variable> declare(Thread& thread, const TypeSpec& spec, Str& name) {
    Ref<Variable> variable = make_as<Variable>(thread, thread.type(spec));
    variable->name = name;
    variable->variance.is_inferred = true;
    return variable;
}

Result<Ref<Variable>> construct(Thread& thread, const TypeSpec& spec, Str& name, Value fallback, Value bound = None,
                                Variance variance = {}) {
    if (variance.is_covariant && variance.is_contravariant)
        return thread.raise(Exc::ValueError, "Bivariant types are not supported.");
    if (variance.is_inferred && (variance.is_covariant || variance.is_contravariant))
        return thread.raise(Exc::ValueError, "Variance cannot be specified with infer_variance.");
    Ref<Variable> variable = declare(thread, spec, name);
    variable->variance = variance;
    if (fallback != no_default(thread))
        variable->fallback.value = fallback;
    if (!bound.is_none())
        variable->bound.value =
            TRY(call_typing(thread, "_type_check", bound, Str::from(thread, "Bound must be a type.")));
    TRY(set_attr(thread, variable, "__module__", calling_module(thread)));
    return variable;
}

Result<Owned> new_type_var(Thread& thread, Type&, Str& name, Args constraints, Value bound, Value fallback,
                           bool is_covariant, bool is_contravariant, bool is_inferred) {
    Ref<Variable> variable =
        TRY(construct(thread, type_var_spec, name, fallback, bound, {is_covariant, is_contravariant, is_inferred}));
    if (constraints.count == 1)
        return thread.raise(Exc::TypeError, "A single constraint is not allowed");
    if (constraints.count > 0 && !bound.is_none())
        return thread.raise(Exc::TypeError, "Constraints cannot be combined with bound=...");
    variable->constraints.value = TRY(Tuple::from(thread, constraints.positional()));
    return variable;
}

Result<Owned> new_param_spec(Thread& thread, Type&, Str& name, Value bound, Value fallback, bool is_covariant,
                             bool is_contravariant, bool is_inferred) {
    return construct(thread, param_spec_spec, name, fallback, bound, {is_covariant, is_contravariant, is_inferred});
}

Result<Owned> new_type_var_tuple(Thread& thread, Type&, Str& name, Value fallback) {
    return construct(thread, type_var_tuple_spec, name, fallback);
}

Value get_name(Thread&, Value self) { return self.as<Variable>().name; }
Result<Owned> get_bound(Thread& thread, Value self) { return self.as<Variable>().bound.get(thread, None); }
Result<Owned> get_default(Thread& thread, Value self) {
    return self.as<Variable>().fallback.get(thread, no_default(thread));
}
Result<Owned> get_constraints(Thread& thread, Value self) {
    return self.as<Variable>().constraints.get(thread, Tuple::empty(thread));
}
template <bool Variance::* Which>
bool get_variance(Thread&, Value self) {
    return self.as<Variable>().variance.*Which;
}
bool has_default(Thread&, Value self) { return self.as<Variable>().fallback.is_given(); }

Result<Ref<Str>> repr_with_variance(Thread& thread, Value self) {
    auto [is_covariant, is_contravariant, is_inferred] = self.as<Variable>().variance;
    return format_str(thread, "{}{}",
                      is_inferred        ? ""
                      : is_covariant     ? "+"
                      : is_contravariant ? "-"
                                         : "~",
                      *self.as<Variable>().name);
}

Result<void> refuse_as_base(Thread& thread, Value self, Value) {
    return thread.raise(Exc::TypeError, "Cannot subclass an instance of {}", *type_of(thread, self).name);
}

template <FixedString Function>
Result<Owned> substitute(Thread& thread, Value self, Value argument) {
    return call_typing(thread, Function.view(), self, argument);
}

Result<void> refuse_substitution(Thread& thread, Value, Value) {
    return thread.raise(Exc::TypeError, "Substitution of bare TypeVarTuple is not supported");
}

template <FixedString Function>
Result<Owned> prepare(Thread& thread, Value self, Value alias, Value arguments) {
    return call_typing(thread, Function.view(), self, alias, arguments);
}

// Adds the default if the arguments stop just short of this variable.
Result<Owned> prepare_type_var(Thread& thread, Value self, Value alias, Value arguments) {
    Owned parameters = TRY(get_attr(thread, alias, "__parameters__"));
    Index position = TRY(to_index(thread, TRY(call_method(thread, parameters, "index", self))));
    Index count = TRY(length(thread, arguments));
    if (position < count)
        return arguments;
    if (position == count && has_default(thread, self))
        return binary(thread, BinaryOp::Add, arguments, pack(thread, TRY(get_default(thread, self))));
    return thread.raise(Exc::TypeError, "Too few arguments for {}; actual {}, expected at least {}", StrOf{alias},
                        count, position + 1);
}

void set_variable_slots(Slots& slots) {
    slots.repr = repr_with_variance;
    slots.set_both(BinaryOp::Or, substitute<"_make_union">);
}

// One that syntax made has no __module__ of its own.
Result<void> define_module(Thread& thread, Type& type) {
    return type.define(thread, "__module__", intern(thread, "typing"));
}

Result<Owned> unpacked(Thread& thread, Value variadic) {
    return get_item(thread, TRY(import_attr(thread, "typing", "Unpack")), variadic);
}

template <const TypeSpec& Spec>
Owned get_part(Thread& thread, Value self) {
    return make_as<ParamSpecPart>(thread, thread.type(Spec), self);
}

Owned new_part(Thread& thread, Type& cls, Value origin) { return make_as<ParamSpecPart>(thread, cls, origin); }

void set_part_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value self) {
        Value origin = self.as<ParamSpecPart>().origin;
        const char* part = is_a(thread, self, args_spec) ? "args" : "kwargs";
        return is_a(thread, origin, param_spec_spec) ? format_str(thread, "{}.{}", *origin.as<Variable>().name, part)
                                                     : format_str(thread, "{}.{}", Repr{origin}, part);
    };
    slots.compare = [](Thread& thread, Value self, Value other, CompareOp op) -> Result<Owned> {
        if (&type_of(thread, self) != &type_of(thread, other) || (op != CompareOp::Equal && op != CompareOp::NotEqual))
            return NotImplemented;
        return compare(thread, op, self.as<ParamSpecPart>().origin, other.as<ParamSpecPart>().origin);
    };
}

constexpr const char* substitute_doc = "Checks the argument that replaces this variable.";
constexpr const char* prepare_doc = "Arranges an alias's arguments so that one stands for this variable.";
constexpr MethodDef reduce_method = method<"__reduce__(self, /)", get_name>("Gives the name, by which it is pickled.");
constexpr MethodDef has_default_method = method<"has_default(self, /)", has_default>("Tells whether it has a default.");
constexpr MethodDef mro_entries_method =
    method<"__mro_entries__(self, bases, /)", refuse_as_base>("Refuses to be a base class.");

constexpr MethodDef type_var_methods[] = {
    method<"__new__(cls, /, name, *constraints, bound=None, default=<unset>, covariant=False, contravariant=False, "
           "infer_variance=False)",
           new_type_var>("Makes a type variable."),
    method<"__typing_subst__(self, arg, /)", substitute<"_typevar_subst">>(substitute_doc),
    method<"__typing_prepare_subst__(self, alias, args, /)", prepare_type_var>(prepare_doc),
    reduce_method,
    has_default_method,
    mro_entries_method};

constexpr MethodDef param_spec_methods[] = {
    method<"__new__(cls, /, name, *, bound=None, default=<unset>, covariant=False, contravariant=False, "
           "infer_variance=False)",
           new_param_spec>("Makes a variable for a parameter list."),
    method<"__typing_subst__(self, arg, /)", substitute<"_paramspec_subst">>(substitute_doc),
    method<"__typing_prepare_subst__(self, alias, args, /)", prepare<"_paramspec_prepare_subst">>(prepare_doc),
    reduce_method,
    has_default_method,
    mro_entries_method};

constexpr MethodDef type_var_tuple_methods[] = {
    method<"__new__(cls, /, name, *, default=<unset>)", new_type_var_tuple>("Makes a variable for several types."),
    method<"__typing_subst__(self, arg, /)", refuse_substitution>("Refuses: only the unpacked form is replaced."),
    method<"__typing_prepare_subst__(self, alias, args, /)", prepare<"_typevartuple_prepare_subst">>(prepare_doc),
    reduce_method,
    has_default_method,
    mro_entries_method};

constexpr MethodDef part_methods[] = {
    method<"__new__(cls, /, origin)", new_part>("Makes the annotation for a ParamSpec."), mro_entries_method};

constexpr PropertyDef name_property = property<get_name>("__name__");
constexpr PropertyDef default_property = property<get_default>("__default__");
constexpr PropertyDef bound_property = property<get_bound>("__bound__");
constexpr PropertyDef covariant_property = property<get_variance<&Variance::is_covariant>>("__covariant__");
constexpr PropertyDef contravariant_property = property<get_variance<&Variance::is_contravariant>>("__contravariant__");
constexpr PropertyDef inferred_property = property<get_variance<&Variance::is_inferred>>("__infer_variance__");

constexpr PropertyDef type_var_properties[] = {name_property,
                                               default_property,
                                               bound_property,
                                               covariant_property,
                                               contravariant_property,
                                               inferred_property,
                                               property<get_constraints>("__constraints__")};
constexpr PropertyDef param_spec_properties[] = {name_property,
                                                 default_property,
                                                 bound_property,
                                                 covariant_property,
                                                 contravariant_property,
                                                 inferred_property,
                                                 property<get_part<args_spec>>("args", "Annotates *args."),
                                                 property<get_part<kwargs_spec>>("kwargs", "Annotates **kwargs.")};
constexpr PropertyDef type_var_tuple_properties[] = {name_property, default_property};
constexpr PropertyDef part_properties[] = {field<&ParamSpecPart::origin>("__origin__")};

constinit const TypeSpec type_var_spec{.name = "typing.TypeVar",
                                       .doc = "A variable that stands for a type.",
                                       .layout = &layout_of<Variable>,
                                       .flags = HasDict | WeaklyReferenceable,
                                       .methods = type_var_methods,
                                       .properties = type_var_properties,
                                       .slots = set_variable_slots};

constinit const TypeSpec param_spec_spec{.name = "typing.ParamSpec",
                                         .doc = "A variable that stands for the parameters of a callable.",
                                         .layout = &layout_of<Variable>,
                                         .flags = HasDict | WeaklyReferenceable,
                                         .methods = param_spec_methods,
                                         .properties = param_spec_properties,
                                         .slots = set_variable_slots};

constinit const TypeSpec type_var_tuple_spec{
    .name = "typing.TypeVarTuple",
    .doc = "A variable that stands for any number of types.",
    .layout = &layout_of<Variable>,
    .flags = HasDict | WeaklyReferenceable,
    .methods = type_var_tuple_methods,
    .properties = type_var_tuple_properties,
    .slots = [](Slots& slots) {
        slots.repr = [](Thread&, Value self) -> Result<Ref<Str>> { return self.as<Variable>().name; };
        slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
            return get_iterator(thread, pack(thread, TRY(unpacked(thread, self))));
        };
    }};

constinit const TypeSpec args_spec{.name = "typing.ParamSpecArgs",
                                   .doc = "The positional part of a ParamSpec.",
                                   .layout = &layout_of<ParamSpecPart>,
                                   .flags = WeaklyReferenceable,
                                   .methods = part_methods,
                                   .properties = part_properties,
                                   .slots = set_part_slots};

constinit const TypeSpec kwargs_spec{.name = "typing.ParamSpecKwargs",
                                     .doc = "The keyword part of a ParamSpec.",
                                     .layout = &layout_of<ParamSpecPart>,
                                     .flags = WeaklyReferenceable,
                                     .methods = part_methods,
                                     .properties = part_properties,
                                     .slots = set_part_slots};

Owned declare_type_var(Thread& thread, Str& name, Value bound, Value constraints) {
    Ref<Variable> variable = declare(thread, type_var_spec, name);
    variable->bound.evaluate = bound.is_none() ? Value{} : bound;
    variable->constraints.evaluate = constraints.is_none() ? Value{} : constraints;
    return variable;
}

template <const TypeSpec& Spec>
Owned declare_plain(Thread& thread, Str& name) {
    return declare(thread, Spec, name);
}

Result<Owned> declare_default(Thread& thread, Value variable, Value evaluate) {
    if (type_of(thread, variable).layout != &layout_of<Variable>)
        return thread.raise(Exc::TypeError, "Expected a type param, got {}", Repr{variable});
    variable.as<Variable>().fallback = {.value = {}, .evaluate = evaluate};
    return variable;
}

// What the core's intrinsics call. A bound, constraints or a default comes as a function that gives it.
constexpr MethodDef declarations[] = {
    method<"_declare_type_var(name, bound, constraints, /)", declare_type_var>("Makes the T of `def f[T]`."),
    method<"_declare_param_spec(name, /)", declare_plain<param_spec_spec>>("Makes the P of `def f[**P]`."),
    method<"_declare_type_var_tuple(name, /)", declare_plain<type_var_tuple_spec>>("Makes the Ts of `def f[*Ts]`."),
    method<"_declare_default(variable, default, /)", declare_default>("Gives a type parameter its default."),
};

}  // namespace

Result<Ref<Tuple>> with_variadics_unpacked(Thread& thread, const Tuple& parameters) {
    Ref<List> items = TRY(List::with_capacity(thread, parameters.length()));
    for (Value each : parameters)
        items->append_reserved(is_a(thread, each, type_var_tuple_spec) ? TRY(unpacked(thread, each)) : Owned{each});
    return Tuple::from(thread, items->values());
}

Result<void> add_type_variables(Thread& thread, Module& module) {
    for (const TypeSpec* spec : {&type_var_spec, &param_spec_spec, &type_var_tuple_spec, &args_spec, &kwargs_spec}) {
        TRY(define_module(thread, thread.type(*spec)));
        TRY(module.add_type(thread, thread.type(*spec)));
    }
    return add_functions(thread, module, declarations);
}

}  // namespace pycore::typing
