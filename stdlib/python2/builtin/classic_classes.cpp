// Classic classes, and the attributes of their instances.
//
// A classic class is a Type whose MRO lists its ancestors depth first, and then `instance`, which supplies __class__
// and __dict__. So its instances have shapes, and the opcodes' caches serve them as they serve any others.
#include <algorithm>

#include "builtin.h"
#include "pycore/constructors.h"
#include "pycore/frame.h"

namespace pycore::python2 {
namespace {

// Reading an attribute of an instance honours __get__, but its own attributes always come first.
Result<Owned> instance_get_attr(Thread& thread, Value self, Str& name) {
    Ref<Type> type = type_of(thread, self);
    Owned of_class = type->lookup(thread, name);
    bool is_supplied = of_class && of_class == type->base->dict->get_name(name);
    Value own = is_supplied ? Value{} : own_attribute(self, name);
    if (own)
        return own;
    Result<Owned> found =
        of_class ? bind_descriptor(thread, of_class, self, *type) : raise_attribute_error(thread, self, name);
    Owned fallback = found.ok() ? Value{} : type->lookup(thread, thread.name<"__getattr__">());
    if (!fallback || !thread.catch_exception(Exc::AttributeError))
        return found;
    TRY(thread.check_stack());
    return call(thread, fallback, self, name);
}

Result<void> instance_set_attr(Thread& thread, Value self, Str& name, Value value) {
    Type& type = type_of(thread, self);
    if (name.equals("__dict__") || name.equals("__class__"))
        return object_set_attr(thread, self, name, value);
    if (Owned hook = type.lookup(thread, value ? thread.name<"__setattr__">() : thread.name<"__delattr__">())) {
        TRY(thread.check_stack());
        TRY(value ? call(thread, hook, self, name, value) : call(thread, hook, self, name));
        return {};
    }
    Value of_class = type.lookup(thread, name);
    if (!of_class || !type_of(thread, of_class).slots.descriptor_set)
        return object_set_attr(thread, self, name, value);
    Ref<Dict> own = TRY(instance_dict(thread, self));
    if (value)
        return own->set(thread, name, value);
    if (!TRY(own->pop(thread, name)))
        return raise_attribute_error(thread, self, name);
    return {};
}

bool is_data_descriptor(Thread& thread, Value value) { return type_of(thread, value).slots.descriptor_set != nullptr; }

bool has_data_descriptor(Thread& thread, const Type& type) {
    for (Value ancestor : type.mro->values().first(type.mro->length() - 1)) {
        for (size_t at = 0; const DictEntry* entry = ancestor.as<Type>().dict->next(at);) {
            if (is_data_descriptor(thread, entry->value))
                return true;
        }
    }
    return false;
}

Result<Owned> construct_instance(Thread& thread, Type& cls, Args args) {
    TRY(thread.check_stack(" while calling a Python object"));
    Owned instance = Owned::adopt(allocate(thread, *cls.instance_shape));
    Owned initializer = cls.lookup(thread, thread.name<"__init__">());
    if (!initializer && (args.count != 0 || args.names))
        return thread.raise(Exc::TypeError, "this constructor takes no arguments");
    if (initializer && !TRY(call_unbound(thread, initializer, instance, args)).is_none())
        return thread.raise(Exc::TypeError, "__init__() should return None");
    return instance;
}

Result<void> set_instance_class(Thread& thread, Value self, Value cls) {
    if (!is_classic_class(cls))
        return thread.raise(Exc::TypeError, "__class__ must be set to a class");
    return assign_class(thread, self, cls.as<Type>());
}

Result<void> set_instance_dict(Thread& thread, Value self, Value dict) {
    if (!dict.is<Dict>())
        return thread.raise(Exc::TypeError, "__dict__ must be set to a dictionary");
    return replace_instance_dict(thread, self.object(), &dict.as<Dict>());
}

// types.InstanceType(cls, dict) makes an instance with no call of __init__.
Result<Owned> construct_raw_instance(Thread& thread, Type&, Args args) {
    TRY(expect_positional(thread, "instance", args, 1, 2));
    if (!is_classic_class(args[0]))
        return thread.raise(Exc::TypeError, "instance() argument 1 must be classobj, not {}", TypeName{args[0]});
    Owned instance = Owned::adopt(allocate(thread, *args[0].as<Type>().instance_shape));
    if (args.count == 1 || args[1].is_none())
        return instance;
    if (!args[1].is<Dict>())
        return thread.raise(Exc::TypeError, "instance() second arg must be dictionary or None");
    TRY(set_instance_dict(thread, instance, args[1]));
    return instance;
}

constexpr PropertyDef instance_properties[] = {
    property<[](Thread& thread, Value self) -> Value { return type_of(thread, self); }, set_instance_class>(
        "__class__"),
    property<instance_dict, set_instance_dict>("__dict__"),
};

constinit const TypeSpec instance_spec{
    .name = "instance",
    .doc = "instance(class[, dict])\n\nThe type of the instances of all classic classes.",
    .properties = instance_properties,
    .slots = [](Slots& slots) { slots.construct = construct_raw_instance; }};

Result<void> define_attribute(Thread& thread, Type& cls, Str& name, Value value) {
    Value previous = cls.dict->get_name(name);
    bool changes_access =
        (value && is_data_descriptor(thread, value)) || (previous && is_data_descriptor(thread, previous));
    TRY(cls.define(thread, name, value));
    if (changes_access)
        refresh_slots(thread, cls, thread.name<"__get__">());
    return {};
}

// What a class's __dict__ gives: a copy whose changes are passed on, since caches rely on seeing every one.
struct ClassDict : Dict {
    static const TypeSpec spec;
    void trace(Tracer& tracer) {
        Dict::trace(tracer);
        tracer(owner);
    }
    Ref<Type> owner;
};

Result<void> pass_on(Thread& thread, ClassDict& self, Value key, Value value) {
    if (!self.owner || !key.is<Str>())
        return {};
    return define_attribute(thread, *self.owner, *intern(thread, key.as<Str>()), value);
}

Result<void> set_class_entry(Thread& thread, Value self, Value key, Value value) {
    TRY(thread.type(Kind::Dict).slots.set_item(thread, self, key, value));
    return pass_on(thread, self.as<ClassDict>(), key, value);
}

Result<void> pass_on_changes(Thread& thread, ClassDict& self, const Dict& before) {
    Ref<Dict> after = TRY(self.copy(thread));
    for (size_t at = 0; const DictEntry* entry = before.next(at);) {
        if (!TRY(after->get(thread, entry->key)))
            TRY(pass_on(thread, self, entry->key, {}));
    }
    for (size_t at = 0; const DictEntry* entry = after->next(at);) {
        if (TRY(before.get(thread, entry->key)) != entry->value)
            TRY(pass_on(thread, self, entry->key, entry->value));
    }
    return {};
}

template <FixedString Name>
Result<Owned> edit_class_dict(Thread& thread, ClassDict& self, Args args) {
    Ref<Dict> before = TRY(self.copy(thread));
    Owned result = TRY(call_unbound(thread, thread.type(Kind::Dict).lookup(thread, thread.name<Name>()), self, args));
    TRY(pass_on_changes(thread, self, *before));
    return result;
}

constexpr const char* edit_doc = "As dict's, and changes the class too.";
constexpr MethodDef class_dict_methods[] = {
    method<"clear(self, /, *args, **kwargs)", edit_class_dict<"clear">>(edit_doc),
    method<"pop(self, /, *args, **kwargs)", edit_class_dict<"pop">>(edit_doc),
    method<"popitem(self, /, *args, **kwargs)", edit_class_dict<"popitem">>(edit_doc),
    method<"setdefault(self, /, *args, **kwargs)", edit_class_dict<"setdefault">>(edit_doc),
    method<"update(self, /, *args, **kwargs)", edit_class_dict<"update">>(edit_doc),
};

constinit const TypeSpec ClassDict::spec{.name = "dict",
                                         .layout = &layout_of<ClassDict>,
                                         .base = base_type<Kind::Dict>,
                                         .methods = class_dict_methods,
                                         .slots = [](Slots& slots) { slots.set_item = set_class_entry; }};

Result<Ref<ClassDict>> get_class_dict(Thread& thread, Type& self) {
    Ref<ClassDict> copy = make<ClassDict>(thread);
    TRY(copy->merge(thread, self.dict));
    copy->owner = self;
    return copy;
}

Result<void> set_class_dict(Thread& thread, Type& self, Value dict) {
    if (!dict.is<Dict>())
        return thread.raise(Exc::TypeError, "__dict__ must be a dictionary object");
    Ref<ClassDict> edited = make<ClassDict>(thread);
    TRY(edited->merge(thread, dict));
    edited->owner = self;
    return pass_on_changes(thread, *edited, *TRY(self.dict->copy(thread)));
}

Result<void> set_class_name(Thread& thread, Type& self, Value name) {
    if (!is_str(name))
        return thread.raise(Exc::TypeError, "__name__ must be a string object");
    if (name.as<Str>().bytes().find('\0') != std::string_view::npos)
        return thread.raise(Exc::TypeError, "__name__ must not contain null bytes");
    self.name = self.qualified_name = name.as<Str>();
    return {};
}

Result<void> set_class_bases(Thread& thread, Type& self, Value bases) {
    if (!bases.is<Tuple>())
        return thread.raise(Exc::TypeError, "__bases__ must be a tuple object");
    for (Value base : bases.as<Tuple>()) {
        if (!is_classic_class(base))
            return thread.raise(Exc::TypeError, "__bases__ items must be classes");
        if (base.as<Type>().is_subtype_of(self))
            return thread.raise(Exc::TypeError, "a __bases__ item causes an inheritance cycle");
    }
    return assign_own_bases(thread, self, bases.as<Tuple>());
}

Result<void> class_set_attr(Thread& thread, Value self, Str& name, Value value) {
    auto& cls = self.as<Type>();
    bool is_special = name.equals("__name__") || name.equals("__bases__") || name.equals("__dict__");
    if (is_special)
        return type_set_attr(thread, self, name, value);
    if (!value && !cls.dict->get_name(name))
        return raise_attribute_error(thread, self, name);
    return define_attribute(thread, cls, name, value);
}

// It hides the one that `instance` supplies.
Result<Owned> get_class_of_class(Thread& thread, Type& self) {
    Str& name = thread.name<"__class__">();
    Value own = self.lookup(thread, name);
    return own != self.base->dict->get_name(name) ? Result<Owned>{own} : raise_attribute_error(thread, self, name);
}

Result<Owned> construct_class(Thread& thread, Type& metatype, Args args) {
    TRY(refuse_keywords(thread, "classobj", args));
    TRY(expect_positional(thread, "classobj", args, 3, 3));
    if (!is_str(args[0]))
        return thread.raise(Exc::TypeError, "classobj() argument 1 must be string, not {}", TypeName{args[0]});
    if (!args[2].is<Dict>())
        return thread.raise(Exc::TypeError, "PyClass_New: dict must be a dictionary");
    if (!args[1].is<Tuple>())
        return thread.raise(Exc::TypeError, "PyClass_New: bases must be a tuple");
    auto& body = args[2].as<Dict>();
    TRY(body.set_default(thread, thread.name<"__doc__">(), None));
    if (Value module = thread.frame ? thread.frame->globals().get_name(thread.name<"__name__">()) : Value{})
        TRY(body.set_default(thread, thread.name<"__module__">(), module));
    for (Value base : args[1].as<Tuple>()) {
        if (!is_classic_class(base))
            return call_with(thread, Owned{shown_type(thread, base)}, args);
    }
    return create_own_class(thread, metatype, instance_type(thread), args[0].as<Str>(), args[1].as<Tuple>(), body);
}

constexpr PropertyDef class_properties[] = {
    property<[](Thread&, Type& self) { return self.name; }, set_class_name>("__name__"),
    property<[](Thread&, Type& self) { return self.bases; }, set_class_bases>("__bases__"),
    property<get_class_dict, set_class_dict>("__dict__"),
    property<get_class_of_class>("__class__"),
};

// It starts as a subtype of type, for the layout.
constinit const TypeSpec classobj_spec{.name = "classobj",
                                       .doc = "classobj(name, bases, dict)\n\nMakes a classic class.",
                                       .base = base_type<Kind::Type>,
                                       .properties = class_properties};

}  // namespace

Type& classobj_type(Thread& thread) { return thread.type(classobj_spec); }
Type& instance_type(Thread& thread) { return thread.type(instance_spec); }

Result<Ref<Str>> classic_name(Thread& thread, const Type& type, std::string_view unknown_module) {
    Value module = type.dict->get_name(thread.name<"__module__">());
    if (is_str(module))
        return format_str(thread, "{}.{}", module.as<Str>(), *type.name);
    return format_str(thread, "{}{}", unknown_module, *type.name);
}

Result<Ref<List>> linearize_classic(Thread& thread, Type& type) {
    Ref<List> order = make<List>(thread);
    TRY(order->append(thread, type));
    for (Value base : *type.bases) {
        for (Value ancestor : *base.as<Type>().mro) {
            if (is_classic_class(ancestor) && std::ranges::find(order->values(), ancestor) == order->values().end())
                TRY(order->append(thread, ancestor));
        }
    }
    TRY(order->append(thread, type.base));
    return order;
}

void fill_classic_slots(Thread& thread, Type& type) {
    Slots& slots = type.slots;
    fill_instance_slots(slots);
    slots.construct = construct_instance;
    slots.finalize = type.lookup(thread, thread.name<"__del__">()) ? dispatching_slots().finalize : nullptr;
    // Wherever the two models agree, object's own slots let the caches work.
    bool has_descriptor = has_data_descriptor(thread, type);
    Value fallback = type.lookup(thread, thread.name<"__getattr__">());
    slots.get_attr = has_descriptor || (fallback && !fallback.is<Function>()) ? instance_get_attr
                     : fallback                                               ? object_get_attr_with_fallback
                                                                              : object_get_attr;
    bool has_hook =
        type.lookup(thread, thread.name<"__setattr__">()) || type.lookup(thread, thread.name<"__delattr__">());
    slots.set_attr = has_descriptor || has_hook ? instance_set_attr : object_set_attr;
}

Result<void> install_classic_classes(Thread& thread) {
    Type& metatype = classobj_type(thread);
    // A class must not seem to inherit methods from its metatype, so that has slots alone, and an MRO of only itself.
    rebase_type(thread, metatype, &thread.type(Kind::Object));
    metatype.mro = Tuple::of(thread, {metatype});
    Slots& slots = metatype.slots;
    slots = thread.type(Kind::Object).slots;
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        return format_str(thread, "<class {} at {}>", *TRY(classic_name(thread, self.as<Type>(), "?.")),
                          address_of(self));
    };
    slots.str = [](Thread& thread, Value self) { return classic_name(thread, self.as<Type>(), ""); };
    slots.call = call_type;
    slots.get_attr = type_get_attr;
    slots.set_attr = class_set_attr;
    slots.construct = construct_class;
    withdraw_versions(metatype);
    return {};
}

}  // namespace pycore::python2
