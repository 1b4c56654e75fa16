// The objects that type parameter lists and `type` statements make. The Lib's `typing` has most of their logic.
#pragma once

#include "pycore/api.h"

namespace pycore::typing {

// A value that source text may leave to be worked out when it is first read.
struct Deferred {
    bool is_given() const { return value || evaluate; }
    Result<Owned> get(Thread& thread, Value if_absent);

    Owned value;
    Owned evaluate;
};

template <class... Arguments>
Result<Owned> call_typing(Thread& thread, std::string_view function, const Arguments&... arguments) {
    return call(thread, TRY(import_attr(thread, "typing", function)), arguments...);
}

Value no_default(Thread& thread);
Value calling_module(Thread& thread);  // Its name, or None.
// The same parameters with each TypeVarTuple as `*Ts`.
Result<Ref<Tuple>> with_variadics_unpacked(Thread& thread, const Tuple& parameters);
Result<void> add_type_variables(Thread& thread, Module& module);

}  // namespace pycore::typing
