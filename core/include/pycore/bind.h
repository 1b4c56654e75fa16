// Makes Python functions and properties from typed C++ functions. convert.h lists the types.
//
//   Result<Ref<Str>> str_ljust(Thread& thread, const Str& self, Index width, CodePoint fill);
//   method<"ljust(self, width, fillchar=' ', /)", str_ljust>("Pads the string on the right.")
//
// A default is None, True, False, a number, 'text', b'bytes', (), sys.maxsize, or <unset> for an empty Value.
// A function returns void, anything that to_python() takes, or a Result of either.
#pragma once

#include "pycore/convert.h"
#include "pycore/sequence.h"
#include "pycore/signature.h"

namespace pycore {
namespace binding {

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

template <class Function>
struct Caller;

// Depends on the function's type alone, so that functions of one type share its instantiation.
template <class R, class... Parameters>
struct Caller<R (*)(Thread&, Parameters...)> {
    using Function = R (*)(Thread&, Parameters...);
    static constexpr size_t arity = sizeof...(Parameters);

    template <class... Done>
    PYCORE_INLINE static Result<Owned> run(Function function, Thread& thread, const Value* bound, const MethodDef* def,
                                           Done&&... done) {
        constexpr size_t position = sizeof...(Done);
        if constexpr (position < arity) {
            using P = __type_pack_element<position, Parameters...>;
            auto converted = convert<P>(thread, bound[position], Parameter{def, position});
            if (converted.failed()) [[unlikely]]
                return Raised{};
            if constexpr (std::is_base_of_v<Object, std::remove_cvref_t<P>>)
                return run(function, thread, bound, def, static_cast<Done&&>(done)..., *converted.value());
            else
                return run(function, thread, bound, def, static_cast<Done&&>(done)...,
                           static_cast<std::conditional_t<std::is_reference_v<P>, P, P&&>>(converted.value()));
        } else if constexpr (std::is_same_v<R, Result<Owned>>) {
            return function(thread, static_cast<Done&&>(done)...);
        } else if constexpr (std::is_void_v<R>) {
            function(thread, static_cast<Done&&>(done)...);
            return None;
        } else if constexpr (std::is_same_v<R, Result<void>>) {
            TRY(function(thread, static_cast<Done&&>(done)...));
            return None;
        } else if constexpr (is_result<R>) {
            return to_python(thread, TRY(function(thread, static_cast<Done&&>(done)...)));
        } else {
            return to_python(thread, function(thread, static_cast<Done&&>(done)...));
        }
    }
};

template <auto Function>
Result<Owned> thunk(Thread& thread, const Value* bound, const MethodDef& def) {
    return Caller<decltype(Function)>::run(Function, thread, bound, &def);
}

template <auto Getter>
Result<Owned> get_property(Thread& thread, Value self) {
    return Caller<decltype(Getter)>::run(Getter, thread, &self, nullptr);
}

template <auto Setter>
Result<void> set_property(Thread& thread, Value self, Value value) {
    const Value bound[] = {self, value};
    TRY(Caller<decltype(Setter)>::run(Setter, thread, bound, nullptr));
    return {};
}

template <class T, class Member>
T& owner_of(Member T::*, Value self) {
    return self.as<T>();
}

template <auto Member>
Result<Owned> get_field(Thread& thread, Value self) {
    return to_python(thread, owner_of(Member, self).*Member);
}

template <auto Member>
Result<void> set_field(Thread&, Value self, Value value) {
    owner_of(Member, self).*Member = value;
    return {};
}

}  // namespace binding

// A module's function, or a method. `__new__(cls, ...)` receives a Type& that is known to be a suitable subclass.
template <FixedString Text, auto Function>
consteval MethodDef method(const char* doc, MethodDef::Binding binding = MethodDef::Binding::Instance) {
    constexpr Signature signature = parse_signature(Text.text);
    static_assert(signature.count == binding::Caller<decltype(+Function)>::arity,
                  "the Python signature and the C++ function differ in their number of parameters");
    static_assert(signature.count <= Signature::max_parameters);
    return {Text.text, doc, binding::thunk<+Function>, signature, binding};
}
template <FixedString Text, auto Function>
consteval MethodDef class_method(const char* doc) {
    return method<Text, Function>(doc, MethodDef::Binding::Class);
}
template <FixedString Text, auto Function>
consteval MethodDef static_method(const char* doc) {
    return method<Text, Function>(doc, MethodDef::Binding::Static);
}

// The getter takes (Thread&, self). The setter takes (Thread&, self, Value), which is empty for `del`.
template <auto Getter, auto Setter = nullptr>
consteval PropertyDef property(const char* name, const char* doc = nullptr) {
    if constexpr (std::is_null_pointer_v<decltype(Setter)>)
        return {name, doc, binding::get_property<+Getter>, nullptr};
    else
        return {name, doc, binding::get_property<+Getter>, binding::set_property<+Setter>};
}
// Shows a data member: `field<&Slice::start>("start")`.
template <auto Member>
consteval PropertyDef field(const char* name, const char* doc = nullptr) {
    return {name, doc, binding::get_field<Member>, nullptr};
}
// The same for an Owned member that programs may set and delete.
template <auto Member>
consteval PropertyDef writable_field(const char* name, const char* doc = nullptr) {
    return {name, doc, binding::get_field<Member>, binding::set_field<Member>};
}

inline constexpr MethodDef generic_class_getitem =
    class_method<"__class_getitem__(cls, arguments, /)", make_generic_alias>("Gives a generic alias, for annotations.");

// A tuple of anything that to_python() takes.
template <class... Items>
Ref<Tuple> pack(Thread& thread, Items&&... items) {
    return Tuple::of(thread, {to_python(thread, static_cast<Items&&>(items))...});
}

}  // namespace pycore
