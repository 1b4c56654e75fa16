#pragma once

#include "pycore/module.h"

namespace pycore::operators {

// itemgetter, attrgetter and methodcaller.
Result<void> add_getters(Thread& thread, Module& module);

}  // namespace pycore::operators
