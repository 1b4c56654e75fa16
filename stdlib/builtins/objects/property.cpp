// property, classmethod and staticmethod.
#include "objects.h"

namespace pycore::builtins {
namespace {

Value unless_none(Value value) { return value.is_none() ? Value{} : value; }

Result<void> property_init(Thread& thread, Property& self, Value getter, Value setter, Value deleter, Value given_doc) {
    self.getter = unless_none(getter);
    self.setter = unless_none(setter);
    self.deleter = unless_none(deleter);
    self.doc = self.name = Owned{};
    Owned doc = unless_none(given_doc);
    self.doc_is_getters = false;
    if (!doc && !getter.is_none()) {
        doc = unless_none(TRY(find_attr(thread, getter, thread.name<"__doc__">())));
        self.doc_is_getters = static_cast<bool>(doc);
    }
    if (Value{self}.is_exact<Property>()) {
        self.doc = std::move(doc);
        return {};
    }
    // A subclass's own __doc__ would hide the member, so it goes in the instance, if there is a place for it.
    Result<void> stored = set_attr(thread, self, thread.name<"__doc__">(), doc.or_none());
    return stored.failed() && !self.doc_is_getters && thread.catch_exception(Exc::AttributeError) ? Result<void>{}
                                                                                                  : stored;
}

// Empty if it has none.
Result<Owned> name_of(Thread& thread, const Property& self) {
    if (self.name || !self.getter)
        return self.name;
    return find_attr(thread, Owned{self.getter}, thread.name<"__name__">());
}

[[gnu::cold]] Raised raise_lacking(Thread& thread, const Property& self, Value instance, const char* part) {
    Owned name = TRY(name_of(thread, self));
    Ref<Str> owner = type_of(thread, instance).qualified_name;
    if (name)
        return thread.raise(Exc::AttributeError, "property {} of {} object has no {}", Repr{name}, Repr{owner}, part);
    return thread.raise(Exc::AttributeError, "property of {} object has no {}", Repr{owner}, part);
}

Result<Owned> property_get(Thread& thread, Value self, Value instance, Value) {
    if (!instance || instance.is_none())
        return self;
    Owned getter = self.as<Property>().getter;
    if (!getter)
        return raise_lacking(thread, self.as<Property>(), instance, "getter");
    TRY(thread.check_stack());
    return call(thread, getter, instance);
}

Result<void> property_set(Thread& thread, Value self, Value instance, Value value) {
    const Property& property = self.as<Property>();
    Owned function = value ? property.setter : property.deleter;
    if (!function)
        return raise_lacking(thread, property, instance, value ? "setter" : "deleter");
    TRY(thread.check_stack());
    TRY(value ? call(thread, function, instance, value) : call(thread, function, instance));
    return {};
}

template <Owned Property::* Part>
Result<Owned> copy_with(Thread& thread, Property& self, Value replacement) {
    auto part = [&](Owned Property::* which) -> Owned {
        return which == Part && !replacement.is_none() ? replacement : (self.*which).or_none();
    };
    Owned getter = part(&Property::getter);
    Owned doc = self.doc_is_getters && !getter.is_none() ? None : self.doc.or_none();
    Owned copy =
        TRY(call(thread, Owned{*self.shape->type}, getter, part(&Property::setter), part(&Property::deleter), doc));
    if (copy.is<Property>())
        copy.as<Property>().name = self.name;
    return copy;
}

Result<void> property_set_name(Thread& thread, Property& self, Args args) {
    if (args.count != 2)
        return thread.raise(Exc::TypeError, "__set_name__() takes 2 positional arguments but {} were given",
                            args.count);
    self.name = args[1];
    return {};
}

Result<Owned> get_property_name(Thread& thread, Property& self) {
    if (Owned name = TRY(name_of(thread, self)))
        return name;
    return thread.raise(Exc::AttributeError, "'property' object has no attribute '__name__'");
}

Result<bool> is_abstract_property(Thread& thread, Property& self) {
    return TRY(is_abstract(thread, Owned{self.getter})) || TRY(is_abstract(thread, Owned{self.setter})) ||
           TRY(is_abstract(thread, Owned{self.deleter}));
}

constexpr MethodDef property_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Property>>("Makes a property with no functions."),
    method<"__init__(self, /, fget=None, fset=None, fdel=None, doc=None)", property_init>(
        "Sets the property's functions."),
    method<"getter(self, object, /)", copy_with<&Property::getter>>(
        "Gives a copy of the property with another getter."),
    method<"setter(self, object, /)", copy_with<&Property::setter>>(
        "Gives a copy of the property with another setter."),
    method<"deleter(self, object, /)", copy_with<&Property::deleter>>(
        "Gives a copy of the property with another deleter."),
    method<"__set_name__(self, /, *args)", property_set_name>("Records the property's name, for error messages."),
};

constexpr PropertyDef property_properties[] = {
    read_only(field<&Property::getter>("fget")),
    read_only(field<&Property::setter>("fset")),
    read_only(field<&Property::deleter>("fdel")),
    writable_field<&Property::doc>("__doc__"),
    property<get_property_name, [](Thread&, Property& self, Value name) { self.name = name; }>("__name__"),
    property<is_abstract_property>("__isabstractmethod__"),
};

template <class Wrapper>
Result<void> wrapper_init(Thread& thread, Wrapper& self, Value callable) {
    self.callable = callable;
    for (Str* name : {&thread.name<"__module__">(), &thread.name<"__name__">(), &thread.name<"__qualname__">(),
                      &thread.name<"__doc__">(), &thread.name<"__annotations__">()}) {
        if (Owned value = TRY(find_attr(thread, callable, *name)))
            TRY(set_attr(thread, self, *name, value));
    }
    return {};
}

template <class Wrapper>
Result<Owned> wrapped_by(Thread& thread, Value self) {
    if (Owned callable = self.as<Wrapper>().callable)
        return callable;
    return thread.raise(Exc::RuntimeError, "uninitialized {} object", thread.type<Wrapper>());
}

template <class Wrapper>
Result<Ref<Str>> wrapper_repr(Thread& thread, Value self) {
    Owned callable = self.as<Wrapper>().callable;
    if (!callable)
        return format_str(thread, "<{}(<NULL>)>", thread.type<Wrapper>());
    return format_str(thread, "<{}({})>", thread.type<Wrapper>(), Repr{callable});
}

template <class Wrapper>
constexpr MethodDef wrapper_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Wrapper>>("Makes a wrapper of nothing."),
    method<"__init__(self, function, /)", wrapper_init<Wrapper>>(
        "Wraps a callable, and copies its names and docstring."),
};

template <class Wrapper>
constexpr PropertyDef wrapper_properties[] = {
    read_only(field<&Wrapper::callable>("__func__")),
    read_only(field<&Wrapper::callable>("__wrapped__")),
    property<[](Thread& thread, Wrapper& self) { return is_abstract(thread, Owned{self.callable}); }>(
        "__isabstractmethod__"),
};

Result<Owned> class_method_get(Thread& thread, Value self, Value instance, Value owner) {
    return make<BoundMethod>(thread, TRY(wrapped_by<ClassMethod>(thread, self)),
                             owner ? owner : type_of(thread, instance));
}

Result<Owned> static_method_call(Thread& thread, Value self, Args args) {
    TRY(thread.check_stack(" while calling a Python object"));
    return call_with(thread, TRY(wrapped_by<StaticMethod>(thread, self)), args);
}

}  // namespace

constinit const TypeSpec property_spec{
    .name = "property",
    .doc = "An attribute that is read, written and deleted by calling functions.",
    .flags = Subclassable,
    .methods = property_methods,
    .properties = property_properties,
    .slots =
        [](Slots& slots) {
            slots.descriptor_get = property_get;
            slots.descriptor_set = property_set;
        },
};

constinit const TypeSpec class_method_spec{
    .name = "classmethod",
    .doc = "Makes a function receive the class as its first argument.",
    .flags = Subclassable,
    .methods = wrapper_methods<ClassMethod>,
    .properties = wrapper_properties<ClassMethod>,
    .slots =
        [](Slots& slots) {
            slots.repr = wrapper_repr<ClassMethod>;
            slots.descriptor_get = class_method_get;
        },
};

constinit const TypeSpec static_method_spec{
    .name = "staticmethod",
    .doc = "Makes a function in a class receive no implicit first argument.",
    .flags = Subclassable,
    .methods = wrapper_methods<StaticMethod>,
    .properties = wrapper_properties<StaticMethod>,
    .slots =
        [](Slots& slots) {
            slots.repr = wrapper_repr<StaticMethod>;
            slots.call = static_method_call;
            slots.descriptor_get = [](Thread& thread, Value self, Value, Value) {
                return wrapped_by<StaticMethod>(thread, self);
            };
        },
};

}  // namespace pycore::builtins
