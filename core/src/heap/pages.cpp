#include "heap/pages.h"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "heap/malloc_heap.h"
#include "objects/bootstrap.h"
#include "pycore/allocation.h"
#include "pycore/heap_watcher.h"
#include "runtime/thread_table.h"

namespace pycore {
namespace {

constexpr size_t megabyte = size_t{1} << 20;
constexpr size_t reserve_size = 16 * megabyte;
constexpr size_t system_page_size = 4096;
// A huge page takes as long as a hundred page faults, but a program may leave most of it unused. So the first arena,
// of which start-up touches more than that, is one, and then only those of a large heap.
constexpr size_t arenas_before_huge_pages = 8;
// In between, asking for several pages at once is cheaper than a fault on each.
constexpr size_t pages_in_batch = 8;
constexpr size_t unused_bytes_kept = 32 * megabyte;
constexpr size_t bulk_between_runs = 64 * megabyte;
// The sanitizer aborts on a request that malloc would merely refuse.
constexpr size_t largest_request = uses_pages ? PTRDIFF_MAX / 2 : 4096 * megabyte;

void* map_memory(size_t size, int protection) {
    void* memory = mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? nullptr : memory;
}

[[noreturn]] void exit_out_of_memory() {
    std::fputs("pycore: out of memory\n", stderr);
    std::_Exit(1);
}

// Lets an allocation that cannot fail go on, until the next safe point raises MemoryError.
[[gnu::cold]] void draw_on_reserve(Thread& thread) {
    void* reserve = std::exchange(thread.heap.state->reserve, nullptr);
    if (!reserve)
        exit_out_of_memory();
    munmap(reserve, reserve_size);
    thread.interrupt(MemoryExhausted);
}

// For the C++ containers that hold small working data. check_allocation() guards those that a program can make huge.
void on_failed_new() {
    Thread* thread = current_thread_if_any();
    if (!thread)
        exit_out_of_memory();
    draw_on_reserve(*thread);
}

void release_empty_arenas(HeapState& heap) {
    std::erase_if(heap.arenas, [&](const std::unique_ptr<Arena>& arena) {
        if (arena->pages_in_use != 0)
            return false;
        for (size_t number = 0; number < arena->pages_begun; ++number)
            arena->page(number).unlink();
        heap.unused_page_count -= arena->pages_begun;
        munmap(arena->memory, Arena::size);
        return true;
    });
    heap.empty_arena_count = 0;
}

bool restore_reserve(HeapState& heap) {
    if (!heap.reserve)
        heap.reserve = map_memory(reserve_size, PROT_NONE);
    return heap.reserve != nullptr;
}

bool add_arena(HeapState& heap) {
    auto* mapped = static_cast<std::byte*>(map_memory(2 * Arena::size, PROT_READ | PROT_WRITE));
    if (!mapped)
        return false;
    size_t lead = -reinterpret_cast<uintptr_t>(mapped) % Arena::size;
    if (lead != 0)
        munmap(mapped, lead);
    munmap(mapped + lead + Arena::size, Arena::size - lead);
    bool is_huge = (heap.arenas.empty() || heap.arenas.size() >= arenas_before_huge_pages) &&
                   madvise(mapped + lead, Arena::size, MADV_HUGEPAGE) == 0;
    heap.arenas.push_back(std::make_unique<Arena>(Arena{.heap = &heap, .memory = mapped + lead, .is_huge = is_huge}));
    ++heap.empty_arena_count;
    return true;
}

Page& take_unused_page(Thread& thread) {
    HeapState& heap = *thread.heap.state;
    if (!heap.unused_pages.is_alone()) {
        auto& page = static_cast<Page&>(*heap.unused_pages.next);
        page.unlink();
        --heap.unused_page_count;
        return page;
    }
    if (heap.arenas.empty() || heap.arenas.back()->pages_begun == Arena::page_count) {
        if (!restore_reserve(heap))
            thread.interrupt(MemoryExhausted);
        while (!add_arena(heap))
            draw_on_reserve(thread);
    }
    Arena& arena = *heap.arenas.back();
    if (!arena.is_huge && arena.pages_begun % pages_in_batch == 0)
        madvise(&arena.page(arena.pages_begun), pages_in_batch * PageHead::page_size, MADV_POPULATE_WRITE);
    Page& page = *new (&arena.page(arena.pages_begun++)) Page;
    page.arena = &arena;
    return page;
}

void ask_for_collection(Thread& thread) {
    const HeapState& heap = *thread.heap.state;
    if (heap.controls.is_enabled && heap.controls.thresholds[0] != 0 && !heap.is_collecting)
        thread.interrupt(CollectionDue);
}

void note_traced_growth(Thread& thread, size_t size) {
    HeapState& heap = *thread.heap.state;
    heap.traced_bytes += size;
    if (heap.traced_bytes > heap.schedule.young_limit)
        ask_for_collection(thread);
}

void note_reuse(Thread& thread, size_t size) {
    size_t& allowance = thread.heap.state->schedule.reuse_allowance;
    allowance -= std::min(allowance, size);
    if (allowance == 0)
        ask_for_collection(thread);
}

void note_bulk(Thread& thread, size_t size) {
    Schedule& schedule = thread.heap.state->schedule;
    schedule.bulk_since_run += size;
    if (schedule.bulk_since_run > bulk_between_runs)
        ask_for_collection(thread);
}

Page& start_page(Thread& thread, unsigned size_class) {
    Page& page = take_unused_page(thread);
    if (page.arena->pages_in_use++ == 0)
        --thread.heap.state->empty_arena_count;
    page.free = nullptr;
    page.frees_until_notice = 0;
    page.size_class = static_cast<uint8_t>(size_class);
    page.block_size = static_cast<uint16_t>(size_class % Heap::classes_per_group * Heap::granule);
    page.capacity = static_cast<uint16_t>((PageHead::page_size - sizeof(Page)) / page.block_size);
    page.carved = 0;
    if (page.is_traced())
        note_traced_growth(thread, PageHead::page_size);
    return page;
}

void retire_page(Page& page) {
    Arena& arena = *page.arena;
    HeapState& heap = *arena.heap;
    if (page.is_traced()) {
        heap.traced_bytes -= PageHead::page_size;
        // A heap that shrinks and grows back needs no collection, unless it shrank a long way.
        Schedule& schedule = heap.schedule;
        schedule.young_limit = std::min(schedule.young_limit, 2 * heap.traced_bytes + unused_bytes_kept);
    }
    page.state = Page::State::Unused;
    page.unlink();
    page.insert_after(heap.unused_pages);
    ++heap.unused_page_count;
    arena.is_young[arena.number_of(page)] = false;
    if (--arena.pages_in_use != 0)
        return;
    size_t empty_bytes = ++heap.empty_arena_count * Arena::size;
    bool is_mostly_empty = empty_bytes > unused_bytes_kept && 4 * heap.empty_arena_count > 3 * heap.arenas.size();
    if (is_mostly_empty || !heap.reserve) {
        release_empty_arenas(heap);
        restore_reserve(heap);
    }
}

// Links the blocks that start in the next system page, so that a size that is little used touches little memory.
void carve(Page& page) {
    size_t start = sizeof(Page) + size_t{page.carved} * page.block_size;
    size_t room = system_page_size - start % system_page_size;
    size_t count = std::min<size_t>(std::max<size_t>(room / page.block_size, 1), page.capacity - page.carved);
    std::byte* first = page.blocks() + size_t{page.carved} * page.block_size;
    for (size_t position = count; position-- > 0;)
        page.free = new (first + position * page.block_size) FreeBlock{0, page.free};
    page.carved += count;
}

void carve_all(Page& page) {
    while (page.carved < page.capacity)
        carve(page);
}

void mark_young(Page& page) { page.arena->is_young[page.arena->number_of(page)] = page.is_traced(); }

// Spares frees, which are given no thread, the search for a watcher.
constinit std::atomic<int> watched_heap_count;

PYCORE_INLINE void report_free(const void* memory) {
    if (watched_heap_count.load(std::memory_order_relaxed) != 0) [[unlikely]] {
        if (Thread* thread = current_thread_if_any(); thread && thread->heap.state->watcher)
            thread->heap.state->watcher->on_free(memory);
    }
}

PYCORE_INLINE void* report_allocation(Thread& thread, void* memory, size_t size) {
    if (HeapWatcher* watcher = thread.heap.state->watcher) [[unlikely]]
        watcher->on_allocate(memory, size);
    return memory;
}

[[gnu::cold]] void* allocate_watched(Thread& thread, unsigned size_class) {
    Link& pages = thread.heap.state->watched_pages[size_class];
    if (pages.is_alone()) {
        Page& fresh = start_page(thread, size_class);
        carve_all(fresh);
        fresh.state = Page::State::Watched;
        fresh.frees_until_notice = 1;
        fresh.insert_after(pages);
    }
    auto& page = static_cast<Page&>(*pages.next);
    mark_young(page);
    FreeBlock* block = std::exchange(page.free, page.free->next);
    if (!page.free)
        page.unlink();
    return report_allocation(thread, block, page.block_size);
}

[[gnu::cold]] void notice_watched_free(Page& page) {
    HeapState& heap = *page.arena->heap;
    page.frees_until_notice = 1;
    if (page.is_alone())
        page.insert_after(heap.watched_pages[page.size_class]);
    heap.watcher->on_free(page.free);
}

// Puts a current or watched page into the state that its contents call for.
void set_aside(Page& page) {
    carve_all(page);
    int32_t in_use = page.blocks_in_use();
    if (in_use == 0)
        return retire_page(page);
    page.unlink();
    page.state = page.free ? Page::State::Partial : Page::State::Full;
    page.frees_until_notice = page.free ? in_use : page.frees_before_reuse();
    if (page.free)
        page.insert_after(page.arena->heap->partial_pages[page.size_class]);
}

[[gnu::noinline]] void* refill_and_allocate(Thread& thread, unsigned size_class) {
    HeapState& heap = *thread.heap.state;
    if (heap.watcher) [[unlikely]]
        return allocate_watched(thread, size_class);
    PageHead*& current = thread.heap.current[size_class];
    if (current != &heap.no_page) {
        auto& page = static_cast<Page&>(*current);
        if (page.carved < page.capacity) {
            carve(page);
            return thread.heap.try_allocate(size_class);
        }
        page.state = Page::State::Full;
        page.frees_until_notice = page.frees_before_reuse();
    }
    Link& partial = heap.partial_pages[size_class];
    Page& page = partial.is_alone() ? start_page(thread, size_class) : static_cast<Page&>(*partial.next);
    if (page.state == Page::State::Partial && page.is_traced())
        note_reuse(thread, size_t{page.block_size} * (page.capacity - page.blocks_in_use()));
    page.unlink();
    page.state = Page::State::Current;
    page.frees_until_notice += Page::current_bias;
    mark_young(page);
    if (!page.free)
        carve(page);
    current = &page;
    return thread.heap.try_allocate(size_class);
}

constexpr bool fits_block(size_t size) { return uses_pages && size <= Heap::largest_block; }

PYCORE_INLINE void* allocate_block(Thread& thread, unsigned size_class) {
    void* block = thread.heap.try_allocate(size_class);
    return block ? block : refill_and_allocate(thread, size_class);
}

// As realloc(), which leaves the memory as it is on failure.
void* reallocate(Thread& thread, void* memory, size_t size) {
    if (size > largest_request)
        return nullptr;
    if (void* moved = std::realloc(memory, size)) [[likely]]
        return moved;
    release_empty_arenas(*thread.heap.state);
    return std::realloc(memory, size);
}

// The same, for memory that a watcher may know of.
void* resize_large(Thread& thread, void* memory, size_t size) {
    void* moved = reallocate(thread, memory, size);
    if (!moved)
        return nullptr;
    report_free(memory);
    return report_allocation(thread, moved, size);
}

// Null if there is no memory.
void* allocate_large(Thread& thread, size_t size, bool traced) {
    void* memory =
        size <= largest_request ? reallocate(thread, nullptr, size + (traced ? sizeof(LargePrefix) : 0)) : nullptr;
    if (!memory)
        return nullptr;
    populate_malloc_growth();
    if (!traced) {
        note_bulk(thread, size);
        return report_allocation(thread, memory, size);
    }
    auto& prefix = *new (memory) LargePrefix;
    prefix.heap = thread.heap.state;
    prefix.size = size;
    prefix.insert_after(*prefix.heap->large_objects.previous);
    note_traced_growth(thread, size);
    return report_allocation(thread, &prefix.object(), size);
}

PYCORE_INLINE Object& begin_object(void* memory, const Shape& shape, size_t fields_offset, bool is_large) {
    auto& object = *static_cast<Object*>(memory);
    static_cast<ObjectHeader&>(object) = shape.new_header;
    if (is_large)
        object.flags |= ObjectHeader::large;
    std::uninitialized_default_construct_n(&field_at(object, fields_offset), shape.field_count);
    if (shape.owns_type)
        retain(*shape.type);
    return object;
}

template <class Action>
void for_each_traced_page(HeapState& heap, bool only_young, Action action) {
    for (const auto& arena : heap.arenas) {
        for (size_t number = 0; number < arena->pages_begun; ++number) {
            if (only_young && !arena->is_young[number])
                continue;
            if (Page& page = arena->page(number); page.state != Page::State::Unused && page.is_traced())
                action(page);
        }
    }
}

template <class Predicate>
ObjectSet select_where(HeapState& heap, bool only_young, Predicate predicate) {
    auto is_wanted = [&](const Object& object) { return object.refcount != 0 && predicate(object); };
    ObjectSet selected;
    for_each_traced_page(heap, only_young, [&](Page& page) {
        size_t step = page.block_size;
        for (size_t start = 0; start < page.carved; start += ObjectSet::run_length) {
            std::byte* first = page.blocks() + start * step;
            uint64_t members = 0;
            for (size_t at = 0, count = std::min(page.carved - start, ObjectSet::run_length); at < count; ++at)
                members |= uint64_t{is_wanted(*reinterpret_cast<Object*>(first + at * step))} << at;
            selected.add_run(first, step, members);
        }
    });
    auto object_at = [](Link* link) -> Object& { return static_cast<LargePrefix*>(link)->object(); };
    Link* head = &heap.large_objects;
    Link* before = head;
    if (only_young) {
        for (before = head->previous; before != head && !(object_at(before).flags & old_flag);)
            before = before->previous;
    }
    for (Link* link = before->next; link != head; link = link->next) {
        if (is_wanted(object_at(link)))
            selected.add(object_at(link));
    }
    return selected;
}

std::vector<Object*> as_list(const ObjectSet& set) {
    std::vector<Object*> objects;
    objects.reserve(set.size());
    set.for_each([&](Object& object) { objects.push_back(&object); });
    return objects;
}

}  // namespace

int32_t Page::blocks_in_use() const {
    switch (state) {
    case State::Unused:
        return 0;
    case State::Current:
        return frees_until_notice - current_bias;
    case State::Full:
        return capacity - frees_before_reuse() + frees_until_notice;
    case State::Partial:
        return frees_until_notice;
    case State::Watched: {
        int32_t count = capacity;
        for (const FreeBlock* block = free; block; block = block->next)
            --count;
        return count;
    }
    }
    __builtin_unreachable();
}

void notice_page(PageHead& head) {
    auto& page = static_cast<Page&>(head);
    if (page.state == Page::State::Partial)
        return retire_page(page);
    if (page.state == Page::State::Watched)
        return notice_watched_free(page);
    page.frees_until_notice = page.blocks_in_use();
    page.state = Page::State::Partial;
    page.insert_after(*page.arena->heap->partial_pages[page.size_class].previous);
}

Object& allocate_slowly(Thread& thread, Shape& shape) {
    if (uses_pages && shape.size_class % Heap::classes_per_group != 0)
        return begin_object(allocate_block(thread, shape.size_class), shape, shape.fields_offset, false);
    for (;; draw_on_reserve(thread)) {
        if (void* memory = allocate_large(thread, shape.instance_size, is_traced(shape)))
            return begin_object(memory, shape, shape.fields_offset, true);
    }
}

Result<Object*> allocate_variable(Thread& thread, Shape& shape, size_t size) {
    size_t fields_offset = (size + sizeof(Owned) - 1) & ~(sizeof(Owned) - 1);
    if (shape.field_count != 0 && size <= largest_request) [[unlikely]]
        size = fields_offset + shape.field_count * sizeof(Owned);
    if (fits_block(size)) [[likely]] {
        void* block = allocate_block(thread, Heap::size_class(size, is_traced(shape)));
        return &begin_object(block, shape, fields_offset, false);
    }
    void* memory = allocate_large(thread, size, is_traced(shape));
    if (!memory)
        return thread.raise(Exc::MemoryError);
    return &begin_object(memory, shape, fields_offset, true);
}

Result<Object*> resize_variable(Thread& thread, Object& object, size_t old_size, size_t new_size) {
    assert(object.refcount == 1 && !is_traced(*object.shape) && object.shape->field_count == 0);
    bool is_large = (object.flags & ObjectHeader::large) != 0;
    if (is_large && !fits_block(new_size)) {
        bool grows = new_size > old_size;
        if (size_t usable = malloc_usable_size(&object);
            usable >= new_size && (grows || usable - new_size < new_size / 16))
            return &object;
        // Small steps get room to spare, which makes a run of them take linear time.
        size_t size = grows ? std::max(new_size, old_size + old_size / 8) : new_size;
        if (void* moved = resize_large(thread, &object, size))
            return static_cast<Object*>(moved);
        return thread.raise(Exc::MemoryError);
    }
    if (!is_large && Heap::size_class(old_size, false) == Heap::size_class(new_size, false))
        return &object;
    Object& moved = *TRY(allocate_variable(thread, *object.shape, new_size));
    uint8_t flags = (object.flags & ~ObjectHeader::large) | (moved.flags & ObjectHeader::large);
    std::memcpy(static_cast<void*>(&moved), static_cast<void*>(&object), std::min(old_size, new_size));
    moved.flags = flags;
    free_object(object, *object.shape);
    return &moved;
}

Object& adopt_large(Thread& thread, Shape& shape, void* memory, size_t size, bool shrinks) {
    if (void* smaller = shrinks ? std::realloc(memory, size) : nullptr)
        memory = smaller;
    note_bulk(thread, size);
    return begin_object(report_allocation(thread, memory, size), shape, 0, true);
}

void free_large(Object& object, bool traced) {
    report_free(&object);
    if (!traced)
        return std::free(&object);
    LargePrefix& prefix = LargePrefix::of(object);
    prefix.heap->traced_bytes -= prefix.size;
    prefix.unlink();
    std::free(&prefix);
}

Result<void*> allocate_storage(Thread& thread, size_t size) {
    size = std::max<size_t>(size, 1);
    if (fits_block(size)) [[likely]]
        return allocate_block(thread, Heap::size_class(size, false));
    if (void* storage = allocate_large(thread, size, false))
        return storage;
    return thread.raise(Exc::MemoryError);
}

Result<void*> resize_storage(Thread& thread, void* storage, size_t old_size, size_t new_size) {
    if (!storage)
        return allocate_storage(thread, new_size);
    if (!fits_block(old_size) && !fits_block(new_size)) {
        void* moved = resize_large(thread, storage, std::max<size_t>(new_size, 1));
        if (!moved)
            return thread.raise(Exc::MemoryError);
        note_bulk(thread, new_size - std::min(old_size, new_size));
        return moved;
    }
    void* moved = TRY(allocate_storage(thread, new_size));
    std::memcpy(moved, storage, std::min(old_size, new_size));
    free_storage(storage, old_size);
    return moved;
}

void free_storage(void* storage, size_t size) {
    if (!storage)
        return;
    if (fits_block(size))
        return free_block(storage);
    report_free(storage);
    std::free(storage);
}

Result<void> check_allocation(Thread& thread, size_t count, size_t item_size) {
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size))
        return thread.raise(Exc::MemoryError);
    if (size < megabyte)
        return {};
    void* volatile probe = reallocate(thread, nullptr, size);  // Volatile, or the compiler assumes success.
    if (!probe)
        return thread.raise(Exc::MemoryError);
    std::free(probe);
    return {};
}

size_t count_in_pages(HeapState& heap, bool only_young) {
    size_t count = 0;
    for_each_traced_page(heap, only_young, [&](Page& page) { count += page.blocks_in_use(); });
    return count;
}

ObjectSet select_traced(HeapState& heap, uint8_t excluded) {
    return select_where(heap, (excluded & old_flag) != 0,
                        [=](const Object& object) { return !(object.flags & excluded); });
}

std::vector<Object*> list_traced(HeapState& heap, uint8_t excluded) { return as_list(select_traced(heap, excluded)); }

std::vector<Object*> list_finalizable(HeapState& heap) {
    return as_list(select_where(heap, false, [](const Object& object) {
        return !(object.flags & permanent_flag) && (object.kind == Kind::WeakRef || object.shape->type->slots.finalize);
    }));
}

void expect_lasting_objects(HeapState& heap, size_t size) {
    Schedule& schedule = heap.schedule;
    if (schedule.young_limit + size < schedule.full_limit)
        schedule.young_limit += size;
}

void make_pages_old(Heap& heap) {
    for (const auto& arena : heap.state->arenas)
        arena->is_young.fill(false);
    for (PageHead* current : heap.current) {
        if (current != &heap.state->no_page)
            mark_young(static_cast<Page&>(*current));
    }
}

void watch_heap(Heap& heap, HeapWatcher* watcher) {
    HeapState& state = *heap.state;
    watched_heap_count += (watcher != nullptr) - (std::exchange(state.watcher, watcher) != nullptr);
    std::ranges::fill(heap.current, &state.no_page);
    // Setting a page aside may release arenas, so they are listed first.
    std::vector<Page*> open_pages;
    for (const auto& arena : state.arenas) {
        for (size_t number = 0; number < arena->pages_begun; ++number) {
            if (Page& page = arena->page(number);
                page.state == Page::State::Current || page.state == Page::State::Watched)
                open_pages.push_back(&page);
        }
    }
    for (Page* page : open_pages)
        set_aside(*page);
}

Index allocated_block_count(Thread& thread) {
    Index count = 0;
    for (const auto& arena : thread.heap.state->arenas) {
        for (size_t number = 0; number < arena->pages_begun; ++number)
            count += arena->page(number).blocks_in_use();
    }
    return count;
}

void create_heap(Heap& heap) {
    if (!std::get_new_handler())
        std::set_new_handler(on_failed_new);
    heap.state = new HeapState;
    std::ranges::fill(heap.current, &heap.state->no_page);
    heap.state->schedule.young_limit = megabyte;
    heap.state->schedule.full_limit = 8 * megabyte;
    restore_reserve(*heap.state);
}

void destroy_heap(Heap& heap) {
    for (const auto& arena : heap.state->arenas)
        munmap(arena->memory, Arena::size);
    if (heap.state->reserve)
        munmap(heap.state->reserve, reserve_size);
    delete std::exchange(heap.state, nullptr);
}

}  // namespace pycore
