// Saves page faults in the memory that malloc takes from the system.
#pragma once

namespace pycore {

// malloc has no hook for its growth, so this faults in, all at once, what it has taken since the last call.
void populate_malloc_growth();

}  // namespace pycore
