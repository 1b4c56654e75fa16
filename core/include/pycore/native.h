// Functions and properties written in C++, as the core sees them. bind.h makes these from typed functions.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

// What a Python signature says about how arguments bind.
struct Signature {
    static constexpr uint8_t absent = 255;
    static constexpr size_t max_parameters = 32;

    uint8_t name_length = 0;
    uint8_t count = 0;  // *args and **kwargs together are one.
    uint8_t positional_only = 0;
    uint8_t positional = 0;
    uint8_t required = 0;  // Of the positional ones.
    uint8_t rest_position = absent;
    bool takes_rest = false;
    bool takes_keywords = false;
    bool has_self = false;  // The first parameter is named self or cls.
};

struct MethodDef {
    enum class Binding : uint8_t { Instance, Class, Static };
    // `bound` has one value for each parameter. The one at rest_position is really a pointer to Args.
    using Thunk = Result<Owned> (*)(Thread&, const Value* bound, const MethodDef&);

    std::string_view name() const { return {text, signature.name_length}; }
    // Whether `count` positional arguments can go to the thunk as they are.
    bool takes_exactly(size_t count) const { return count == signature.count && count == signature.positional; }

    const char* text;  // "name(parameters)"
    const char* doc;
    Thunk thunk;
    Signature signature;
    Binding binding;
};

struct PropertyDef {
    const char* name;
    const char* doc;
    Result<Owned> (*get)(Thread&, Value self);
    Result<void> (*set)(Thread&, Value self, Value value);  // Null if read-only. An empty value deletes.
};

// A module's function or a bound native method (Kind::NativeFunction), or a method in its type's dict
// (Kind::NativeMethod, Kind::NativeClassMethod).
struct NativeFunction : Object {
    static constexpr Kind builtin = Kind::NativeFunction;
    static bool matches(const Object& object) {
        return object.kind >= Kind::NativeFunction && object.kind <= Kind::NativeClassMethod;
    }

    // If the definition has a `self` parameter it receives `self`, which makes a closure.
    // Otherwise `self` is only what __self__ shows.
    static Ref<NativeFunction> create(Thread& thread, const MethodDef& def, Value self, Value module_name = None);
    // The entry for a type's dict. For __new__ and static methods it is a Kind::NativeFunction that passes no self.
    static Ref<NativeFunction> create_method(Thread& thread, const MethodDef& def, Type& owner);
    Ref<NativeFunction> bound_to(Thread& thread, Value receiver);
    void trace(Tracer& tracer) { tracer(self, module_name, owner); }

    const MethodDef* def = nullptr;
    Owned self;
    Owned module_name;
    Ref<Type> owner;        // Null for a module's function.
    Ref<Tuple> parameters;  // Their defaults, then their names. Read from the text when first needed.
    bool passes_self = false;
};

struct NativeProperty : Object {
    static constexpr Kind builtin = Kind::NativeProperty;
    void trace(Tracer& tracer) { tracer(owner); }

    const PropertyDef* def = nullptr;
    Ref<Type> owner;
};

// The `call` slot of all three kinds. Checks that a method's self, or the class passed to __new__, suits its owner.
Result<Owned> call_native(Thread& thread, Value function, Args args);
// Binds and calls with no such check. `args` includes self if the definition has it.
Result<Owned> bind_and_call(Thread& thread, NativeFunction& function, Args args);
Result<Owned> text_signature(Thread& thread, const NativeFunction& function);

// Which argument is being converted, for error messages.
struct Parameter {
    const MethodDef* def;
    size_t position;

    // Raises TypeError: "f() argument 2 must be `expected`, not int".
    Raised reject(Thread& thread, std::string_view expected, Value actual) const;
    Raised reject(Thread& thread, const Type& expected, Value actual) const;
};

}  // namespace pycore
