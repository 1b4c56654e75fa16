// The built-in functions, by subject.
#pragma once

#include "pycore/api.h"

namespace pycore::builtins {

std::span<const MethodDef> object_functions();
std::span<const MethodDef> number_functions();
std::span<const MethodDef> iteration_functions();
std::span<const MethodDef> console_functions();
std::span<const MethodDef> code_functions();

}  // namespace pycore::builtins
