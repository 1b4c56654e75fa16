// What the _weakref module needs of the core, beyond weakref.h.
#pragma once

#include "pycore/weakref.h"

namespace pycore {

// A reference or proxy of the given type. One of a native type with no callback is shared.
Result<Ref<WeakRef>> create_weak_reference(Thread& thread, Type& type, Value referent, Value callback);
// The start of a list that is linked by `next`, or null. Members whose count is zero are being destroyed.
WeakRef* first_weak_reference(Thread& thread, Value referent);

}  // namespace pycore
