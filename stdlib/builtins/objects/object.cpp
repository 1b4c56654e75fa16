// object, and the types of None, NotImplemented and Ellipsis.
#include "objects.h"

namespace pycore::builtins {
namespace {

bool has_arguments(Args args) { return args.count != 0 || args.names; }

Result<Owned> object_new(Thread& thread, Type& cls, Args args) {
    return create_plain_object(thread, cls, has_arguments(args));
}

// Surplus arguments are an error, unless only __new__ is overridden and so has taken them.
Result<void> object_init(Thread& thread, Value self, Args args) {
    if (!has_arguments(args))
        return {};
    const Type& type = type_of(thread, self);
    bool has_own_init = !inherits_from_object(thread, type, thread.name<"__init__">());
    if (has_own_init || inherits_from_object(thread, type, thread.name<"__new__">())) {
        return thread.raise(Exc::TypeError, "{}.__init__() takes exactly one argument (the instance to initialize)",
                            has_own_init ? thread.type(Kind::Object) : type);
    }
    return {};
}

Result<void> object_init_subclass(Thread& thread, Type& cls, Args args) {
    if (args.names)
        return thread.raise(Exc::TypeError, "{}.__init_subclass__() takes no keyword arguments", *cls.qualified_name);
    if (args.count != 0)
        return thread.raise(Exc::TypeError, "{}.__init_subclass__() takes no arguments ({} given)", *cls.qualified_name,
                            args.count);
    return {};
}

Result<Ref<Str>> object_repr(Thread& thread, Value self) {
    Type& type = type_of(thread, self);
    Ref<Str> name = TRY(full_type_name(thread, type));
    bool has_module = name.get() != type.qualified_name.get();
    return format_str(thread, "<{} object at {}>", has_module ? *name : *type.name, address_of(self));
}

Result<Owned> object_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (op == CompareOp::Equal)
        return self == other ? True : NotImplemented;
    if (op != CompareOp::NotEqual)
        return NotImplemented;
    Owned equal = TRY(type_of(thread, self).slots.compare(thread, self, other, CompareOp::Equal));
    return equal.is_not_implemented() ? NotImplemented : Value::boolean(!TRY(is_true(thread, equal)));
}

Result<Ref<Str>> object_format(Thread& thread, Value self, const Str& spec) {
    if (spec.length() != 0)
        return thread.raise(Exc::TypeError, "unsupported format string passed to {}.__format__", TypeName{self});
    return to_str(thread, self);
}

Index object_sizeof(Thread& thread, Value self) {
    const Shape& shape = shape_of(thread, self);
    const Layout& layout = *shape.type->layout;
    if (!self.is_object() || !layout.variable_size)
        return shape.instance_size;
    return static_cast<Index>(layout.variable_size(self.object()) + shape.field_count * sizeof(Owned));
}

Result<Ref<List>> object_dir(Thread& thread, Value self) {
    Owned own = TRY(find_attr(thread, self, thread.name<"__dict__">()));
    Ref<Dict> names = own.is<Dict>() ? TRY(own.as<Dict>().copy(thread)) : make<Dict>(thread);
    if (Owned cls = TRY(find_attr(thread, self, thread.name<"__class__">())))
        TRY(add_class_names(thread, *names, cls));
    return List::from_iterable(thread, names);
}

Value get_class(Thread& thread, Value self) { return type_of(thread, self); }

Result<void> set_class(Thread& thread, Value self, Value cls) {
    if (!cls)
        return thread.raise(Exc::TypeError, "can't delete __class__ attribute");
    if (!cls.is<Type>())
        return thread.raise(Exc::TypeError, "__class__ must be set to a class, not '{}' object", TypeName{cls});
    TRY(audit(thread, "object.__setattr__", {self, thread.name<"__class__">(), cls}));
    return assign_class(thread, self, cls.as<Type>());
}

constexpr MethodDef object_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", object_new>("Makes an instance of the class."),
    class_method<"__init_subclass__(cls, /, *args, **kwargs)", object_init_subclass>(
        "Is called when the class is subclassed, and does nothing."),
    class_method<"__subclasshook__(cls, object, /)", [](Thread&, Value, Value) { return NotImplemented; }>(
        "Lets an abstract class decide issubclass(). NotImplemented leaves it to the usual rules."),
    method<"__format__(self, format_spec, /)", object_format>("Gives str(self), and refuses any format specification."),
    method<"__sizeof__(self, /)", object_sizeof>("Gives the size of the object in bytes."),
    method<"__dir__(self, /)", object_dir>("Lists the attributes of the object and of its class."),
    method<"__getstate__(self, /)", object_getstate>("Gives the attributes that pickle should save."),
    method<"__reduce__(self, /)", object_reduce>("Gives what pickle needs to rebuild the object."),
    method<"__reduce_ex__(self, protocol, /)", object_reduce_ex>(
        "Gives what a pickle protocol needs to rebuild the object."),
};

constexpr PropertyDef object_properties[] = {property<get_class, set_class>("__class__", "The object's type.")};

Result<Owned> only_instance(Thread& thread, Type& cls, Args args) {
    Kind kind = cls.instance_kind;
    if (has_arguments(args))
        return thread.raise(Exc::TypeError, "{} takes no arguments",
                            kind == Kind::Ellipsis ? "EllipsisType" : cls.display_name);
    return kind == Kind::None ? None : kind == Kind::Ellipsis ? Value::ellipsis() : NotImplemented;
}

Result<Ref<Str>> constant_name(Thread& thread, Value self) {
    return Str::from(thread, self.is_none() ? "None" : self.is_not_implemented() ? "NotImplemented" : "Ellipsis");
}

Result<bool> not_implemented_truth(Thread& thread, Value) {
    TRY(warn(thread, Exc::DeprecationWarning, "NotImplemented should not be used in a boolean context"));
    return true;
}

constexpr MethodDef constant_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", only_instance>("Gives the one instance."),
    method<"__reduce__(self, /)", constant_name>("Gives the name that pickle saves."),
};

}  // namespace

constinit const TypeSpec object_spec{
    .name = "object",
    .doc = "The base of all classes. An instance of it has no attributes, and can be given none.",
    .flags = Subclassable,
    .methods = object_methods,
    .properties = object_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = object_repr;
            slots.str = [](Thread& thread, Value self) { return type_of(thread, self).slots.repr(thread, self); };
            slots.hash = identity_hash_slot;
            slots.compare = object_compare;
            slots.get_attr = object_get_attr;
            slots.set_attr = object_set_attr;
        },
    .finish = [](Thread& thread,
                 Type& type) { return type.define(thread, "__init__", wrap_initializer(thread, type, object_init)); },
};

constinit const TypeSpec none_spec{
    .name = "NoneType",
    .doc = "The type of None.",
    .methods = std::span{constant_methods}.first<1>(),
    .slots =
        [](Slots& slots) {
            slots.repr = constant_name;
            slots.truth = [](Thread&, Value) -> Result<bool> { return false; };
            // CPython's value, which shows in the order of a set that holds None.
            slots.hash = [](Thread&, Value) -> Result<Hash> { return 0xfca86420; };
            slots.compare = object_compare;
        },
};

constinit const TypeSpec not_implemented_spec{
    .name = "NotImplementedType",
    .doc = "The type of NotImplemented.",
    .methods = constant_methods,
    .slots =
        [](Slots& slots) {
            slots.repr = constant_name;
            slots.truth = not_implemented_truth;
        },
};

constinit const TypeSpec ellipsis_spec{
    .name = "ellipsis",
    .doc = "The type of Ellipsis.",
    .methods = constant_methods,
    .slots = [](Slots& slots) { slots.repr = constant_name; },
};

}  // namespace pycore::builtins
