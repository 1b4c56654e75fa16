# Heaps have CPython's layout, and binary searches its results.
# level: 1
import _bisect
import _heapq


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


for make in (lambda n: n, lambda n: n / 3, str, lambda n: (n % 5, str(n))):
    heap = [make(below(100)) for _ in range(25)]
    _heapq.heapify(heap)
    for _ in range(100):
        [_heapq.heappush, _heapq.heapreplace, _heapq.heappushpop][below(3)](heap, make(below(100)))
        if below(3) == 0:
            _heapq.heappop(heap)
    print(heap)
    _heapq._heapify_max(heap)
    print(_heapq._heappop_max(heap), _heapq._heapreplace_max(heap, make(0)), heap[:7])


class Clearing:
    def __lt__(self, other):
        heap.clear()
        return True


show(
    lambda: _heapq.heappop([]),
    lambda: _heapq.heapreplace([], 1),
    lambda: _heapq.heappushpop([], 1),
    lambda: _heapq.heappush((), 1),
    lambda: _heapq.heapify(1),
)
show(lambda: _heapq.heappush([1], "a"), lambda: _heapq.heappush(heap, Clearing()))

data = [1, 2, 2, 2, 5]
for search in (_bisect.bisect_left, _bisect.bisect_right):
    print([search(data, x) for x in range(7)], search(data, 2, 2, 3), search(data, 4, key=lambda n: n * 2))
    show(lambda: search(data, 1, -1), lambda: search(data, 9, hi=9), lambda: search(1, 1), lambda: search(range(2**62), 7))
_bisect.insort_left(data, 2.0)
_bisect.insort_right(data, -2, key=abs)
print(data)
