# level: 2
import gc
import tracemalloc


def allocate(count):
    return [bytes(100 + number % 2 * 1000) for number in range(count)]


def lines(traceback):
    return [frame.lineno for frame in traceback], traceback.total_nframe


earlier = allocate(300)
print(tracemalloc.is_tracing(), tracemalloc.get_traced_memory())
tracemalloc.start(2)
before = tracemalloc.take_snapshot()
kept = allocate(1000)
print(tracemalloc.get_object_traceback(earlier[0]), lines(tracemalloc.get_object_traceback(kept[0])))
top = tracemalloc.take_snapshot().compare_to(before, "traceback")[0]
print(lines(top.traceback)[0], top.count_diff // 100, top.size_diff // 100_000)
del earlier, before, kept[500:]
gc.collect()
print([size // 100_000 for size in tracemalloc.get_traced_memory()][0], tracemalloc.get_traced_memory()[1] > 600_000)
tracemalloc.reset_peak()
print(tracemalloc.get_traced_memory()[1] // 100_000, tracemalloc.get_traceback_limit())
tracemalloc.clear_traces()
print(tracemalloc.get_object_traceback(kept[0]))
cycles = [[] for _ in range(3000)]
for cycle in cycles:
    cycle.append(cycle)
tracemalloc.stop()
del cycles, cycle
print(gc.collect() >= 3000, tracemalloc.get_traced_memory(), sum(map(len, kept + allocate(1000))))
try:
    tracemalloc.start(0)
except ValueError as error:
    print(error)
