# Frames, tracebacks and tracing, seen from inside loops that have run long enough to be compiled.
import sys
import traceback

N = 3000


def stack():
    frame, seen = sys._getframe(1), []
    while frame.f_code.co_name != "<module>":
        seen.append((frame.f_code.co_name, frame.f_lineno, sorted((k, v) for k, v in frame.f_locals.items() if type(v) in (int, float, tuple))))
        frame = frame.f_back
    return seen


class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y
        if x == N - 1:
            print(stack())

    def __add__(self, other):
        scale = 0.5
        return Point(self.x + other.x, (self.y + other.y) * scale)

    @property
    def ratio(self):
        pair = (self.x, self.y)
        return pair[1] / (N - 5 - pair[0])


def inlined():
    total = 0.0
    for i in range(N):
        half = i / 2
        total += (Point(i, half) + Point(0, 1.5)).y
    return total


print(inlined())


def failing():
    for i in range(N):
        point = Point(i, 2.5)
        value = point.ratio


try:
    failing()
except ZeroDivisionError as error:
    print([(entry.name, entry.lineno) for entry in traceback.extract_tb(error.__traceback__)])
    print(error.__traceback__.tb_next.tb_frame.f_locals["value"], error.__traceback__.tb_next.tb_next.tb_frame.f_locals["pair"])


def poke(i):
    if i % 1000 == 999:
        sys._getframe(1).f_locals["step"] = [2, 0.5, 2**70][i // 1000]


def rewritten():
    total, step = 0, 1
    for i in range(N + 100):
        poke(i)
        total += step
    return total


print(rewritten())
events = []


def tracer(frame, event, argument):
    events.append((frame.f_code.co_name, event, frame.f_lineno - frame.f_code.co_firstlineno))
    return tracer


def double(n):
    return n * 2


def switch(i):
    if i == N - 3:
        sys._getframe(1).f_trace = tracer
        sys.settrace(tracer)


def traced():
    total = 0
    for i in range(N):
        switch(i)
        total += double(i)
    sys.settrace(None)
    return total


print(traced(), events)


def depth(n):
    try:
        return depth(n + 1)
    except RecursionError:
        return n


def plain(n):
    return plain(n - 1) + 1 if n else 0


sys.setrecursionlimit(200)
print({depth(0) for _ in range(100)})
for _ in range(100):
    plain(150)
for n in range(196, 201):
    try:
        print(plain(n))
    except RecursionError:
        print("too deep", n)


def numbers(limit):
    for n in range(limit):
        square = n * n
        yield n, square


def watched():
    source, seen = numbers(N), set()
    for n, square in source:
        if n > N - 3:
            seen.add((source.gi_running, source.gi_frame.f_lineno, source.gi_frame.f_locals["square"]))
    return sorted(seen)


print(watched())
