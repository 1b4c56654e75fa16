// What the built-in exception classes share. Beyond Exception's own members, each of their layouts holds only Owned
// values, so that one __new__ serves them all, as it must for `Exception.__new__(cls)` to work on any subclass.
#pragma once

#include "pycore/api.h"
#include "pycore/exception_layouts.h"

namespace pycore::builtins {

Result<Ref<Exception>> exception_new(Thread& thread, Type& cls, Args args);
Result<void> exception_init(Thread& thread, Exception& self, Args args);
Result<Ref<Str>> exception_str(Thread& thread, Value self);
// (class, args), and the state if there is any. `extras` are attributes to add to it, where they are not empty.
struct NamedValue {
    const char* name;
    Value value;
};
Result<Ref<Tuple>> reduce_exception(Thread& thread, Exception& self, Value args,
                                    std::initializer_list<NamedValue> extras = {});

// The `construct` slot of a class whose __init__ does no more with positional arguments than keep them.
Result<Owned> construct_exception(Thread& thread, Type& cls, Args args);
inline void plain_exception_slots(Slots& slots) { slots.construct = construct_exception; }

inline constexpr const char* init_doc = "Keeps the arguments, and sets the attributes that they give.";
inline constexpr MethodDef exception_new_method =
    method<"__new__(cls, /, *args, **kwargs)", exception_new>("Makes an exception with these arguments.");
// Every class has these of its own, which decides who is called when a class has several bases.
inline constexpr MethodDef plain_exception_methods[] = {
    method<"__init__(self, /, *args, **kwargs)", exception_init>(init_doc), exception_new_method};

// The parts of a TypeSpec that differ between exception classes.
struct ExceptionDetails {
    const Layout* layout = nullptr;
    std::span<const MethodDef> methods = plain_exception_methods;
    std::span<const PropertyDef> properties{};
    void (*slots)(Slots&) = plain_exception_slots;
};

// A subclass repeats its base's __init__, which is the first of its methods.
consteval ExceptionDetails initialized_like(std::span<const MethodDef> methods) {
    return {.methods = methods.first(1), .slots = nullptr};
}

#define PYCORE_NAME(name, base) #name,
inline constexpr const char* exception_names[] = {PYCORE_EXCEPTIONS(PYCORE_NAME)};
#undef PYCORE_NAME
#define PYCORE_BASE(name, base) Exc::base,
inline constexpr Exc exception_bases[] = {PYCORE_EXCEPTIONS(PYCORE_BASE)};
#undef PYCORE_BASE

struct ExceptionClass {
    Exc kind;
    TypeSpec spec;
};

template <Exc Which>
consteval ExceptionClass exception_class(const char* doc, ExceptionDetails details = {}) {
    constexpr auto position = static_cast<size_t>(Which);
    return {Which,
            {.name = exception_names[position],
             .doc = doc,
             .layout = details.layout,
             .base = base_type<exception_bases[position]>,
             .flags = Subclassable | HasDict,
             .methods = details.methods,
             .properties = details.properties,
             .slots = details.slots}};
}

// In each, a class comes after its base.
std::span<const ExceptionClass> classes_with_attributes();
std::span<const ExceptionClass> os_error_classes();
std::span<const ExceptionClass> unicode_error_classes();
std::span<const ExceptionClass> exception_group_classes();
extern const TypeSpec base_exception_spec;

}  // namespace pycore::builtins
