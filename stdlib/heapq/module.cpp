// The _heapq module. An item moves by swaps, so the list is whole whenever a comparison runs.
#include "pycore/api.h"
#include "pycore/tuple_order.h"

namespace pycore {
namespace {

enum class Top : bool { Least, Greatest };

// Whether the item at `first` belongs above the one at `second`.
template <Top Which>
PYCORE_INLINE Result<bool> is_above(Thread& thread, const List& heap, Index first, Index second) {
    Index size = heap.size;
    bool answer = TRY(Which == Top::Least ? key_less(thread, heap[first], heap[second])
                                          : key_less(thread, heap[second], heap[first]));
    if (heap.size != size) [[unlikely]]
        return thread.raise(Exc::RuntimeError, "list changed size during iteration");
    return answer;
}

void swap_items(List& heap, Index first, Index second) { std::swap<Value>(heap.storage[first], heap.storage[second]); }

template <Top Which>
Result<void> rise(Thread& thread, List& heap, Index root, Index position) {
    while (position > root) {
        Index parent = (position - 1) >> 1;
        if (!TRY(is_above<Which>(thread, heap, position, parent)))
            break;
        swap_items(heap, parent, std::exchange(position, parent));
    }
    return {};
}

// Goes all the way down and then back up. Most items belong near the leaves, so that takes the fewest comparisons.
template <Top Which>
Result<void> sink(Thread& thread, List& heap, Index root) {
    Index position = root;
    for (Index child; (child = 2 * position + 1) < heap.size;) {
        if (child + 1 < heap.size)
            child += !TRY(is_above<Which>(thread, heap, child, child + 1));
        swap_items(heap, child, std::exchange(position, child));
    }
    return rise<Which>(thread, heap, root, position);
}

Result<void> push(Thread& thread, List& heap, Value item) {
    TRY(heap.append(thread, item));
    return rise<Top::Least>(thread, heap, 0, heap.size - 1);
}

template <Top Which>
Result<Owned> replace_top(Thread& thread, List& heap, Value item) {
    if (heap.size == 0)
        return thread.raise(Exc::IndexError, "index out of range");
    Owned top = std::exchange(heap.storage[0], item);
    TRY(sink<Which>(thread, heap, 0));
    return top;
}

template <Top Which>
Result<Owned> pop(Thread& thread, List& heap) {
    if (heap.size == 0)
        return thread.raise(Exc::IndexError, "index out of range");
    Owned last = std::move(heap.storage[--heap.size]);
    return heap.size == 0 ? std::move(last) : replace_top<Which>(thread, heap, last);
}

Result<Owned> push_then_pop(Thread& thread, List& heap, Value item) {
    if (heap.size == 0 || !TRY(key_less(thread, heap[0], item)))
        return item;
    return replace_top<Top::Least>(thread, heap, item);
}

template <Top Which>
Result<void> heapify(Thread& thread, List& heap) {
    for (Index root = heap.size / 2; root-- > 0;)
        TRY(sink<Which>(thread, heap, root));
    return {};
}

constexpr MethodDef functions[] = {
    method<"heappush(heap, item, /)", push>("Adds an item to a heap."),
    method<"heappop(heap, /)", pop<Top::Least>>("Removes and gives a heap's least item."),
    method<"heapreplace(heap, item, /)", replace_top<Top::Least>>("Pops, then pushes the item."),
    method<"heappushpop(heap, item, /)", push_then_pop>("Pushes the item, then pops."),
    method<"heapify(heap, /)", heapify<Top::Least>>("Turns a list into a heap, in linear time."),
    method<"_heappop_max(heap, /)", pop<Top::Greatest>>("heappop, for a heap with its greatest item on top."),
    method<"_heapreplace_max(heap, item, /)", replace_top<Top::Greatest>>(
        "heapreplace, for a heap with its greatest item on top."),
    method<"_heapify_max(heap, /)", heapify<Top::Greatest>>("heapify, for a heap with its greatest item on top."),
};

constexpr ModuleSpec heapq_module{.name = "_heapq", .doc = "Binary heaps kept in lists.", .functions = functions};

}  // namespace

PYCORE_MODULE(heapq_module)

}  // namespace pycore
