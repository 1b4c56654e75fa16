// The defaults of a native function, which are the first items of NativeFunction::parameters.
#pragma once

#include "pycore/native.h"
#include "pycore/sequence.h"

namespace pycore {

// A tuple cannot hold an empty value, so two constants stand in.
inline constexpr Value required_parameter = NotImplemented;
inline constexpr Value unset_parameter = Value::ellipsis();

// Whether that many positional arguments, self included, leave only parameters that have defaults.
PYCORE_INLINE bool defaults_complete(const NativeFunction& function, size_t count) {
    const Signature& signature = function.def->signature;
    return function.parameters && count >= signature.required && count <= signature.positional &&
           signature.positional == signature.count;
}

// For a call that defaults_complete() allows. `bound` has the first `count` values.
PYCORE_INLINE Result<Owned> call_with_defaults(Thread& thread, const NativeFunction& function, Value* bound,
                                               size_t count) {
    const MethodDef& def = *function.def;
#pragma clang loop unroll(disable) vectorize(disable)
    for (; count < def.signature.count; ++count) {
        Value fallback = (*function.parameters)[static_cast<Index>(count)];
        bound[count] = fallback == unset_parameter ? Value{} : fallback;
    }
    return def.thunk(thread, bound, def);
}

}  // namespace pycore
