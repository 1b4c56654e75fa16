"""Sorts the same numbers by merging, by partitioning and with a heap: list indexing. Also runs on 2.7."""


def merge_sort(items):
    # type: (list[int]) -> list[int]
    if len(items) < 2:
        return items
    left, right = merge_sort(items[: len(items) // 2]), merge_sort(items[len(items) // 2 :])
    merged, taken = [], 0
    for item in left:
        while taken < len(right) and right[taken] < item:
            merged.append(right[taken])
            taken += 1
        merged.append(item)
    return merged + right[taken:]


def quick_sort(items):
    # type: (list[int]) -> list[int]
    if len(items) < 2:
        return items
    pivot = items[len(items) // 2]
    smaller, larger = [item for item in items if item < pivot], [item for item in items if item > pivot]
    return quick_sort(smaller) + [pivot] * items.count(pivot) + quick_sort(larger)


def sink(heap, parent, size):
    # type: (list[int], int, int) -> None
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        if child + 1 < size and heap[child] < heap[child + 1]:
            child += 1
        if heap[parent] >= heap[child]:
            break
        heap[parent], heap[child] = heap[child], heap[parent]
        parent = child


def heap_sort(items):
    # type: (list[int]) -> list[int]
    heap = items[:]
    for parent in reversed(range(len(heap) // 2)):
        sink(heap, parent, len(heap))
    for end in reversed(range(len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(heap, 0, end)
    return heap


def main():
    # type: () -> None
    numbers = [pow(48271, index, 2147483647) % 1000000 for index in range(80000)]
    expected = sorted(numbers)
    for method in (merge_sort, quick_sort, heap_sort):
        assert method(numbers) == expected
    print(expected[len(expected) // 2])


if __name__ == "__main__":
    main()
