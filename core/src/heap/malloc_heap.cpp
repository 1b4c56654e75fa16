#include "heap/malloc_heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdlib>

namespace pycore {
namespace {

// A larger step of malloc's heap is for one block, which may never be written to.
constexpr size_t largest_batch = 384 * size_t{1024};
constexpr size_t kept_unused = 512 * size_t{1024};

}  // namespace

void populate_malloc_growth() {
    static constinit std::atomic<std::byte*> known_end;
    auto* end = static_cast<std::byte*>(sbrk(0));
    if (end == known_end.load(std::memory_order_relaxed)) [[likely]]
        return;
    std::byte* start = known_end.exchange(end, std::memory_order_relaxed);
    // A loop that makes and frees a few large objects would have the same pages taken and given back at each turn.
    // Once malloc has freed a mapping, it keeps twice that much.
    if (!start) {
        void* volatile mapping = std::malloc(kept_unused / 2);
        std::free(mapping);
    }
    if (start && start < end && static_cast<size_t>(end - start) <= largest_batch)
        madvise(start, end - start, MADV_POPULATE_WRITE);
}

}  // namespace pycore
