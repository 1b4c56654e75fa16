# Sorting is stable and right for every kind of key, shape of input and length.
# level: 0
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


class Boxed:
    comparisons = 0

    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        Boxed.comparisons += 1
        return self.value < other.value


shapes = {
    "random": lambda n: [below(10**9) - 10**8 for _ in range(n)],
    "few values": lambda n: [below(4) for _ in range(n)],
    "ascending": lambda n: list(range(n)),
    "descending with ties": lambda n: [(n - i) // 3 for i in range(n)],
    "sawtooth": lambda n: [i % 97 for i in range(n)],
    "blocks": lambda n: [(i // 40 * 7919 % 13) * 40 + i % 40 for i in range(n)],
}
keys = [
    lambda v: v,
    lambda v: v * 2**32,
    lambda v: v * 2**70,
    lambda v: v / 7,
    lambda v: v * 1e200,
    lambda v: v if v % 2 else float(v),
    lambda v: f"{v + 10**9:011}",
    lambda v: f"\u20ac{v + 10**9:011}",
    lambda v: (v // 10, str(v % 10)),
    lambda v: [v],
    Boxed,
]
for name, shape in shapes.items():
    digest = 0
    for size in (0, 1, 2, 7, 63, 64, 65, 700):
        values = shape(size)
        for reverse in (False, True):
            orders = [sorted(range(size), key=lambda i: key(values[i]), reverse=reverse) for key in keys]
            assert all(order == orders[0] for order in orders), (name, size)
            assert sorted(values, reverse=reverse) == [values[i] for i in orders[0]]
            digest = hash((digest, *orders[0]))
    print(name, digest)

for values in (range(500), range(500, 0, -1), shapes["random"](40)):
    Boxed.comparisons = 0
    sorted(map(Boxed, values))
    print(Boxed.comparisons)

nan, inf = float("nan"), float("inf")
print(sorted([0.0, -0.0, 0.0, -inf, inf, -1.5, 5e-324]), sorted([3.0, nan, 1.0, 2.0, nan, 0.5]))
print(sorted(["b", "", "a\0", "a", "\xe9", "ab"]), sorted([True, 0, 2, False]), sorted([(1,), (), (1, 0)]))
mixed = [3, 1, 2, "a", 0]
show(
    lambda: mixed.sort(),
    lambda: mixed,
    lambda: mixed.sort(None),
    lambda: mixed.sort(key=1),
    lambda: mixed.sort(key=len),
    lambda: mixed,
    lambda: sorted([(1, 2), (1, "a")]),
)


class Deferring:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        return NotImplemented

    def __gt__(self, other):
        Deferring.__lt__ = lambda left, right: print("replaced") or left.value < right.value
        return self.value > other.value


print([item.value for item in sorted(map(Deferring, [3, 1, 2]))])
