// What type.__instancecheck__ and type.__subclasscheck__ do. They honour __class__ and __bases__, and ask no metaclass.
#pragma once

#include "pycore/type.h"

namespace pycore {

Result<bool> default_instance_check(Thread& thread, Value cls, Value instance);
Result<bool> default_subclass_check(Thread& thread, Value cls, Value derived);
// Whether reading __class__ is sure to give the real type, so that it need not be read.
bool reports_real_class(Thread& thread, const Type& type);

}  // namespace pycore
