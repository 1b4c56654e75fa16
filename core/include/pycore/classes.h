// Making and changing classes, and the link between slots and special methods.
#pragma once

#include "pycore/type.h"

namespace pycore {

// What type.__new__ does. `keywords` has no positional arguments, and goes to __init_subclass__.
Result<Owned> create_class(Thread& thread, Type& metatype, Str& name, Tuple& bases, Dict& body, Args keywords);
// The most derived of `metatype` and the types of the bases. Raises TypeError if they conflict.
Result<Type*> most_derived_metatype(Thread& thread, Type& metatype, const Tuple& bases);
Result<Ref<List>> linearize(Thread& thread, Type& type);  // type.mro()
Result<Ref<List>> subclasses_of(Thread& thread, const Type& type);
Result<void> assign_bases(Thread& thread, Type& type, Value bases);
Result<void> assign_class(Thread& thread, Value object, Type& type);

inline bool is_mutable(const Type& type) { return (type.flags & (IsClass | IsMutable)) != 0; }
// As Type::lookup(), but gives where the attribute is kept, or null. A cache must hold this, not the value, unless the
// value is a descriptor or the name starts with "__": `Node.count += 1` withdraws no version.
Owned* lookup_place(Thread& thread, const Type& type, const Str& name);
// Withdraws the versions of a type, its shapes and all that derives from it. Call it after changing a type's flags.
void withdraw_versions(Type& type);
// The module and qualified name, as reprs show them: "collections.deque", but "int".
Result<Ref<Str>> full_type_name(Thread& thread, Type& type);
// The same without "__main__.", as some messages give it.
Result<Ref<Str>> qualified_type_name(Thread& thread, Type& type);
// "0x7f...", as reprs show it.
std::string address_of(Value value);
// The nearest type on the chain of `base` that is not a class.
const Type& native_ancestor(const Type& type);
// The number of __slots__ fields that an instance has.
size_t member_count(const Type& type);

// What object.__new__ does, once the class is known to suit it.
Result<Owned> create_plain_object(Thread& thread, Type& type, bool has_arguments);
// Whether `value.__isabstractmethod__` is true. The value may be empty.
Result<bool> is_abstract(Thread& thread, Value value);
bool is_instantiable(const Type& type);
// Whether the type finds object's own definition of a name.
bool inherits_from_object(Thread& thread, const Type& type, const Str& name);

// The interned names of the operators' methods.
Str& binary_method_name(Thread& thread, BinaryOp op);
Str& reflected_method_name(Thread& thread, BinaryOp op);
Str& in_place_method_name(Thread& thread, BinaryOp op);  // Not for DivMod.
Str& unary_method_name(Thread& thread, UnaryOp op);
Str& compare_method_name(Thread& thread, CompareOp op);

// A native slot as a special method: Kind::SlotWrapper.
struct SlotWrapper : Object {
    static constexpr Kind builtin = Kind::SlotWrapper;
    void trace(Tracer& tracer) { tracer(owner, native); }

    std::string_view name() const;
    std::string_view parameters() const;  // As __text_signature__ shows them.
    const char* doc() const;
    // `self` must be an instance of the owner.
    Result<Owned> call(Thread& thread, Value self, Args args) const;

    const struct SpecialMethod* method = nullptr;
    void (*function)() = nullptr;
    Ref<Type> owner;
    Ref<struct NativeFunction> native;  // In place of the function, for an __init__ that a spec lists.
};

// An __init__ that is a slot wrapper. Lib takes the type of slot wrappers from object.__init__.
using Initializer = Result<void> (*)(Thread&, Value self, Args);
Ref<SlotWrapper> wrap_initializer(Thread& thread, Type& owner, Initializer initializer);

struct BoundSlotWrapper : Object {
    static constexpr Kind builtin = Kind::BoundSlotWrapper;
    BoundSlotWrapper(Ref<SlotWrapper> unbound, Owned receiver)
        : wrapper{std::move(unbound)}, self{std::move(receiver)} {}
    void trace(Tracer& tracer) { tracer(wrapper, self); }

    Ref<SlotWrapper> wrapper;
    Owned self;
};

// The first of an object's fields, wherever its layout puts them.
Owned* fields_of(Object& object);
// A new dict of an object's own attributes. Unlike instance_dict(), it leaves them inline.
Result<Ref<Dict>> copy_attributes(Thread& thread, Value object);
// Replaces an object's __dict__. Null leaves it with no attributes.
Result<void> replace_instance_dict(Thread& thread, Object& object, Dict* dict);
// Makes a types.SimpleNamespace, to be filled in with set_attr().
Owned make_namespace(Thread& thread);
Type& namespace_type(Thread& thread);

}  // namespace pycore
