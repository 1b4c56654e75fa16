// Adding native methods to a type that exists.
#pragma once

#include "pycore/native.h"

namespace pycore {

inline Result<void> add_methods(Thread& thread, Type& type, std::span<const MethodDef> methods) {
    for (const MethodDef& def : methods)
        TRY(type.define(thread, def.name(), NativeFunction::create_method(thread, def, type)));
    return {};
}

}  // namespace pycore
