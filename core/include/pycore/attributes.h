// Reading and writing attributes, and the built-in descriptors. A `Str& name` must be interned.
#pragma once

#include "pycore/type.h"

namespace pycore {

Result<Owned> get_attr(Thread& thread, Value object, Str& name);
Result<Owned> get_attr(Thread& thread, Value object, std::string_view name);
// Empty in place of AttributeError, usually without making one.
Result<Owned> find_attr(Thread& thread, Value object, Str& name);
Result<Owned> find_attr(Thread& thread, Value object, std::string_view name);
// An empty value deletes.
Result<void> set_attr(Thread& thread, Value object, Str& name, Value value);
Result<void> set_attr(Thread& thread, Value object, std::string_view name, Value value);
// Looks on the type alone, as for a special method, and binds. Empty if absent.
Result<Owned> find_special(Thread& thread, Value object, Str& name);
// Applies __get__ if the attribute has it. `instance` is empty for a read from the class.
Result<Owned> bind_descriptor(Thread& thread, Value attribute, Value instance, Type& owner);

// The get_attr and set_attr slots of object, type and modules. Caches compare a type's slots with these.
Result<Owned> object_get_attr(Thread& thread, Value object, Str& name);
Result<void> object_set_attr(Thread& thread, Value object, Str& name, Value value);
Result<Owned> type_get_attr(Thread& thread, Value type, Str& name);
Result<void> type_set_attr(Thread& thread, Value type, Str& name, Value value);
Result<Owned> module_get_attr(Thread& thread, Value module, Str& name);
// The get_attr slot of a class that has __getattr__, and object's __getattribute__.
Result<Owned> object_get_attr_with_fallback(Thread& thread, Value object, Str& name);

// The object's __dict__, made now if need be. Null if it can have none.
Result<Ref<Dict>> instance_dict(Thread& thread, Value object);
// One of the object's own attributes, or empty. Runs no Python code.
Value own_attribute(Value object, const Str& name);

// An entry of __slots__.
struct Member : Object {
    static constexpr Kind builtin = Kind::Member;
    void trace(Tracer& tracer) { tracer(owner); }

    Ref<Type> owner;
    Ref<Str> name;
    uint32_t field = 0;  // Its position among the instance's fields.
};

struct Property : Object {
    static constexpr Kind builtin = Kind::Property;
    void trace(Tracer& tracer) { tracer(getter, setter, deleter, doc, name); }

    Owned getter;  // Each is empty if not given. Calling __init__ again changes them.
    Owned setter;
    Owned deleter;
    Owned doc;
    Owned name;
    bool doc_is_getters = false;
};

template <Kind Which>
struct CallableWrapper : Object {
    static constexpr Kind builtin = Which;
    void trace(Tracer& tracer) { tracer(callable); }
    Owned callable;
};
using ClassMethod = CallableWrapper<Kind::ClassMethod>;
using StaticMethod = CallableWrapper<Kind::StaticMethod>;

struct Super : Object {
    static constexpr Kind builtin = Kind::Super;
    void trace(Tracer& tracer) { tracer(after, instance, instance_type); }

    Ref<Type> after;
    Owned instance;
    Ref<Type> instance_type;
};

// The first definition of a name that follows `after` in the MRO of `type`, or empty.
Value lookup_after(const Type& type, const Type& after, const Str& name);

}  // namespace pycore
