// The types that make up the object model.
#pragma once

#include "pycore/api.h"
#include "pycore/classes.h"
#include "pycore/constructors.h"

namespace pycore::builtins {

extern const TypeSpec object_spec, none_spec, not_implemented_spec, ellipsis_spec;
extern const TypeSpec type_spec, super_spec, module_spec;
extern const TypeSpec property_spec, class_method_spec, static_method_spec;
extern const TypeSpec member_spec, native_property_spec, slot_wrapper_spec, bound_slot_wrapper_spec;
extern const TypeSpec native_function_spec, native_method_spec, native_class_method_spec;
extern const TypeSpec function_spec, bound_method_spec, cell_spec, weak_reference_spec;

// object's part in pickling and copying.
Result<Owned> object_getstate(Thread& thread, Value self);
Result<Owned> object_reduce(Thread& thread, Value self);
Result<Owned> object_reduce_ex(Thread& thread, Value self, int protocol);

// Adds the names in a class's __dict__, and in those of its __bases__, as keys of `names`.
Result<void> add_class_names(Thread& thread, Dict& names, Value cls);
// A member descriptor that shows the Ref at this offset of the owner's layout, or None if it is null.
Result<void> add_read_only_member(Thread& thread, Type& owner, std::string_view name, size_t offset);
// What __reduce__ gives for something that is found again by `getattr(owner, name)`.
Result<Owned> reduce_to_getattr(Thread& thread, Value owner, Value name);

// For what CPython keeps as a member, whose refusal reads differently.
consteval PropertyDef read_only(PropertyDef def) {
    def.set = [](Thread& thread, Value, Value) -> Result<void> {
        return thread.raise(Exc::AttributeError, "readonly attribute");
    };
    return def;
}

inline bool is_equality(CompareOp op) { return op == CompareOp::Equal || op == CompareOp::NotEqual; }
inline Value answer_equality(CompareOp op, bool are_equal) {
    return Value::boolean(are_equal == (op == CompareOp::Equal));
}
inline Hash mix_hashes(Hash first, Hash second) { return (first ^ second) == -1 ? -2 : first ^ second; }
inline Owned doc_or_none(Thread& thread, const char* doc) { return doc ? Owned{Str::from(thread, doc)} : Owned{None}; }

}  // namespace pycore::builtins
