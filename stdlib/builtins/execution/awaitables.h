#pragma once

#include "pycore/api.h"

namespace pycore::builtins {

// What anext() gives when it has a default: awaiting it gives `fallback` in place of StopAsyncIteration.
Owned awaitable_with_default(Thread& thread, Value awaitable, Value fallback);

}  // namespace pycore::builtins
