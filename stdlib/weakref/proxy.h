#pragma once

#include "pycore/type.h"

namespace pycore::weakref {

extern const TypeSpec proxy_spec;
extern const TypeSpec callable_proxy_spec;

}  // namespace pycore::weakref
