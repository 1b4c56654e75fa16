// The attribute protocols of instances, types and modules. Each has a `find_` form, which gives empty on a miss.
#include "pycore/attributes.h"

#include <algorithm>

#include "objects/module_attributes.h"
#include "objects/shape.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/dict.h"
#include "pycore/exception_layouts.h"
#include "pycore/native.h"

namespace pycore {
namespace {

const Slots& slots_of(Thread& thread, Value value) { return type_of(thread, value).slots; }

bool overrides_instance(Thread& thread, Value attribute) {
    const Slots& slots = slots_of(thread, attribute);
    return slots.descriptor_set && slots.descriptor_get;
}

Result<Owned> empty_if_absent(Thread& thread, Result<Owned> outcome) {
    if (outcome.failed() && thread.catch_exception(Exc::AttributeError))
        return Owned{};
    return outcome;
}

Result<Owned> find_type_attribute(Thread& thread, Type& type, Str& name) {
    Ref<Type> metatype = *type.shape->type;
    Owned of_metatype = metatype->lookup(thread, name);
    if (of_metatype && overrides_instance(thread, of_metatype))
        return bind_descriptor(thread, of_metatype, type, *metatype);
    if (Owned own = type.lookup(thread, name))
        return bind_descriptor(thread, own, {}, type);
    if (of_metatype)
        return bind_descriptor(thread, of_metatype, type, *metatype);
    return Owned{};
}

// Gives false if the remaining attributes have no shape, and so must move to a dict.
bool remove_inline_attribute(Object& object, size_t removed) {
    std::vector<Str*> names = attribute_names(*object.shape);
    Shape* shape = object.shape;
    while (shape->attribute_count > removed)
        shape = shape->parent;
    for (size_t position = removed + 1; shape && position < names.size(); ++position)
        shape = shape->with(*names[position]);
    if (!shape)
        return false;
    Owned* attributes = attributes_of(object);
    Owned previous = std::move(attributes[removed]);
    std::move(attributes + removed + 1, attributes + names.size(), attributes + removed);
    object.shape = shape;
    return true;
}

// Gives false if there was nothing to delete.
Result<bool> set_own_attribute(Thread& thread, Object& object, Str& name, Value value) {
    if (Shape& shape = *object.shape; shape.storage == AttributeStorage::Inline) {
        Owned* attributes = &field_at(object, shape.attributes_offset);
        int position = shape.find(name);
        if (!value) {
            if (position < 0 || remove_inline_attribute(object, position))
                return position >= 0;
        } else if (position >= 0) {
            attributes[position] = value;
            return true;
        } else if (Shape* next = shape.with(name)) {
            attributes[shape.attribute_count] = value;
            object.shape = next;
            return true;
        }
    }
    Ref<Dict> dict = *TRY(spill_attributes(thread, object));
    if (!value)
        return static_cast<bool>(TRY(dict->pop(thread, name)));
    TRY(dict->set(thread, name, value));
    expect_attributes(*object.shape->type, dict->length());
    return true;
}

[[gnu::cold]] Raised refuse_new_attribute(Thread& thread, Value object, Str& name, bool is_on_class) {
    if (is_on_class)
        return thread.raise(Exc::AttributeError, "'{}' object attribute '{}' is read-only", TypeName{object}, name);
    const char* reason =
        slots_of(thread, object).set_attr == object_set_attr ? " and no __dict__ for setting new attributes" : "";
    (void)thread.raise(Exc::AttributeError, "'{}' object has no attribute '{}'{}", TypeName{object}, name, reason);
    return note_missing_attribute(thread, object, name);
}

}  // namespace

Value own_attribute(Value object, const Str& name) {
    if (!object.is_object())
        return {};
    const Shape& shape = *object.object().shape;
    if (shape.storage == AttributeStorage::Inline) {
        int position = shape.find(name);
        return position < 0 ? Value{} : (&field_at(object.object(), shape.attributes_offset))[position].get();
    }
    if (shape.storage == AttributeStorage::None)
        return object.is<Type>() ? object.as<Type>().dict->get_name(name) : Value{};
    Value dict = *attributes_of(object.object());
    return dict ? dict.as<Dict>().get_name(name) : Value{};
}

Result<Ref<Dict>> instance_dict(Thread& thread, Value object) {
    if (shape_of(thread, object).storage == AttributeStorage::None)
        return nullptr;
    return *TRY(spill_attributes(thread, object.object()));
}

Result<void> replace_instance_dict(Thread& thread, Object& object, Dict* dict) {
    if (object.shape->storage == AttributeStorage::Inline)
        TRY(spill_attributes(thread, object));
    *attributes_of(object) = dict ? Owned{*dict} : Owned{make<Dict>(thread)};
    return {};
}

Result<Owned> bind_descriptor(Thread& thread, Value attribute, Value instance, Type& owner) {
    if (attribute.is_exact<Function>() && instance)
        return make<BoundMethod>(thread, attribute, instance);
    auto get = slots_of(thread, attribute).descriptor_get;
    if (!get)
        return attribute;
    Owned kept = attribute;
    Ref<Type> kept_owner = owner;
    return get(thread, kept, instance, owner);
}

Result<Owned> find_object_attribute(Thread& thread, Value object, Str& name) {
    Type& type = type_of(thread, object);
    Value of_type = type.lookup(thread, name);
    if (!of_type || !overrides_instance(thread, of_type)) {
        if (Value own = own_attribute(object, name); own || !of_type)
            return own;
    }
    return bind_descriptor(thread, of_type, object, type);
}

Result<Owned> object_get_attr(Thread& thread, Value object, Str& name) {
    Result<Owned> found = find_object_attribute(thread, object, name);
    if (found.ok() && !found.value()) [[unlikely]]
        return raise_attribute_error(thread, object, name);
    return found;
}

Result<Owned> object_get_attr_with_fallback(Thread& thread, Value object, Str& name) {
    Result<Owned> found = find_object_attribute(thread, object, name);
    if (found.ok() ? static_cast<bool>(found.value()) : !thread.catch_exception(Exc::AttributeError))
        return found;
    Owned fallback = type_of(thread, object).lookup(thread, thread.name<"__getattr__">());
    if (!fallback)
        return raise_attribute_error(thread, object, name);
    TRY(thread.check_stack(" while calling a Python object"));
    Value argument = name;
    found = call_unbound(thread, fallback, object, Args{&argument, 1});
    if (found.failed())
        return note_missing_attribute(thread, object, name);
    return found;
}

Result<void> object_set_attr(Thread& thread, Value object, Str& name, Value value) {
    Value of_type = type_of(thread, object).lookup(thread, name);
    if (of_type) {
        if (auto set = slots_of(thread, of_type).descriptor_set)
            return set(thread, Owned{of_type}, object, value);
    }
    if (shape_of(thread, object).storage == AttributeStorage::None)
        return refuse_new_attribute(thread, object, name, static_cast<bool>(of_type));
    if (!TRY(set_own_attribute(thread, object.object(), name, value)))
        return raise_attribute_error(thread, object, name);
    return {};
}

Result<Owned> type_get_attr(Thread& thread, Value type, Str& name) {
    Result<Owned> found = find_type_attribute(thread, type.as<Type>(), name);
    if (found.ok() && !found.value()) [[unlikely]]
        return raise_attribute_error(thread, type, name);
    return found;
}

Result<void> type_set_attr(Thread& thread, Value self, Str& name, Value value) {
    Type& type = self.as<Type>();
    if (!is_mutable(type))
        return thread.raise(Exc::TypeError, "cannot set {} attribute of immutable type '{}'", Repr{name}, type);
    if (Value of_metatype = type.shape->type->lookup(thread, name)) {
        if (auto set = slots_of(thread, of_metatype).descriptor_set)
            return set(thread, Owned{of_metatype}, type, value);
    }
    if (!value && !type.dict->get_name(name))
        return raise_attribute_error(thread, type, name);
    return type.define(thread, name, value);
}

Result<Owned> get_attr(Thread& thread, Value object, Str& name) {
    return slots_of(thread, object).get_attr(thread, object, name);
}

Result<Owned> get_attr(Thread& thread, Value object, std::string_view name) {
    return get_attr(thread, object, *intern(thread, name));
}

Result<Owned> find_attr(Thread& thread, Value object, Str& name) {
    auto get = slots_of(thread, object).get_attr;
    if (get == object_get_attr)
        return empty_if_absent(thread, find_object_attribute(thread, object, name));
    if (get == type_get_attr)
        return empty_if_absent(thread, find_type_attribute(thread, object.as<Type>(), name));
    if (get == module_get_attr)
        return empty_if_absent(thread, find_module_attribute(thread, object.as<Module>(), name));
    return empty_if_absent(thread, get(thread, object, name));
}

Result<Owned> find_attr(Thread& thread, Value object, std::string_view name) {
    return find_attr(thread, object, *intern(thread, name));
}

Result<void> set_attr(Thread& thread, Value object, Str& name, Value value) {
    return slots_of(thread, object).set_attr(thread, object, name, value);
}

Result<void> set_attr(Thread& thread, Value object, std::string_view name, Value value) {
    return set_attr(thread, object, *intern(thread, name), value);
}

Result<Owned> find_special(Thread& thread, Value object, Str& name) {
    Type& type = type_of(thread, object);
    if (type.has(HasOwnModel)) [[unlikely]]
        return find_attr(thread, object, name);
    Value attribute = type.lookup(thread, name);
    return attribute ? bind_descriptor(thread, attribute, object, type) : Owned{};
}

}  // namespace pycore
