# Checks calls, attributes, subscripts and loops at one site as it meets one kind of object after another.
# level: 0
class Plain:
    shared = "class value"

    def __init__(self, x=1, y=2):
        self.x, self.y = x, y

    def method(self, n=0):
        return "method", n

    def __call__(self, n):
        return "called", n

    def __getitem__(self, key):
        return [10, 20][key]

    def __repr__(self):
        return type(self).__name__


class Reordered(Plain):
    def __init__(self, x=3):
        self.y = 0
        self.x = x


class Slotted:
    __slots__ = ("x", "method")

    def __init__(self):
        self.x, self.method = "slot", lambda n: ("field", n)


class Computed(Plain):
    x = property(lambda self: "property", lambda self, value: None)
    method = classmethod(lambda cls, n: (cls.__name__, n))


class Fallback:
    method = staticmethod(lambda n: ("static", n))

    def __getattr__(self, name):
        return "fallback " + name


class BadInit:
    def __init__(self, n):
        return n


with_dict, shadowed, emptied = Plain(), Plain(), Slotted()
with_dict.__dict__["z"] = 0
shadowed.__dict__["method"] = lambda n: ("own", n)
del emptied.x
objects = [Plain(), Reordered(), Slotted(), emptied, Computed(), Fallback(), with_dict, shadowed, Computed, Fallback, 5]
callees = [lambda n: n, lambda n, m=4: (n, m), lambda *a: a, lambda: 0, abs, len, str, Plain, Reordered, BadInit, Plain(),
           Plain().method, [].count, None]
containers = [[1, 2], (3, 4), "ab", "\u20acb", b"xy", bytearray(b"pq"), {0: "zero", -1: "last"}, {}, [], Plain(), range(2), 1]


def iterables():
    return [[(1, 2)], ((3, 4),), [[5, 6]], ["ab"], enumerate("a"), zip("a", "b"), zip("a", "b", "c"), {1: 2}.items(),
            (pair for pair in [(7, 8)]), [(1, 2, 3)], [1], range(0)]


def store(target):
    target.x = "stored"
    return target.x


def sweep(label, action, subjects):
    seen = []
    for _ in range(3):
        for position in range(len(subjects())):
            for _ in range(30):
                try:
                    result = repr(action(subjects()[position]))
                except Exception as error:
                    result = f"{type(error).__name__}: {error}"
                if " at 0x" not in result and (position, result) not in seen:
                    seen.append((position, result))
    print(label, *seen, sep="\n  ")


sweep("attribute", lambda subject: subject.x, lambda: objects)
sweep("class value", lambda subject: subject.shared, lambda: objects)
sweep("method", lambda subject: subject.method(1), lambda: objects)
sweep("store", store, lambda: objects)
sweep("call", lambda callee: callee(-2), lambda: callees)
sweep("first item", lambda container: container[0], lambda: containers)
sweep("last item", lambda container, key=-1: container[key], lambda: containers)
sweep("loop", lambda iterable: [item for item in iterable], iterables)
sweep("pairs", lambda iterable: [(second, first) for first, second in iterable], iterables)
