// The allocator's fast paths. Blocks of one size class share an aligned page, so freeing finds the page by masking.
// Objects that can hold references get pages of their own, which the cycle collector walks: a block there is live
// if its count is not zero. So an object pays no word and no list link for being collectable.
#pragma once

#include <new>

#include "pycore/result.h"

namespace pycore {

struct FreeBlock {
    uint64_t zero_count;
    FreeBlock* next;
};

// The start of a page. The heap's own bookkeeping follows it.
struct PageHead {
    static constexpr size_t page_size = 16384;

    FreeBlock* free = nullptr;
    // Blocks to be freed before the heap must hear of it, because the page then is no longer full, or is empty.
    int32_t frees_until_notice = 0;

    static PageHead& of(void* block) {
        return *reinterpret_cast<PageHead*>(reinterpret_cast<uintptr_t>(block) & ~(page_size - 1));
    }
};

struct Heap {
    static constexpr size_t granule = 16;
    static constexpr size_t largest_block = 512;
    static constexpr unsigned classes_per_group = largest_block / granule + 1;

    // Class 0 of each group has no blocks, and stands for everything larger.
    static constexpr unsigned size_class(size_t size, bool traced) {
        return (size <= largest_block ? (size + granule - 1) / granule : 0) + (traced ? classes_per_group : 0);
    }

    // Null if the class's current page is used up.
    PYCORE_INLINE void* try_allocate(unsigned size_class) {
        PageHead& page = *current[size_class];
        FreeBlock* block = page.free;
        if (block) [[likely]] {
            page.free = block->next;
            ++page.frees_until_notice;
        }
        return block;
    }

    PageHead* current[2 * classes_per_group];
    struct HeapState* state;
};

void notice_page(PageHead& page);

PYCORE_INLINE void free_block(void* memory) {
    PageHead& page = PageHead::of(memory);
    page.free = new (memory) FreeBlock{0, page.free};
    if (--page.frees_until_notice == 0) [[unlikely]]
        notice_page(page);
}

// Storage that an object owns, such as a list's items. The caller remembers the size.
Result<void*> allocate_storage(Thread& thread, size_t size);
Result<void*> resize_storage(Thread& thread, void* storage, size_t old_size, size_t new_size);
void free_storage(void* storage, size_t size);

// Raises MemoryError unless that much can be had. Call it before growing a C++ container to a size a program chose.
Result<void> check_allocation(Thread& thread, size_t count, size_t item_size = 1);

}  // namespace pycore
