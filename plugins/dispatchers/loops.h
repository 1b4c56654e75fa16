// Dispatch loops made from the same bodies as the tail-calling handlers. They run one instruction at a time,
// so fusions have no effect under them.
#pragma once

#include "pycore/dispatch.h"

namespace pycore::dispatchers {

void use_call_loop(Thread& thread);
void use_switch_loop(Thread& thread, bool predicts);

}  // namespace pycore::dispatchers
