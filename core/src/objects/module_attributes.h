#pragma once

#include "pycore/module.h"

namespace pycore {

// Each gives empty on a miss, though a descriptor or __getattr__ may still raise AttributeError.
Result<Owned> find_object_attribute(Thread& thread, Value object, Str& name);
Result<Owned> find_module_attribute(Thread& thread, Module& module, Str& name);

}  // namespace pycore
