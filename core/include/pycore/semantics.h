// Where a dialect's objects may behave otherwise than Python 3's. The defaults are Python 3's, and every hook may be
// null. The core reads these only on paths that are slow already, so they cost the default dialect nothing.
#pragma once

#include "pycore/sequence.h"
#include "pycore/str.h"

namespace pycore {

struct Function;
struct Int;

struct Semantics {
    // If set, the type of every int beyond 64 bits. It has the Int layout, and may hold a small number too.
    Type* wide_int = nullptr;
    // If set, the type of every string with a code point above 255. It has the Str layout. The core's own strings then
    // hold bytes: text from C++ is stored as it is, and they serve wherever Bytes do.
    Type* wide_str = nullptr;

    bool chains_exceptions = true;
    bool has_class_hooks = true;  // __set_name__, __init_subclass__, __class_getitem__ and __qualname__.
    bool equality_removes_hash = true;
    bool has_complex_powers = true;  // Of negative floats.
    bool warns_of_number_subclasses = true;
    bool class_gives_plain_function = true;  // Otherwise reading one from a class must go through its __get__.
    bool has_module_hooks = true;            // __getattr__, and hints at why an attribute is missing.
    bool has_later_format_options = true;    // `z`, `_`, and `#` for floats.

    // The dialect's name for a special method, a native type or a module, given Python 3's. Empty if it has none.
    std::string_view (*rename)(std::string_view name) = nullptr;
    // Makes an error's message, and may choose another class for it.
    Result<Ref<Str>> (*word_error)(Thread&, Type*& type, std::string_view format, MessageParts) = nullptr;
    // Raises for a call with too many positional arguments, or too few. `given` counts those given by name too.
    Raised (*refuse_count)(Thread&, Function&, size_t given, bool is_too_many) = nullptr;

    // Decides a comparison that neither operand's slot has answered.
    Result<Owned> (*compare_last)(Thread&, CompareOp, Value left, Value right) = nullptr;
    // `container[start:stop]`, unless that is an exact str, list or tuple. An omitted bound is None.
    Result<Owned> (*get_slice)(Thread&, Value container, Value start, Value stop) = nullptr;
    Result<bool> (*matches_handler)(Thread&, Value exception, Value classes) = nullptr;
    // The Python function that calling a bound method comes down to, with no self added. It may go by the first
    // argument.
    Function* (*unwrap_method)(Thread&, Value method, Args) = nullptr;

    // Has the last word on a class's slots, whenever they are derived.
    void (*adjust_slots)(Thread&, Type&) = nullptr;
    // For classes that have the HasOwnModel flag: the MRO, and whether something may come between an instance and the
    // special method of this name that its class has.
    Result<Ref<List>> (*linearize)(Thread&, Type&) = nullptr;
    bool (*intercepts)(Thread&, Value instance, const Str& name) = nullptr;
};

const Semantics& semantics(Thread& thread);
// Renames the special methods of the types made so far. Call it at start-up, before any Python code runs.
Result<void> use_semantics(Thread& thread, const Semantics& chosen);
std::string_view dialect_name(Thread& thread, std::string_view name);  // Applies `rename`.

inline bool holds_bytes(const Object& text) { return text.shape->type->has(HoldsBytes); }
// The same text or number, of exactly the wide type. Unchanged if the dialect has none.
Result<Ref<Str>> as_wide_str(Thread& thread, Ref<Str> text);
Result<Owned> as_wide_int(Thread& thread, Owned number);
// A copy as an instance of any type that has the Str layout.
Result<Ref<Str>> str_as(Thread& thread, Type& type, const Str& text);

// Adds a spec's methods, properties and slots to a native type, in place of those that it has.
Result<void> amend_type(Thread& thread, Type& type, const TypeSpec& spec);
// Takes names, separated by spaces, out of a native type's dict. Its slots stay.
Result<void> remove_names(Thread& thread, Type& type, std::string_view names);
void rename_type(Thread& thread, Type& type, std::string_view full_name);
// Gives a native type another base, which must add nothing to the layout that it had. Null only disowns it.
void rebase_type(Thread& thread, Type& type, Type* base);

// The slots that call a class's special methods. Null where a class can only inherit.
const Slots& dispatching_slots();
// Follows a change to one attribute, in a type and all that inherit it.
void refresh_slots(Thread& thread, Type& type, const Str& name);
// Makes room in a new class's instances for attributes of these names, as its __static_attributes__ would.
void expect_attribute_names(Thread& thread, Type& type, const Tuple& names);

// A class that has the HasOwnModel flag. `root`, a native type with object's layout, must end its MRO.
Result<Ref<Type>> create_own_class(Thread& thread, Type& metatype, Type& root, Str& name, Tuple& bases, Dict& body);
Result<void> assign_own_bases(Thread& thread, Type& type, Tuple& bases);
// The iterator that asks for items 0, 1, 2 and so on.
Owned iterate_by_index(Thread& thread, Value sequence);
Result<bool> contains_by_iterating(Thread& thread, Value container, Value wanted);
// What type() gives.
inline Type& shown_type(Thread& thread, Value value) {
    Type& type = type_of(thread, value);
    return type.has(HasOwnModel) ? *type.base : type;
}

}  // namespace pycore
