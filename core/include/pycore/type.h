// Types, and the shapes of their instances.
//
//   | header | the layout's members | __slots__ ... | attributes ... |
//                                    `------- fields, all Owned ------'
#pragma once

#include <vector>

#include "pycore/slots.h"
#include "pycore/thread.h"

namespace pycore {

struct MethodDef;
struct PropertyDef;

// Versions are never reused. Caches start zeroed and are only filled with real versions, so neither matches this.
inline constexpr uint64_t no_version = ~uint64_t{0};

// What the heap needs to know of a C++ layout.
struct Layout {
    uint32_t size;
    void (*destruct)(Object&);               // Null if trivial.
    void (*trace)(Object&, Tracer&);         // Null if it holds no references.
    size_t (*variable_size)(const Object&);  // Null unless items follow the members.
};

template <class T>
consteval Layout describe_layout() {
    Layout layout{sizeof(T), nullptr, nullptr, nullptr};
    if constexpr (!std::is_trivially_destructible_v<T>)
        layout.destruct = [](Object& object) { static_cast<T&>(object).~T(); };
    if constexpr (requires(T& object, Tracer& tracer) { object.trace(tracer); })
        layout.trace = [](Object& object, Tracer& tracer) { static_cast<T&>(object).trace(tracer); };
    if constexpr (requires(const T& object) { object.byte_size(); })
        layout.variable_size = [](const Object& object) { return static_cast<const T&>(object).byte_size(); };
    return layout;
}
template <class T>
inline constexpr Layout layout_of = describe_layout<T>();

// Where an instance keeps its attributes.
enum class AttributeStorage : uint8_t {
    None,
    Inline,  // In fields, in the order that the shape gives.
    Dict,    // In a dict, which the first attribute field holds once it is needed.
};

// Says where each attribute of an object lies. Objects that gained the same attributes in the same order share one.
// An object moves to a Dict shape when its fields run out, or its __dict__ is asked for. Types own their shapes.
struct Shape {
    // Equal versions mean the same shape, and no change to its type or that type's bases. See version_of().
    uint64_t version = no_version;
    Type* type = nullptr;
    ObjectHeader new_header{};   // Of a new instance.
    uint32_t instance_size = 0;  // With its fields.
    uint32_t fields_offset = 0;  // In bytes; 0 if the fields follow a variable number of items.
    uint32_t attributes_offset = 0;
    uint16_t field_count = 0;
    uint16_t attribute_count = 0;
    uint16_t attribute_capacity = 0;
    uint8_t size_class = 0;
    AttributeStorage storage = AttributeStorage::None;
    bool owns_type = false;  // Instances hold a count on a class.

    Shape* parent = nullptr;
    Ref<Str> last_name;  // The attribute that this shape adds to its parent's.
    std::vector<Shape*> children;

    // The position of an inline attribute, or -1. Its field is never empty.
    int find(const Str& name) const;
    // The shape after adding an inline attribute, or null if there is no room.
    Shape* with(Str& name);
};

PYCORE_INLINE Owned& field_at(Object& object, size_t offset) {
    return *reinterpret_cast<Owned*>(reinterpret_cast<std::byte*>(&object) + offset);
}

enum TypeFlag : uint32_t {
    Subclassable = 1 << 0,
    HasDict = 1 << 1,
    WeaklyReferenceable = 1 << 2,
    MatchesAsSequence = 1 << 3,
    MatchesAsMapping = 1 << 4,
    MatchesSelf = 1 << 5,  // `case int(x)` binds the subject.
    IsClass = 1 << 6,      // Made by calling type: mutable, and counted by its instances.
    IsAbstract = 1 << 7,
    BindsLikeFunction = 1 << 8,  // obj.f(x) may be called as f(obj, x).
    IsMapping = 1 << 9,          // Its get_item is not a sequence's, so it gives no iterator.
    IsMutable = 1 << 10,
    HoldsBytes = 1 << 20,  // It has the Str layout, and its instances are also Bytes: see semantics.h.
    // A class of an object model that the dialect defines. Its slots find special methods in their own way, and it
    // gives neither a layout nor a metaclass to an ordinary class that derives from it.
    HasOwnModel = 1 << 21,
    IsWide = 1 << 22,  // It is Semantics::wide_int or wide_str itself.
};

// Describes a native type. Its constructor is a method named __new__ (and __init__); with neither it cannot be called,
// unless it has no layout of its own and so inherits its base's.
struct TypeSpec {
    const char* name = nullptr;  // With its module, as messages give it: "collections.deque".
    const char* doc = nullptr;
    const Layout* layout = nullptr;    // Null: the base's.
    Type& (*base)(Thread&) = nullptr;  // Null: object.
    uint32_t flags = 0;
    std::span<const MethodDef> methods{};
    std::span<const PropertyDef> properties{};
    void (*slots)(Slots&) = nullptr;
    Result<void> (*finish)(Thread&, Type&) = nullptr;  // Adds class attributes, if any.
    mutable StaticKey key{};
};

// For TypeSpec::base: `base_type<Kind::Dict>`, `base_type<Exc::ValueError>` or `native_base<Other>`.
template <auto Which>
Type& base_type(Thread& thread) {
    return thread.type(Which);
}
template <class T>
Type& native_base(Thread& thread) {
    return thread.type<T>();
}

struct Type : Object {
    static constexpr Kind builtin = Kind::Type;

    Type();
    ~Type();
    void trace(Tracer& tracer);

    bool has(TypeFlag flag) const { return (flags & flag) != 0; }
    bool is_subtype_of(const Type& other) const;
    // Searches the MRO for an interned name, through a cache. Gives empty if it is absent. Runs no Python code.
    Value lookup(Thread& thread, const Str& attribute) const;
    // Writes to the type's dict even if the type is immutable, and updates slots and caches. Empty deletes.
    Result<void> define(Thread& thread, Str& attribute, Value value);
    Result<void> define(Thread& thread, std::string_view attribute, Value value);

    uint64_t version = no_version;    // As a shape's, for reading attributes of the type itself.
    Shape* instance_shape = nullptr;  // Of a new instance.
    uint32_t flags = 0;
    Kind instance_kind = Kind::Object;
    const Layout* layout = nullptr;
    const TypeSpec* spec_of_layout = nullptr;  // Of the nearest native type on the chain of `base`.
    Slots slots;
    std::string display_name;  // As messages give it.
    Ref<Str> name;
    Ref<Str> qualified_name;
    Ref<Type> base;
    Ref<Tuple> bases;
    Ref<Tuple> mro;
    Ref<Dict> dict;
    struct TypeDetails* details = nullptr;
};

inline bool has_native_base(const Object& object, const TypeSpec& spec) {
    for (const Type* type = object.shape->type; type; type = type->base.get()) {
        if (type->spec_of_layout == &spec)
            return true;
    }
    return false;
}

// Give out a version if there is none, so that a cache can be filled. Any change to a type withdraws them.
uint64_t version_of(Thread& thread, Shape& shape);
uint64_t version_of(Thread& thread, Type& type);

constexpr Kind kind_of_immediate(Value value) {
    if (value.is_small_int())
        return Kind::Int;
    if (value.is_small_float())
        return Kind::Float;
    if (value.is_bool())
        return Kind::Bool;
    if (value.is_none())
        return Kind::None;
    return value.is_not_implemented() ? Kind::NotImplemented : Kind::Ellipsis;
}

PYCORE_INLINE Shape& shape_of(Thread& thread, Value value) {
    if (value.is_object()) [[likely]]
        return *value.object().shape;
    return *thread.builtins.shapes[static_cast<size_t>(kind_of_immediate(value))];
}
inline Type& type_of(Thread& thread, Value value) { return *shape_of(thread, value).type; }
// By the real type, ignoring __class__ and __instancecheck__.
inline bool has_type(Thread& thread, Value value, const Type& type) {
    const Type& actual = type_of(thread, value);
    return &actual == &type || actual.is_subtype_of(type);
}

// How a dialect fills in one of the core's types, which start with a layout and nothing else.
Result<void> install_type(Thread& thread, Kind kind, const TypeSpec& spec);
// Calls `type(name, (base,), {"__module__": ..., "__doc__": doc})`. The name has its module: "_csv.Error".
Result<Ref<Type>> make_class(Thread& thread, std::string_view name, Value base_or_bases, const char* doc = nullptr);

}  // namespace pycore
