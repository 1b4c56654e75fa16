// What type.__instancecheck__ and type.__subclasscheck__ do. They honour __class__ and __bases__, and ask no metaclass.
#pragma once

#include "pycore/type.h"

namespace pycore {

Result<bool> default_instance_check(Thread& thread, Value cls, Value instance);
Result<bool> default_subclass_check(Thread& thread, Value cls, Value derived);

}  // namespace pycore
