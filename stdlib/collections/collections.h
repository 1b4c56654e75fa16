#pragma once

#include "pycore/api.h"
#include "pycore/constructors.h"
#include "pycore/items.h"
#include "pycore/iterating.h"

namespace pycore::collections {

Result<void> add_deque(Thread& thread, Module& module);
Result<void> add_default_dict(Thread& thread, Module& module);
Result<void> add_ordered_dict(Thread& thread, Module& module);

}  // namespace pycore::collections
