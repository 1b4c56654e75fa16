#include "objects.h"
#include "pycore/frame.h"

namespace pycore::builtins {
namespace {

// The class whose MRO is searched: the object itself, its type, or what a proxy claims as its __class__.
Result<Ref<Type>> searched_type(Thread& thread, Type& after, Value instance) {
    if (instance.is<Type>() && instance.as<Type>().is_subtype_of(after))
        return instance.as<Type>();
    if (has_type(thread, instance, after))
        return type_of(thread, instance);
    Owned claimed = TRY(find_attr(thread, instance, thread.name<"__class__">()));
    if (claimed.is<Type>() && claimed.as<Type>().is_subtype_of(after))
        return claimed.as<Type>();
    bool is_class = instance.is<Type>();
    return thread.raise(Exc::TypeError, "super(type, obj): obj ({} {}) is not an instance or subtype of type ({}).",
                        is_class ? "type" : "instance of", is_class ? instance.as<Type>() : type_of(thread, instance),
                        after);
}

Result<void> bind_super(Thread& thread, Super& self, Ref<Type> after, Owned instance) {
    if (instance.is_none())
        instance = Owned{};
    Ref<Type> instance_type = instance ? TRY(searched_type(thread, *after, instance)) : nullptr;
    // The old values go last, since their finalizers may use this object.
    std::swap(self.after, after);
    std::swap(self.instance, instance);
    std::swap(self.instance_type, instance_type);
    return {};
}

// With no arguments, super() takes the calling method's __class__ cell and its first argument.
Result<void> bind_to_caller(Thread& thread, Super& self) {
    if (!thread.frame)
        return thread.raise(Exc::RuntimeError, "super(): no current frame");
    Frame& frame = *thread.frame;
    const Code& code = *frame.code;
    if (code.argument_count == 0)
        return thread.raise(Exc::RuntimeError, "super(): no arguments");
    Value instance = frame.local(0);
    if (!instance)
        return thread.raise(Exc::RuntimeError, "super(): arg[0] deleted");
    for (Index slot = code.local_names->length(); slot-- > 0 && (code.local_kind(slot) & FreeLocal);) {
        if ((*code.local_names)[slot] != thread.name<"__class__">())
            continue;
        Value cls = frame.local(slot);
        if (!cls)
            return thread.raise(Exc::RuntimeError, "super(): empty __class__ cell");
        if (!cls.is<Type>())
            return thread.raise(Exc::RuntimeError, "super(): __class__ is not a type ({})", TypeName{cls});
        return bind_super(thread, self, cls.as<Type>(), instance);
    }
    return thread.raise(Exc::RuntimeError, "super(): __class__ cell not found");
}

Result<void> super_init(Thread& thread, Super& self, Args args) {
    TRY(refuse_keywords(thread, "super", args));
    TRY(expect_positional(thread, "super()", args, 0, 2));
    if (args.count == 0)
        return bind_to_caller(thread, self);
    if (!args[0].is<Type>() || args[0].as<Type>().has(HasOwnModel))
        return thread.raise(Exc::TypeError, "super() argument 1 must be a type, not {}", TypeName{args[0]});
    return bind_super(thread, self, args[0].as<Type>(), args.count == 2 ? args[1] : None);
}

Result<Owned> construct_super(Thread& thread, Type&, Args args) {
    Ref<Super> made = make<Super>(thread);
    TRY(super_init(thread, *made, args));
    return made;
}

Result<Owned> super_get_attr(Thread& thread, Value object, Str& name) {
    const Super& self = object.as<Super>();
    if (self.instance_type && &name != &thread.name<"__class__">()) {
        if (Value found = lookup_after(*self.instance_type, *self.after, name)) {
            Owned instance = self.instance == self.instance_type ? Value{} : self.instance.get();
            return bind_descriptor(thread, found, instance, *self.instance_type);
        }
    }
    return object_get_attr(thread, object, name);
}

Result<Owned> super_get(Thread& thread, Value object, Value instance, Value) {
    const Super& self = object.as<Super>();
    if (!instance || instance.is_none() || self.instance || !self.after)
        return object;
    return call(thread, type_of(thread, object), Owned{self.after}, instance);
}

Result<Ref<Str>> super_repr(Thread& thread, Value object) {
    const Super& self = object.as<Super>();
    return format_str(thread, "<super: <class '{}'>, {}>", self.after ? self.after->display_name : "NULL",
                      self.instance_type ? "<" + self.instance_type->display_name + " object>" : "NULL");
}

constexpr MethodDef super_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Super>>("Makes a super object that is bound to nothing."),
    method<"__init__(self, /, *args, **kwargs)", super_init>("Binds it to a class and an object."),
};

constexpr PropertyDef super_properties[] = {
    read_only(field<&Super::after>("__thisclass__", "The class after which the search starts.")),
    read_only(field<&Super::instance>("__self__", "The object that attributes are bound to, or None.")),
    read_only(field<&Super::instance_type>("__self_class__", "The class whose MRO is searched, or None.")),
};

}  // namespace

constinit const TypeSpec super_spec{
    .name = "super",
    .doc = "super(type, object) finds attributes in the classes that follow type in the object's MRO.\n"
           "In a method, super() stands for super(__class__, <first argument>).",
    .flags = Subclassable,
    .methods = super_methods,
    .properties = super_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = super_repr;
            slots.get_attr = super_get_attr;
            slots.descriptor_get = super_get;
            slots.construct = construct_super;
        },
};

}  // namespace pycore::builtins
