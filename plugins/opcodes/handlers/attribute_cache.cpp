#include "attribute_cache.h"

#include "pycore/attributes.h"
#include "pycore/classes.h"
#include "pycore/native.h"
#include "pycore/semantics.h"

namespace pycore::handlers {
namespace {

Access plan_member(const Shape& shape, const Member& member, AttrCache& cache) {
    if (shape.fields_offset == 0 || !shape.type->is_subtype_of(*member.owner))
        return Access::Uncached;
    cache.offset = shape.fields_offset + member.field * sizeof(Owned);
    return Access::Field;
}

// A class could gain or lose __set__ without the shape's version changing.
bool has_settled_type(Thread& thread, Value attribute) { return !type_of(thread, attribute).has(IsClass); }

}  // namespace

Access plan_read(Thread& thread, Value object, Str& name, AttrCache& cache) {
    if (!object.is_object())
        return Access::Uncached;
    Shape& shape = *object.object().shape;
    cache = {{}, version_of(thread, shape), {}, shape.attributes_offset, 0};
    bool has_fallback = shape.type->slots.get_attr == object_get_attr_with_fallback;
    if (shape.type->slots.get_attr != object_get_attr && !has_fallback)
        return Access::Uncached;

    Value attribute = shape.type->lookup(thread, name);
    cache.value_bits = attribute.bits();
    const Type* attribute_type = attribute ? &type_of(thread, attribute) : nullptr;
    if (attribute && attribute_type->slots.descriptor_set) {
        if (attribute.is<Member>())
            return plan_member(shape, attribute.as<Member>(), cache);
        if (has_fallback || !has_settled_type(thread, attribute) || !attribute_type->slots.descriptor_get)
            return Access::Uncached;
        return attribute.is_exact<Property>() ? Access::Property : Access::Descriptor;
    }

    bool has_dict = shape.storage == AttributeStorage::Dict;
    if (has_dict && shape.attributes_offset == 0)
        return Access::Uncached;
    if (own_attribute(object, name)) {
        if (attribute && !has_settled_type(thread, attribute))
            return Access::Uncached;
        if (has_dict)
            return Access::InDict;
        cache.offset += shape.find(name) * sizeof(Owned);
        return Access::Field;
    }
    if (!attribute)
        return Access::Uncached;
    if (attribute_type->has(BindsLikeFunction) && has_settled_type(thread, attribute))
        return has_dict ? Access::MethodPastDict : Access::Method;
    if (!has_dict && (attribute.is_exact<ClassMethod>() || attribute.is_exact<StaticMethod>()))
        return attribute.is<ClassMethod>() ? Access::ClassMethod : Access::StaticMethod;
    cache.global = lookup_place(thread, *shape.type, name);
    return has_dict || attribute_type->slots.descriptor_get ? Access::Uncached : Access::ClassValue;
}

Access plan_write(Thread& thread, Value object, Str& name, AttrCache& cache) {
    if (!object.is_object())
        return Access::Uncached;
    Shape& shape = *object.object().shape;
    cache = {{}, version_of(thread, shape), {}, shape.attributes_offset, 0};
    if (shape.type->slots.set_attr != object_set_attr)
        return Access::Uncached;
    if (Value attribute = shape.type->lookup(thread, name)) {
        if (attribute.is<Member>())
            return plan_member(shape, attribute.as<Member>(), cache);
        if (type_of(thread, attribute).slots.descriptor_set || !has_settled_type(thread, attribute))
            return Access::Uncached;
    }
    if (shape.storage == AttributeStorage::Dict && shape.attributes_offset != 0)
        return Access::InDict;
    if (shape.storage != AttributeStorage::Inline)
        return Access::Uncached;
    if (int position = shape.find(name); position >= 0) {
        cache.offset += position * sizeof(Owned);
        return Access::Field;
    }
    cache.offset += shape.attribute_count * sizeof(Owned);
    cache.next_shape = shape.with(name);
    return cache.next_shape ? Access::NewField : Access::Uncached;
}

Access plan_class_read(Thread& thread, Value type, Str& name, AttrCache& cache) {
    if (!type.is<Type>())
        return Access::Uncached;
    Type& metatype = type_of(thread, type);
    Value attribute = type.as<Type>().lookup(thread, name);
    Value rival = metatype.lookup(thread, name);
    bool may_be_overridden = rival && (type_of(thread, rival).slots.descriptor_set || !has_settled_type(thread, rival));
    if (!attribute || metatype.slots.get_attr != type_get_attr || may_be_overridden)
        return Access::Uncached;
    cache.version = version_of(thread, type.as<Type>());
    cache.value_bits = attribute.bits();
    if (attribute.is_exact<ClassMethod>())
        return Access::ClassMethod;
    if (attribute.is_exact<StaticMethod>())
        return Access::StaticMethod;
    if (attribute.is<Function>() && semantics(thread).class_gives_plain_function)
        return Access::Method;
    if (attribute.has_kind(Kind::NativeMethod) || attribute.has_kind(Kind::SlotWrapper))
        return Access::Method;
    if (attribute.has_kind(Kind::NativeClassMethod) &&
        type.as<Type>().is_subtype_of(*attribute.as<NativeFunction>().owner))
        return Access::NativeClassMethod;
    cache.global = lookup_place(thread, type.as<Type>(), name);
    return type_of(thread, attribute).slots.descriptor_get ? Access::Uncached : Access::ClassValue;
}

bool plan_module_read(Thread& thread, Value module, Str& name, AttrCache& cache) {
    if (!module.is_exact<Module>() || type_of(thread, module).lookup(thread, name))
        return false;
    Dict& globals = module.as<Module>().globals();
    DictEntry* entry = globals.find_name(name);
    if (!entry)
        return false;
    cache.version = version_of(thread, globals);
    cache.global = &entry->value;
    return true;
}

void SharedAttrCache::refill(Thread& thread, Entry& entry, Value object, Str& name, decltype(&plan_read) plan) {
    entry.name = name;
    entry.access = plan(thread, object, name, entry.cache);
}

}  // namespace pycore::handlers
