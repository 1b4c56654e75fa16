// Argument checks for native constructors, whose subclasses may take keywords that they themselves do not.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

// Raises "name expected at most 1 argument, got 2" and the like.
Result<void> expect_positional(Thread& thread, std::string_view name, Args args, size_t least, size_t most);
Result<void> refuse_keywords(Thread& thread, std::string_view name, Args args);
// For the __new__ of `base`: keywords are left to the __init__ of `cls`, if that is its own.
Result<void> check_new_arguments(Thread& thread, const Type& base, const Type& cls, Args args, size_t least,
                                 size_t most = SIZE_MAX);

// Whether `cls` has another definition of the interned name than `base` has.
inline bool overrides(Thread& thread, const Type& cls, const Type& base, const Str& name) {
    return &cls != &base && cls.lookup(thread, name) != base.lookup(thread, name);
}

// The __new__ of a type whose __init__ reads the arguments.
template <class T>
Ref<T> new_empty(Thread& thread, Type& cls, Args) {
    return make_as<T>(thread, cls);
}

}  // namespace pycore
