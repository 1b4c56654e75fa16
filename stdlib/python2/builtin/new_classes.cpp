// object, type and module; the slots of new-style classes; and the class statement.
#include "builtin.h"
#include "pycore/frame.h"

namespace pycore::python2 {
namespace {

struct Inherited {
    const MethodDef* object_dir;
    const MethodDef* type_dir;
    const PropertyDef* type_doc;
};

Result<Owned> compare_nothing(Thread&, Value, Value, CompareOp) { return NotImplemented; }

Result<Ref<Str>> format_object(Thread& thread, Value self, Str& specification) {
    Ref<Str> text = TRY(is_unicode(specification) ? unicode_of(thread, self) : str_of(thread, self));
    return specification.length() == 0 ? text : format_value(thread, text, specification);
}

// Surplus arguments are only deprecated if a class overrides both __new__ and __init__.
Result<void> check_surplus(Thread& thread, const Type& cls, Args args, bool is_in_new) {
    if (args.count == 0 && !args.names)
        return {};
    const char* complaint = is_in_new ? "object() takes no parameters" : "object.__init__() takes no parameters";
    bool has_new = !inherits_from_object(thread, cls, thread.name<"__new__">());
    bool has_init = !inherits_from_object(thread, cls, thread.name<"__init__">());
    if (has_new && has_init)
        return warn(thread, Exc::DeprecationWarning, complaint);
    if (is_in_new ? !has_init : !has_new)
        return thread.raise(Exc::TypeError, complaint);
    return {};
}

Result<Owned> object_new(Thread& thread, Type& cls, Args args) {
    TRY(check_surplus(thread, cls, args, true));
    return create_plain_object(thread, cls, false);
}

Result<void> object_init(Thread& thread, Value self, Args args) {
    return check_surplus(thread, type_of(thread, self), args, false);
}

constexpr MethodDef object_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", object_new>("Makes an instance of the class."),
    method<"__format__(self, format_spec, /)", format_object>("Formats str(self) as the specification says."),
};

constinit const TypeSpec object_changes{.methods = object_methods};

Result<Ref<Str>> type_repr(Thread& thread, Value self) {
    auto& type = self.as<Type>();
    return format_str(thread, "<{} '{}'>", type.has(IsClass) ? "class" : "type", *TRY(full_type_name(thread, type)));
}

Result<Owned> type_new(Thread& thread, Type& metatype, Value name, Value bases, Value body) {
    if (!bases && !body && &metatype == &thread.type(Kind::Type))
        return shown_type(thread, name);
    if (!bases || !body)
        return thread.raise(Exc::TypeError, "type() takes 1 or 3 arguments");
    if (!is_str(name) || !bases.is<Tuple>() || !body.is<Dict>()) {
        int position = !is_str(name) ? 1 : !bases.is<Tuple>() ? 2 : 3;
        return thread.raise(Exc::TypeError, "type() argument {} must be {}, not {}", position,
                            position == 1   ? "string"
                            : position == 2 ? "tuple"
                                            : "dict",
                            TypeName{position == 1   ? name
                                     : position == 2 ? bases
                                                     : body});
    }
    return create_class(thread, metatype, name.as<Str>(), bases.as<Tuple>(), body.as<Dict>(), {});
}

constexpr MethodDef type_methods[] = {
    method<"__new__(cls, /, name, bases=<unset>, dict=<unset>)", type_new>(
        "Makes a class from a name, bases and a namespace."),
};

constexpr PropertyDef type_properties[] = {
    property<[](Thread& thread, Value self) { return thread.state<Inherited>().type_doc->get(thread, self); }>(
        "__doc__"),
};

constinit const TypeSpec type_changes{
    .methods = type_methods, .properties = type_properties, .slots = [](Slots& slots) {
        slots.repr = type_repr;
        // Lib expects a class to find the six comparisons here if it has none.
        slots.compare = compare_nothing;
        slots.hash = Thread::current().type(Kind::Object).slots.hash;
    }};

Result<void> module_init(Thread& thread, Module& self, const Str& name, Value doc) {
    TRY(self.add(thread, "__name__", name));
    return self.add(thread, "__doc__", doc);
}

Result<Ref<Str>> module_repr(Thread& thread, Value self) {
    const Dict& globals = self.as<Module>().globals();
    Owned name = globals.get_name(thread.name<"__name__">());
    Owned file = globals.get_name(thread.name<"__file__">());
    const Str& shown = is_str(name) ? name.as<Str>() : thread.name<"?">();
    if (is_str(file))
        return format_str(thread, "<module '{}' from '{}'>", shown, file.as<Str>());
    return format_str(thread, "<module '{}' (built-in)>", shown);
}

constexpr MethodDef module_methods[] = {
    method<"__init__(self, /, name, doc=None)", module_init>("Sets __name__ and __doc__.")};
constinit const TypeSpec module_changes{.methods = module_methods,
                                        .slots = [](Slots& slots) { slots.repr = module_repr; }};

template <FixedString Name>
Result<Owned> call_special(Thread& thread, Value self) {
    Owned method = type_of(thread, self).lookup(thread, thread.name<Name>());
    if (!method)
        return thread.raise_with(Exc::AttributeError, thread.name<Name>());
    TRY(thread.check_stack(" while calling a Python object"));
    return call_unbound(thread, method, self, {});
}

Result<bool> dispatch_nonzero(Thread& thread, Value self) {
    Owned truth = TRY(call_special<"__nonzero__">(thread, self));
    if (!truth.is_bool() && !is_exact_int(truth))
        return thread.raise(Exc::TypeError, "__nonzero__ should return bool or int, returned {}", TypeName{truth});
    return int_sign(truth) != 0;
}

// The reprs of containers are built from bytes, so one that is unicode is encoded at once.
Result<Ref<Str>> dispatch_repr(Thread& thread, Value self) {
    return coerce_to_str(thread, TRY(dispatching_slots().repr(thread, self)));
}

bool has_rich_comparison(Thread& thread, const Type& type) {
    for (CompareOp op : {CompareOp::Less, CompareOp::LessEqual, CompareOp::Equal, CompareOp::NotEqual,
                         CompareOp::Greater, CompareOp::GreaterEqual}) {
        if (type.lookup(thread, compare_method_name(thread, op)))
            return true;
    }
    return false;
}

Result<Owned> choose_metaclass(Thread& thread, const Function& body, const Tuple& bases, const Dict& names) {
    Str& key = thread.name<"__metaclass__">();
    if (Value stated = names.get_name(key))
        return stated;
    if (bases.length() == 0) {
        Value global = body.globals->get_name(key);
        return global ? global : classobj_type(thread);
    }
    Owned claimed = TRY(find_attr(thread, bases[0], thread.name<"__class__">()));
    return claimed ? claimed : Owned{shown_type(thread, bases[0])};
}

// A base that is not a class is a common slip, and the bare message would be a puzzle.
Raised blame_metaclass(Thread& thread) {
    if (!thread.exception_is(Exc::TypeError) || thread.exception->traceback)
        return {};
    Ref<Exception> error = thread.take_exception();
    if (error->args && error->args->length() == 1 && is_str((*error->args)[0])) {
        Ref<Str> message =
            TRY(format_str(thread, "Error when calling the metaclass bases\n    {}", (*error->args)[0].as<Str>()));
        error->args = Tuple::of(thread, {message});
    }
    return thread.restore(std::move(error));
}

}  // namespace

void adjust_slots(Thread& thread, Type& type) {
    if (type.has(HasOwnModel))
        return fill_classic_slots(thread, type);
    Slots& slots = type.slots;
    const Slots& native = native_ancestor(type).slots;
    if (slots.truth == dispatching_slots().truth)
        slots.truth = dispatch_nonzero;
    if (slots.repr == dispatching_slots().repr)
        slots.repr = dispatch_repr;
    // With object's slot, the opcodes would compare by identity. Some native types have slots that no method shows.
    if (Value method = type.lookup(thread, thread.name<"__cmp__">()); method && !method.is<NativeFunction>())
        slots.compare = dispatching_slots().compare;
    else if (!has_rich_comparison(thread, type))
        slots.compare = native.compare;
    if (!slots.iter && type.instance_kind == Kind::Str && slots.get_item == native.get_item)
        slots.iter = native.iter;
    if (!slots.get_buffer)
        slots.get_buffer = native.get_buffer;
}

Result<Owned> build_class(Thread& thread, Args args) {
    if (args.count < 2 || args.names || !args[0].is<Function>())
        return thread.raise(Exc::TypeError, "__build_class__ takes a function, a name and any bases");
    auto& body = args[0].as<Function>();
    Ref<Tuple> bases = TRY(Tuple::from(thread, args.positional().subspan(2)));
    Ref<Dict> names = make<Dict>(thread);
    TRY(run_class_body(thread, body, names));
    Owned assigned = TRY(names->pop(thread, thread.name<"__static_attributes__">()));
    Result<Owned> made = call(thread, TRY(choose_metaclass(thread, body, *bases, *names)), args[1], bases, names);
    if (made.failed())
        return blame_metaclass(thread);
    if (auto* cls = made.value().as_if<Type>(); cls && cls->has(IsClass) && assigned.is<Tuple>())
        expect_attribute_names(thread, *cls, assigned.as<Tuple>());
    return made;
}

Result<Ref<List>> attribute_names(Thread& thread, Value object) {
    if (Owned method = TRY(find_special(thread, object, thread.name<"__dir__">()))) {
        Owned names = TRY(call(thread, method));
        if (!names.is<List>())
            return thread.raise(Exc::TypeError, "__dir__() must return a list, not {}", TypeName{names});
        return std::move(names).cast<List>();
    }
    if (object.is<Module>()) {
        Owned names = TRY(get_attr(thread, object, thread.name<"__dict__">()));
        if (!names.is<Dict>())
            return thread.raise(Exc::TypeError, "{}.__dict__ is not a dictionary",
                                StrOf{TRY(get_attr(thread, object, "__name__"))});
        return List::from_iterable(thread, names);
    }
    const auto& inherited = thread.state<Inherited>();
    return TRY(call_definition(thread, object.is<Type>() ? *inherited.type_dir : *inherited.object_dir, object))
        .cast<List>();
}

Result<void> install_new_classes(Thread& thread) {
    constexpr std::string_view rich_comparisons = "__lt__ __le__ __eq__ __ne__ __gt__ __ge__";
    Type& object = thread.type(Kind::Object);
    Type& type = thread.type(Kind::Type);
    thread.state<Inherited>() = {&definition_of(thread, object, "__dir__"), &definition_of(thread, type, "__dir__"),
                                 type.dict->get_name(thread, "__doc__").as<NativeProperty>().def};

    static constinit const TypeSpec no_comparison{.slots = [](Slots& slots) { slots.compare = compare_nothing; }};
    TRY(amend_type(thread, object, no_comparison));
    TRY(amend_type(thread, object, object_changes));
    TRY(object.define(thread, "__init__", wrap_initializer(thread, object, object_init)));
    TRY(remove_names(thread, object, rich_comparisons));
    TRY(remove_names(thread, object, "__dir__ __getstate__ __init_subclass__"));
    TRY(remove_names(thread, thread.type(Kind::None), rich_comparisons));
    TRY(remove_names(thread, thread.type(Kind::None), "__nonzero__"));
    thread.type(Kind::NotImplemented).slots.truth = nullptr;
    for (Kind kind : {Kind::NotImplemented, Kind::Ellipsis})
        TRY(remove_names(thread, thread.type(kind), "__nonzero__ __reduce__"));

    TRY(amend_type(thread, type, type_changes));
    type.slots.set_both(BinaryOp::Or, nullptr);
    TRY(remove_names(thread, type, "__annotations__ __dir__ __or__ __ror__ __prepare__ __type_params__"));
    TRY(amend_type(thread, thread.type(Kind::Module), module_changes));
    TRY(remove_names(thread, thread.type(Kind::Module), "__annotations__ __dir__"));
    return remove_names(thread, thread.type(Kind::Traceback), "__dir__");
}

}  // namespace pycore::python2
