// Reading and writing attributes, and finding methods.
#include "attributes.h"

#include "pycore/attributes.h"
#include "pycore/dispatch.h"
#include "pycore/native.h"

namespace pycore::handlers {
namespace {

Step load_attr(Thread& thread, Value object, Name name, AttrCache&) { return resolve_attr(thread, object, name); }

PYCORE_INLINE Owned* dict_entry(Value object, Name name, AttrCache& cache) {
    Value holder = cache.field_of(object);
    if (!holder.is_object())
        return nullptr;
    auto& dict = holder.as<Dict>();
    if (cache.hint >= dict.entry_count || dict.entries[cache.hint].key != Value{*name.text}) [[unlikely]] {
        DictEntry* entry = dict.find_name(name);
        if (!entry)
            return nullptr;
        cache.hint = entry - dict.entries;
    }
    return &dict.entries[cache.hint].value;
}

PYCORE_INLINE Step load_from_dict(Value object, Name name, AttrCache& cache) {
    Owned* value = cache.covers(object) ? dict_entry(object, name, cache) : nullptr;
    return value ? Step{*value} : Step::miss();
}

// Its own class may have gained a __get__ since.
PYCORE_INLINE Step plain_value(Value value) {
    return value.is_object() && value.object().shape->type->slots.descriptor_get ? Step::miss() : Step{value};
}

PYCORE_INLINE Step load_class_value(Value object, Name, AttrCache& cache) {
    return cache.covers(object) ? plain_value(*cache.global) : Step::miss();
}

PYCORE_INLINE Step load_property(Thread& thread, Value object, Name, AttrCache& cache) {
    auto* getter = cache.covers(object) ? cache.value().as<Property>().getter.as_if<Function>() : nullptr;
    if (!getter || !is_plain_call(thread, *getter, 1)) [[unlikely]]
        return Step::miss();
    return Step::enter(push_plain_call(thread, *getter, object));
}

PYCORE_INLINE Step load_descriptor(Thread& thread, Value object, Name, AttrCache& cache) {
    if (!cache.covers(object)) [[unlikely]]
        return Step::miss();
    Owned descriptor = cache.value();
    return type_of(thread, descriptor).slots.descriptor_get(thread, descriptor, object, type_of(thread, object));
}

bool plans_native_property(Thread& thread, Value object, Name name, AttrCache& cache) {
    if (plan_read(thread, object, name, cache) != Access::Descriptor || !cache.value().is<NativeProperty>())
        return false;
    const auto& property = cache.value().as<NativeProperty>();
    cache.property = property.def;
    return type_of(thread, object).is_subtype_of(*property.owner);
}

PYCORE_INLINE Step load_native_property(Thread& thread, Value object, Name, AttrCache& cache) {
    if (!cache.covers(object)) [[unlikely]]
        return Step::miss();
    return cache.property->get(thread, object);
}

// For a value that is no object, such as a small int.
bool plan_immediate_read(Thread& thread, Value object, Str& name, Kind wanted, AttrCache& cache) {
    Type& type = type_of(thread, object);
    Value found = object.is_object() ? Value{} : type.lookup(thread, name);
    if (!found.has_kind(wanted))
        return false;
    cache.version = version_of(thread, type);
    cache.value_bits = found.bits();
    return true;
}

PYCORE_INLINE bool covers_immediate(Thread& thread, Value object, const AttrCache& cache) {
    return !object.is_object() && type_of(thread, object).version == cache.version;
}

bool plans_immediate_property(Thread& thread, Value object, Name name, AttrCache& cache) {
    return plan_immediate_read(thread, object, name, Kind::NativeProperty, cache);
}

PYCORE_INLINE Step load_immediate_property(Thread& thread, Value object, Name, AttrCache& cache) {
    if (!covers_immediate(thread, object, cache)) [[unlikely]]
        return Step::miss();
    return cache.value().as<NativeProperty>().def->get(thread, object);
}

PYCORE_INLINE bool covers_class(Value type, const AttrCache& cache) {
    return type.is<Type>() && type.as<Type>().version == cache.version;
}

template <Access Found>
PYCORE_INLINE Step load_from_class(Value type, Name, AttrCache& cache) {
    if (!covers_class(type, cache)) [[unlikely]]
        return Step::miss();
    if constexpr (Found == Access::StaticMethod)
        return cache.value().as<StaticMethod>().callable ? cache.value().as<StaticMethod>().callable : Step::miss();
    else
        return Found == Access::Method ? Step{cache.value()} : plain_value(*cache.global);
}

template <class Table>
bool plans_shared(Thread& thread, Value object, Name name, AttrCache& cache) {
    Access access = (std::is_same_v<Table, SharedReads> ? plan_read : plan_write)(thread, object, name, cache);
    cache.shared = &thread.state<Table>();
    return access != Access::Uncached;
}

PYCORE_INLINE Step load_shared(Thread& thread, Value object, Name name, AttrCache& cache) {
    if (!object.is_object()) [[unlikely]]
        return Step::miss();
    SharedAttrCache::Entry& entry = cache.shared->find<plan_read>(thread, object, name);
    if (entry.access == Access::Field) [[likely]]
        return read_field(object, entry.cache);
    if (entry.access == Access::ClassValue)
        return load_class_value(object, name, entry.cache);
    if (entry.access == Access::Property)
        return load_property(thread, object, name, entry.cache);
    if (entry.access == Access::Descriptor || entry.access == Access::Method)
        return load_descriptor(thread, object, name, entry.cache);
    if (entry.access == Access::InDict)
        return load_from_dict(object, name, entry.cache);
    return load_attr(thread, object, name, cache);
}

// With no self, the first output is empty and the callee is the second, so a call's arguments follow it either way.
PYCORE_INLINE Effect give_found(Out callee, Out self, FoundMethod found, Owned object) {
    if (found.takes_self)
        return give_method(callee, self, std::move(found.callee), std::move(object));
    return give_method(callee, self, Owned{}, std::move(found.callee));
}

Effect load_method(Thread& thread, Movable object, Name name, Out callee, Out self, AttrCache&) {
    FoundMethod found = TRY(find_method(thread, object, name));
    return give_found(callee, self, std::move(found), object.take());
}

template <auto Load>
PYCORE_INLINE Effect load_callee(Thread&, Movable object, Name name, Out callee, Out self, AttrCache& cache) {
    Step found = Load(object, name, cache);
    if (found.kind != StepKind::Done) [[unlikely]]
        return Effect::miss();
    return give_found(callee, self, {Owned::adopt(found.value()), false}, object.take());
}

PYCORE_INLINE Effect load_method_past_dict(Movable object, Name name, Out callee, Out self, AttrCache& cache) {
    if (cache.covers(object) && cache.field_of(object).is_object() && cache.field_of(object).as<Dict>().find_name(name))
        return Effect::miss();
    return load_cached_method(object, name, callee, self, cache);
}

PYCORE_INLINE Effect load_class_method(Movable type, Name, Out callee, Out self, AttrCache& cache) {
    if (!covers_class(type, cache) || !cache.value().as<ClassMethod>().callable) [[unlikely]]
        return Effect::miss();
    return give_method(callee, self, cache.value().as<ClassMethod>().callable, type.take());
}

// An observer is shown the bound method.
PYCORE_INLINE Effect load_native_class_method(Thread& thread, Movable type, Name, Out callee, Out self,
                                              AttrCache& cache) {
    if (!covers_class(type, cache) || is_diverted(thread)) [[unlikely]]
        return Effect::miss();
    return give_method(callee, self, cache.value().object(), type.take());
}

// A classmethod or staticmethod that is reached through an instance.
template <class Wrapper>
PYCORE_INLINE Effect load_wrapped_method(Thread&, Movable object, Name, Out callee, Out self, AttrCache& cache) {
    Owned function = cache.covers(object) ? cache.value().as<Wrapper>().callable : Owned{};
    if (!function) [[unlikely]]
        return Effect::miss();
    Owned type = *object.object().shape->type;
    Owned instance = object.take();
    return give_found(callee, self, {std::move(function), std::is_same_v<Wrapper, ClassMethod>}, std::move(type));
}

PYCORE_INLINE Effect load_shared_method(Thread& thread, Movable object, Name name, Out callee, Out self,
                                        AttrCache& cache) {
    if (object.is_object()) [[likely]] {
        SharedAttrCache::Entry& entry = cache.shared->find<plan_read>(thread, object, name);
        if (entry.access == Access::Method) [[likely]]
            return give_method(callee, self, entry.cache.value().object(), object.take());
        if (entry.access == Access::MethodPastDict)
            return load_method_past_dict(object, name, callee, self, entry.cache);
        if (entry.access == Access::Field)
            return load_callee<load_field>(thread, object, name, callee, self, entry.cache);
    }
    return load_method(thread, object, name, callee, self, cache);
}

bool plans_immediate_method(Thread& thread, Value object, Name name, Out, Out, AttrCache& cache) {
    return plan_immediate_read(thread, object, name, Kind::NativeMethod, cache);
}

PYCORE_INLINE Effect load_immediate_method(Thread& thread, Movable object, Name, Out callee, Out self,
                                           AttrCache& cache) {
    if (!covers_immediate(thread, object, cache)) [[unlikely]]
        return Effect::miss();
    return give_method(callee, self, cache.value().object(), object.take());
}

Step load_super_attr(Thread& thread, Value super, Value type, Value self, Name name, Immediate is_explicit) {
    return TRY(find_super_attr(thread, super, type, self, name, is_explicit, false)).callee;
}

struct SuperCache : InlineCache {
    uint64_t version;  // Of self's type. That keeps its bases, and so the other two, alive.
    const Type* after;
    const Object* method;
};

bool plans_super(Thread& thread, Value super, Value type, Value self, Name name, Immediate, Out, Out,
                 SuperCache& cache) {
    if (super != Value{thread.type(Kind::Super)} || !type.is<Type>() || type.as<Type>().has(HasOwnModel) ||
        !self.is_object() || self.is<Type>())
        return false;
    Value method = lookup_after(type_of(thread, self), type.as<Type>(), name);
    if (!method.is<Function>() && !method.has_kind(Kind::NativeMethod) && !method.has_kind(Kind::SlotWrapper))
        return false;
    cache = {{}, version_of(thread, type_of(thread, self)), &type.as<Type>(), &method.object()};
    return true;
}

PYCORE_INLINE Effect load_cached_super_method(Thread& thread, Movable super, Movable type, Movable receiver, Name,
                                              Immediate, Out callee, Out self, SuperCache& cache) {
    if (!receiver.is_object() || receiver.object().shape->type->version != cache.version ||
        type != Value{*cache.after} || super != Value{thread.type(Kind::Super)}) [[unlikely]]
        return Effect::miss();
    super.take();
    type.take();
    return give_method(callee, self, *cache.method, receiver.take());
}

Effect load_super_method(Thread& thread, Owned super, Owned type, Owned receiver, Name name, Immediate is_explicit,
                         Out callee, Out self, SuperCache&) {
    FoundMethod found = TRY(find_super_attr(thread, super, type, receiver, name, is_explicit, true));
    return give_found(callee, self, std::move(found), std::move(receiver));
}

Effect store_attr(Thread& thread, Value value, Value object, Name name, AttrCache&) {
    return resolve_set_attr(thread, object, name, value);
}

PYCORE_INLINE Effect store_in_dict(Thread&, Movable value, Value object, Name name, AttrCache& cache) {
    Owned* place = cache.covers(object) ? dict_entry(object, name, cache) : nullptr;
    if (!place) [[unlikely]]
        return Effect::miss();
    *place = value.take();
    return {};
}

PYCORE_INLINE Effect store_shared(Thread& thread, Movable value, Value object, Name name, AttrCache& cache) {
    if (!object.is_object()) [[unlikely]]
        return Effect::miss();
    SharedAttrCache::Entry& entry = cache.shared->find<plan_write>(thread, object, name);
    if (entry.access == Access::InDict)
        return store_in_dict(thread, value, object, name, entry.cache);
    if (entry.access == Access::NewField)
        object.object().shape = entry.cache.next_shape;
    else if (entry.access != Access::Field)
        return Effect::miss();
    entry.cache.field_of(object) = value.take();
    return {};
}
bool plans_shared_write(Thread& thread, Value, Value object, Name name, AttrCache& cache) {
    return plans_shared<SharedWrites>(thread, object, name, cache);
}

Effect delete_attr(Thread& thread, Value object, Name name) { return set_attr(thread, object, name, {}); }

constexpr Opcode attribute_opcodes[] = {
    opcode<load_attr>("LOAD_ATTR", "object, name", "Reads an attribute, honouring descriptors and __getattr__."),
    opcode<store_attr>("STORE_ATTR", "value, object, name", "Writes an attribute."),
    opcode<delete_attr>("DELETE_ATTR", "object, name", "Deletes an attribute."),
    opcode<load_method>("LOAD_METHOD", "object, name, callee, self", "Reads an attribute to call, binding no method."),
    opcode<load_super_attr>("LOAD_SUPER_ATTR", "super, class, self, name, explicit", "Reads an attribute of super()."),
    opcode<load_super_method>("LOAD_SUPER_METHOD", "super, class, self, name, explicit, callee, self",
                              "LOAD_METHOD on super()."),
};

template <Access Found>
constexpr auto on_instance = plans<plan_read, Found>;
template <Access Found>
constexpr auto on_class = plans<plan_class_read, Found>;

constexpr Opcode load_forms[] = {
    field_form,
    module_attr_form,
    form<load_from_dict, on_instance<Access::InDict>>("LOAD_ATTR_DICT"),
    form<load_class_value, on_instance<Access::ClassValue>>("LOAD_ATTR_INHERITED"),
    form<load_property, on_instance<Access::Property>>("LOAD_ATTR_PROPERTY"),
    form<load_native_property, plans_native_property>("LOAD_ATTR_NATIVE_PROPERTY"),
    form<load_descriptor, on_instance<Access::Descriptor>>("LOAD_ATTR_DESCRIPTOR"),
    form<load_from_class<Access::ClassValue>, on_class<Access::ClassValue>>("LOAD_ATTR_OF_CLASS"),
    form<load_immediate_property, plans_immediate_property>("LOAD_ATTR_OF_IMMEDIATE"),
    form<load_shared, plans_shared<SharedReads>>("LOAD_ATTR_ANY_SHAPE"),
};
constexpr Opcode method_forms[] = {
    method_form,
    form<load_callee<load_from_module>, for_method<plans_module>>("LOAD_METHOD_MODULE"),
    form<load_method_past_dict, for_method<on_instance<Access::MethodPastDict>>>("LOAD_METHOD_PAST_DICT"),
    form<load_callee<load_field>, for_method<on_instance<Access::Field>>>("LOAD_METHOD_FIELD"),
    form<load_callee<load_from_class<Access::Method>>, for_method<on_class<Access::Method>>>("LOAD_METHOD_OF_CLASS"),
    form<load_callee<load_from_class<Access::StaticMethod>>, for_method<on_class<Access::StaticMethod>>>(
        "LOAD_METHOD_STATIC"),
    form<load_immediate_method, plans_immediate_method>("LOAD_METHOD_OF_IMMEDIATE"),
    form<load_class_method, for_method<on_class<Access::ClassMethod>>>("LOAD_METHOD_CLASSMETHOD"),
    form<load_native_class_method, for_method<on_class<Access::NativeClassMethod>>>("LOAD_METHOD_NATIVE_CLASSMETHOD"),
    form<load_wrapped_method<ClassMethod>, for_method<on_instance<Access::ClassMethod>>>("LOAD_METHOD_OWN_CLASSMETHOD"),
    form<load_wrapped_method<StaticMethod>, for_method<on_instance<Access::StaticMethod>>>("LOAD_METHOD_OWN_STATIC"),
    form<load_callee<load_class_value>, for_method<on_instance<Access::ClassValue>>>("LOAD_METHOD_INHERITED"),
    form<load_callee<load_from_class<Access::ClassValue>>, for_method<on_class<Access::ClassValue>>>(
        "LOAD_METHOD_VALUE_OF_CLASS"),
    form<load_shared_method, for_method<plans_shared<SharedReads>>>("LOAD_METHOD_ANY_SHAPE"),
};
constexpr Opcode store_forms[] = {
    store_field_form,
    new_field_form,
    form<store_in_dict, plans_write<Access::InDict>>("STORE_ATTR_DICT"),
    form<store_shared, plans_shared_write>("STORE_ATTR_ANY_SHAPE"),
};

constexpr Opcode super_forms[] = {form<load_cached_super_method, plans_super>("LOAD_SUPER_METHOD_CACHED")};

constexpr Forms attribute_forms[] = {
    {"attribute-caches", "LOAD_SUPER_METHOD", super_forms},
    {"attribute-caches", "LOAD_ATTR", load_forms},
    {"attribute-caches", "LOAD_METHOD", method_forms},
    {"attribute-caches", "STORE_ATTR", store_forms},
};

}  // namespace

constexpr Family attribute_family{attribute_opcodes, attribute_forms};

}  // namespace pycore::handlers
