// The heap's bookkeeping. Arenas are cut into pages, and a page is in one of four states:
//
//   Unused --> Current --> Full --> Partial --> Unused
//                 ^--------------------'
//
// Only the current page of a size class is allocated from. Whatever does not fit a block comes from malloc.
// While the heap has a watcher no page is current. Blocks then come from Watched pages, which give notice of each free.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "heap/object_set.h"
#include "heap/weak_table.h"
#include "pycore/collector.h"
#include "pycore/type.h"

namespace pycore {

// AddressSanitizer can only watch what comes from malloc.
inline constexpr bool uses_pages = !__has_feature(address_sanitizer);

// The collector's bits of ObjectHeader::flags.
inline constexpr uint8_t old_flag = 8;        // Has survived a collection.
inline constexpr uint8_t examined_flag = 16;  // Belongs to the collection that is running.
inline constexpr uint8_t frozen_flag = 32;
inline constexpr uint8_t middle_flag = 64;      // Is old, but has survived only collections of generation 0.
inline constexpr uint8_t permanent_flag = 128;  // Is part of a native type or of code, and so in no cycle to free.

// A member of a circular list, or its head.
struct Link {
    Link() = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    bool is_alone() const { return next == this; }
    void insert_after(Link& other) {
        previous = &other;
        next = other.next;
        next->previous = other.next = this;
    }
    void unlink() {
        previous->next = next;
        next->previous = previous;
        previous = next = this;
    }

    Link* previous = this;
    Link* next = this;
};

struct Arena;

struct alignas(Heap::granule) Page : PageHead, Link {
    enum class State : uint8_t { Unused, Current, Full, Partial, Watched };
    // Keeps a current page's countdown from reaching zero.
    static constexpr int32_t current_bias = 1 << 20;

    bool is_traced() const { return size_class >= Heap::classes_per_group; }
    std::byte* blocks() { return reinterpret_cast<std::byte*>(this + 1); }
    // A full page is used again once this many blocks are free, so that it does not change state at every turn.
    int32_t frees_before_reuse() const { return capacity / 8; }
    int32_t blocks_in_use() const;

    Arena* arena = nullptr;
    uint16_t block_size = 0;
    uint16_t capacity = 0;
    uint16_t carved = 0;  // The blocks after these have never been touched.
    uint8_t size_class = 0;
    State state = State::Unused;
};

struct Arena {
    static constexpr size_t size = size_t{2} << 20;
    static constexpr size_t page_count = size / PageHead::page_size;

    Page& page(size_t number) const { return *reinterpret_cast<Page*>(memory + number * PageHead::page_size); }
    size_t number_of(const Page& page) const {
        return static_cast<size_t>(reinterpret_cast<const std::byte*>(&page) - memory) / PageHead::page_size;
    }

    HeapState* heap = nullptr;
    std::byte* memory = nullptr;
    bool is_huge = false;
    size_t pages_begun = 0;
    size_t pages_in_use = 0;
    std::array<bool, page_count> is_young{};  // Traced, and allocated from since the last collection.
};

// Precedes a traced object that came from malloc.
struct alignas(Heap::granule) LargePrefix : Link {
    static LargePrefix& of(Object& object) { return reinterpret_cast<LargePrefix*>(&object)[-1]; }
    Object& object() { return *reinterpret_cast<Object*>(this + 1); }

    HeapState* heap = nullptr;
    size_t size = 0;
};

// When the collector should next run.
struct Schedule {
    size_t interval = 0;        // How far traced memory may grow between runs.
    size_t young_limit = 0;     // A run is due when traced memory exceeds this,
    size_t full_limit = 0;      // and looks at everything if it exceeds this too.
    size_t bulk_since_run = 0;  // Bytes taken from malloc, which a few dead objects could be holding.
    size_t bulk_since_full = 0;
    // Filling gaps in old pages is not growth. But a program that has just asked for a run expects the next to come
    // as soon as it would in CPython, so then it counts against this.
    size_t reuse_allowance = SIZE_MAX;
};

struct HeapState {
    PageHead no_page;  // The current page of a class that has none.
    std::vector<std::unique_ptr<Arena>> arenas;
    Link unused_pages;
    size_t unused_page_count = 0;
    size_t empty_arena_count = 0;
    Link partial_pages[2 * Heap::classes_per_group];
    Link large_objects;  // The traced ones, oldest first.
    size_t traced_bytes = 0;
    void* reserve = nullptr;  // Address space to give back when memory runs out.

    Schedule schedule;
    CollectorControls controls;
    bool is_collecting = false;
    bool is_closing = false;  // No Python code may run any more.
    bool reports_leaks = false;
    WeakTable weak_references;

    class HeapWatcher* watcher = nullptr;
    Link watched_pages[2 * Heap::classes_per_group];  // Those that have a free block.
};

inline bool is_traced(const Shape& shape) { return shape.size_class >= Heap::classes_per_group; }

// Makes an untraced object with no fields out of memory from malloc. `size` is more than a block holds.
Object& adopt_large(Thread& thread, Shape& shape, void* memory, size_t size, bool shrinks);
void free_large(Object& object, bool traced);
// Gives back the memory of an object that has been taken apart.
inline void free_object(Object& object, const Shape& shape) {
    if (object.flags & ObjectHeader::large) [[unlikely]]
        free_large(object, is_traced(shape));
    else
        free_block(&object);
}

// The live traced objects that have none of the `excluded` flags. With old_flag, only young pages are read.
ObjectSet select_traced(HeapState& heap, uint8_t excluded);
std::vector<Object*> list_traced(HeapState& heap, uint8_t excluded);
std::vector<Object*> list_finalizable(HeapState& heap);   // Weak references, and objects that have a finalizer.
size_t count_in_pages(HeapState& heap, bool only_young);  // Of traced objects.
void make_pages_old(Heap& heap);
// Puts off the next young collection, for objects that are about to be made and that it could not free.
void expect_lasting_objects(HeapState& heap, size_t size);

}  // namespace pycore
