# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


class Indexed:
    def __getitem__(self, position):
        return "abc"[position]


items = iter(Indexed())
print(type(items).__name__, next(items), items.__reduce__()[2], list(items), next(items, "end"), "b" in Indexed())
source = [3, 2, 1, 0, 9]
calls = iter(lambda: source.pop(0), 0)
print(type(calls).__name__, list(calls), list(calls), source)
attempt(iter, 1)
attempt(iter, 1, 2)
attempt(next, [])
attempt(next, iter([]))
attempt(lambda: 1 in 2)
print(any([]), all([]), any([0, "", 3]), all([1, "a", ()]))
print(min(3, 1, 2), max([1, 1.0, True]), min([1.0, 1]), max("ab", "c", key=len), min([], default=None), max(1, 2, key=None))
attempt(min, [])
attempt(max, 1, "a")
attempt(max, 1)
nan = float("nan")
print(max(nan, 1), max(1, nan), sorted("bca", reverse=True), sorted([(1, "b"), (1, "a"), (0, "z")], key=lambda p: p[0]))
print(sum([]), sum([1, True]), sum([2**62] * 4), sum([2**61] * 9), sum([0.1] * 10), sum([1, 0.1, 2, 1e100, -1e100]))
print(sum([[1], [2]], []), sum([1j, 2], start=0.5), sum([-0.0], -0.0), sum([1e308, 1e308]), sum([], False))
for start in ("", b"", bytearray()):
    attempt(sum, [], start)
attempt(sum, [1, "a"])
attempt(aiter, [])
attempt(anext, [])
attempt(eval, "items.__reduce__()", {"__builtins__": {}, "items": iter([])})
