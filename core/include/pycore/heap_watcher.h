// Hearing of each allocation. The heap's fast paths are unchanged: a watched heap keeps them from applying.
#pragma once

#include "pycore/heap.h"

namespace pycore {

// These are called inside the allocator, so they must neither make nor release an object.
class HeapWatcher {
public:
    virtual ~HeapWatcher() = default;

    virtual void on_allocate(const void* memory, size_t size) = 0;  // Of an object, or of storage that one owns.
    virtual void on_free(const void* memory) = 0;                   // Possibly of memory from before the watching.
};

// A heap has one watcher at most. Null ends the watching.
void watch_heap(Heap& heap, HeapWatcher* watcher);

}  // namespace pycore
