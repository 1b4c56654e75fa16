// `list[int]` and `int | str`, and what they share: finding and replacing the type variables among their arguments.
#pragma once

#include "pycore/api.h"

namespace pycore::builtins {

struct Parameterized : Object {
    Result<Ref<Tuple>> type_parameters(Thread& thread);
    // The arguments, with the type parameters replaced by what stands between the brackets in `self[key]`.
    Result<Ref<Tuple>> substitute(Thread& thread, Value key);

    Ref<Tuple> arguments;
    Ref<Tuple> parameters;  // Found when first needed.
};

struct GenericAlias : Parameterized {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(origin, arguments, parameters); }

    Owned origin;
    bool is_starred = false;
};

struct Union : Parameterized {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(arguments, parameters); }
};

Result<Owned> new_generic_alias(Thread& thread, Value origin, Value arguments);
Result<Owned> new_union(Thread& thread, Value left, Value right);
// A class by its name, and anything else by its repr.
Result<void> append_type(Thread& thread, StrBuilder& text, Value value);

}  // namespace pycore::builtins
