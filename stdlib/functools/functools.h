#pragma once

#include "pycore/api.h"
#include "pycore/constructors.h"
#include "pycore/items.h"
#include "pycore/iterating.h"

namespace pycore::functools {

Type& partial_type(Thread& thread);
Type& cache_type(Thread& thread);

}  // namespace pycore::functools
