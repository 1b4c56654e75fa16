// The cycle collector. It runs only at safe points: when asked, or when the heap has raised Interrupt::CollectionDue.
#pragma once

#include <vector>

#include "pycore/thread.h"

namespace pycore {

// Generation 0 is the objects made since the last run, and 1 those that have survived only runs of generation 0.
inline constexpr int generation_count = 3;
inline constexpr int oldest_generation = generation_count - 1;

// The values of gc.DEBUG_*.
enum CollectorDebug : int { DebugStats = 1, DebugCollectable = 2, DebugUncollectable = 4, DebugSaveAll = 32 };

struct CollectorControls {
    struct Totals {
        Index collections = 0;
        Index collected = 0;
    };

    bool is_enabled = true;
    // The first scales how far the heap may grow between runs, and 0 stops them. The others are only remembered.
    int thresholds[generation_count] = {2000, 10, 10};
    int debug = 0;
    Totals totals[generation_count];
    int runs_since[generation_count]{};  // Collections of the generation below each, since its own.
    Ref<List> callbacks;                 // gc.callbacks and gc.garbage. Null until that module is imported.
    Ref<List> garbage;
};

CollectorControls& collector_controls(Thread& thread);
void reschedule_collection(Thread& thread);  // Call it after changing the thresholds.

// Gives the number of objects freed. Runs finalizers and callbacks, and reports what they raise as unraisable.
Index collect(Thread& thread, int generation = oldest_generation);
// The answer to Interrupt::CollectionDue.
void collect_as_due(Thread& thread);

// Whether the collector looks into this value.
bool is_traced(Value value);
// Applies the tracer to all that an object owns: its members, its fields and its class.
void trace_object(Object& object, Tracer& tracer);
// The traced objects of one generation, or of all if it is negative. Frozen ones are left out.
std::vector<Owned> traced_objects(Thread& thread, int generation = -1);
Index young_object_count(Thread& thread);
// Frozen objects are never examined.
void freeze_objects(Thread& thread);
void unfreeze_objects(Thread& thread);
Index frozen_object_count(Thread& thread);

// Runs the object's finalizer, unless it has none or that has run. Keeps a pending exception.
void finalize_once(Thread& thread, Object& object);
// The number of blocks in use: sys.getallocatedblocks().
Index allocated_block_count(Thread& thread);

}  // namespace pycore
