// The first and last steps in the life of an interpreter's objects, in the order in which they are taken.
#pragma once

#include "pycore/thread.h"

namespace pycore {

void create_heap(Heap& heap);

// Fills in Builtins, but for its exceptions. The types have a name, a layout and a base; install_type() adds the rest.
// The thread must be current, and its name() and state() must work.
void create_core_types(Thread& thread);

// Destroys every object that is left, and runs no Python code. The thread must be current, and must hold no object.
// Dispose of the plugins' state before it, and unload their code only after. The table of interned strings must
// still accept forget_interned().
void destroy_all_objects(Thread& thread);

void destroy_heap(Heap& heap);

}  // namespace pycore
