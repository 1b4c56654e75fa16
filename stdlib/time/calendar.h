#pragma once

#include "pycore/api.h"

namespace pycore::time_module {

// Adds struct_time, its conversions, and the time zone.
Result<void> add_calendar(Thread& thread, Module& module);

}  // namespace pycore::time_module
