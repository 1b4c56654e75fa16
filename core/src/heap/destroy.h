#pragma once

#include "pycore/value.h"

namespace pycore {

// Releases an object's fields and runs its layout's destructor. Its header stays.
void take_apart(Object& object);

}  // namespace pycore
