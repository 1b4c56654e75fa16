// What the parts of the native-call machinery share.
#pragma once

#include "pycore/native_defaults.h"

namespace pycore {

// A view of NativeFunction::parameters.
class ParameterTable {
public:
    static constexpr Value required = required_parameter;
    static constexpr Value unset = unset_parameter;

    static Result<ParameterTable> of(Thread& thread, NativeFunction& function) {
        if (!function.parameters) [[unlikely]]
            TRY(read(thread, function));
        return ParameterTable{function.parameters->begin(), function.def->signature.count};
    }

    Value default_of(size_t position) const { return entries[position]; }
    const Str& name_of(size_t position) const { return entries[count + position].as<Str>(); }

    const Value* entries;
    size_t count;

private:
    static Result<void> read(Thread& thread, NativeFunction& function);
};

// As call_native() for a Kind::NativeMethod, with the receiver apart from the other arguments.
Result<Owned> call_native_method(Thread& thread, NativeFunction& method, Value self, Args args);

// Works out why `args`, which leave out any self, do not fit, and raises the TypeError that CPython would.
Raised reject_arguments(Thread& thread, NativeFunction& function, Args args);
// Lets an error about an argument of __new__ or __init__ name the type.
void note_constructor(Thread& thread, const MethodDef& def, const Type& owner);

inline bool is_constructor(const MethodDef& def) { return def.name() == "__new__" || def.name() == "__init__"; }

}  // namespace pycore
