# SimpleQueue keeps order, times out, and wakes waiting threads.
# level: 2
import threading
from _queue import SimpleQueue
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show

queue = SimpleQueue()
show(
    lambda: queue.empty(),
    lambda: queue.put(1),
    lambda: queue.put_nowait(2),
    lambda: queue.qsize(),
    lambda: queue.get(),
    lambda: queue.get(timeout=5),
    lambda: SimpleQueue(1),
)
show(
    lambda: queue.get_nowait(),
    lambda: queue.get(False),
    lambda: queue.get(timeout=0.01),
    lambda: queue.get(timeout=-1),
)

results = SimpleQueue()


def square_all():
    while (number := queue.get()) is not None:
        results.put(number * number)


workers = [threading.Thread(target=square_all) for _ in range(4)]
for worker in workers:
    worker.start()
for number in [*range(1000), *[None] * len(workers)]:
    queue.put(number)
print(sum(results.get() for _ in range(1000)))
for worker in workers:
    worker.join()
