// The built-in functions, by subject.
#pragma once

#include "pycore/api.h"

namespace pycore::builtins {

// A function that takes Args and leaves checking them to another, but shows the signature that callers must follow.
template <FixedString Text, auto Function>
consteval MethodDef forwarding(const char* doc) {
    MethodDef def = method<"(*args, **kwargs)", Function>(doc);
    def.text = Text.text;
    def.signature.name_length = parse_signature(Text.text).name_length;
    return def;
}

std::span<const MethodDef> object_functions();
std::span<const MethodDef> number_functions();
std::span<const MethodDef> iteration_functions();
std::span<const MethodDef> console_functions();
std::span<const MethodDef> code_functions();

}  // namespace pycore::builtins
