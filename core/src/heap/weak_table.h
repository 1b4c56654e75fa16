// Each weakly referenced object's list of references. The shared reference comes first, then the shared proxy.
#pragma once

#include <unordered_map>
#include <vector>

#include "pycore/weakref.h"

namespace pycore {

using WeakTable = std::unordered_map<const Object*, WeakRef*>;

// Kills the references to an object. Those that have callbacks are added to `to_call`, if it is given.
void clear_weak_references(Thread& thread, Object& referent, std::vector<Ref<WeakRef>>* to_call);
// Keeps a pending exception.
void run_weak_callbacks(Thread& thread, std::vector<Ref<WeakRef>> references);
void detach(Thread& thread, WeakRef& reference);

}  // namespace pycore
