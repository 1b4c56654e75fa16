// What a type keeps that only this folder needs.
#pragma once

#include <map>
#include <memory>

#include "pycore/type.h"

namespace pycore {

// Holds no counts. The keys are serial numbers, so the order is that of creation.
using TypeSet = std::map<uint64_t, Type*>;

// The shapes of instances that have room for one number of attributes.
struct ShapeFamily {
    Shape* root = nullptr;
    Shape* with_dict = nullptr;  // Made when first needed.
};

struct TypeDetails {
    uint64_t serial = 0;
    TypeSet subclasses;
    std::vector<Type*> parents;  // The types that have this one among their subclasses.

    // Set if this type, or one that derives from it, may have given out a version.
    bool is_watched = false;
    std::vector<Shape*> versioned_shapes;
    // Besides subclasses, a change to a type affects its instances, if they are types, and any type whose custom MRO
    // names it. These two are the ends of that link, which lasts only while the dependent is watched.
    TypeSet dependents;
    std::vector<Type*> sources;
    bool has_custom_mro = false;

    std::vector<std::unique_ptr<Shape>> shapes;
    std::vector<ShapeFamily> families;
    std::vector<Ref<Str>> expected_names;  // Of attributes, besides those in __static_attributes__.
    bool has_outgrown_shape = false;       // An instance needed more room than the class body suggested.

    std::vector<Ref<Str>> member_names;  // Of its own __slots__, sorted.
    size_t member_count = 0;             // Those of its bases included.
    bool has_native_new = false;
};

// Gives a type its place among the subclasses of its bases, or takes that away.
void register_with_bases(Type& type);
void unregister_from_bases(Type& type);
// Cuts every link to a type that holds no count.
void retire_type(Type& type);
// Releases what a type owns but does not trace.
void release_names(Type& type);
// Strong references, for a loop that may run Python code.
std::vector<Ref<Type>> live_subclasses(const Type& type);

// Starts a type that has its base's layout. The rest is for the caller to fill in.
Ref<Type> allocate_type(Thread& thread, Type& metatype, Type& base);
void inherit_flags(Type& type, const Type& base);
// The nearest type on the chain of `base` that adds to the layout of instances.
const Type& solid_base(const Type& type);
Result<Type*> choose_base(Thread& thread, const Tuple& bases);
// Calls mro() and stores the result. Gives false if that call itself replaced the MRO.
Result<bool> compute_mro(Thread& thread, Type& type);
// Searches the MRO with no cache.
Value find_in_mro(const Type& type, const Str& name);

// Adds __dict__ and __weakref__ to a type's dict, unless it has its own.
Result<void> add_dict_property(Thread& thread, Type& type);
Result<void> add_weakref_property(Thread& thread, Type& type);
Result<void> add_property(Thread& thread, Type& type, const PropertyDef& def);

}  // namespace pycore
