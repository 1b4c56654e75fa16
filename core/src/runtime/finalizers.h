#pragma once

#include "pycore/thread.h"

namespace pycore {

// Whether freeing every object could run code that has an effect. If not, shutdown leaves them where they are.
bool is_teardown_observable(Thread& thread);

}  // namespace pycore
