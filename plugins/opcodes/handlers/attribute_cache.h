// Inline caches for attributes. Each is valid while an object's shape (or a type, or a module's dict) has its version.
#pragma once

#include "pycore/module.h"
#include "pycore/operands.h"

namespace pycore::handlers {

// How an attribute of objects of one shape is reached.
enum class Access : uint8_t {
    Uncached,
    Field,           // At `offset`. One of __slots__ may be empty.
    NewField,        // Stored at `offset`, moving the object to `next_shape`.
    InDict,          // In the dict at `offset`, probably at entry `hint`.
    ClassValue,      // At `global`, on the class. It is no descriptor for now.
    Method,          // `value`, a function on the class.
    MethodPastDict,  // The same, unless the dict at `offset` has the name.
    Property,        // `value` is a property.
    Descriptor,      // `value` is a native data descriptor.
    ClassMethod,     // `value` is a classmethod.
    StaticMethod,
    NativeClassMethod,
};

struct AttrCache : InlineCache {
    PYCORE_INLINE bool covers(Value object) const {
        return object.is_object() && object.object().shape->version == version;
    }
    PYCORE_INLINE Owned& field_of(Value object) const { return field_at(object.object(), offset); }
    PYCORE_INLINE Value value() const { return Value::from_bits(value_bits); }

    uint64_t version;
    union {
        uint64_t value_bits;  // Borrowed from the type's dict.
        Shape* next_shape;
        Owned* global;
        const PropertyDef* property;
        struct SharedAttrCache* shared;
    };
    uint32_t offset;
    uint32_t hint;
};

// These fill the cache, and run no Python code.
Access plan_read(Thread& thread, Value object, Str& name, AttrCache& cache);
Access plan_write(Thread& thread, Value object, Str& name, AttrCache& cache);
Access plan_class_read(Thread& thread, Value type, Str& name, AttrCache& cache);
bool plan_module_read(Thread& thread, Value module, Str& name, AttrCache& cache);

// One table for all the instructions that see objects of many shapes.
struct SharedAttrCache {
    static constexpr size_t size = 1024;
    struct Entry {
        Ref<Str> name;
        AttrCache cache{};
        Access access = Access::Uncached;
    };

    template <auto Plan>
    PYCORE_INLINE Entry& find(Thread& thread, Value object, Str& name) {
        uint64_t version = object.object().shape->version;
        Entry* entry = &entries[(version * 31 + (reinterpret_cast<uintptr_t>(&name) >> 4)) % size];
        if (entry->cache.version != version || entry->name.get() != &name) [[unlikely]]
            refill(thread, *entry, object, name, Plan);
        return *entry;
    }
    static void refill(Thread& thread, Entry& entry, Value object, Str& name, decltype(&plan_read) plan);

    Entry entries[size];
};
struct SharedReads : SharedAttrCache {};
struct SharedWrites : SharedAttrCache {};

}  // namespace pycore::handlers
