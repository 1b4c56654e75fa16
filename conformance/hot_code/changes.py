# level: 1
# Classes, functions and namespaces that change while compiled code depends on them.
import builtins
import math

N = 2400
SCALE = 3


def each(*changes):
    def run(body):
        results = []
        for change in changes + (None,):
            total = 0
            for i in range(N):
                total += body(i)
                if i == N - 100 and change:
                    change()
            results.append(total)
        print(body.__name__, results)

    return run


class Base:
    factor = 2

    def get(self, n=1):
        return n


class Derived(Base):
    def __init__(self):
        self.x = 5

    def get(self, n=1):
        return super().get(n) + 1

    @property
    def size(self):
        return 7

    @staticmethod
    def fixed():
        return 1

    @classmethod
    def made(cls):
        return cls.factor


class Other:
    factor, x, size = 1000, 2000, 3000

    def get(self, n=1):
        return -n


thing = Derived()


@each(
    lambda: setattr(Base, "get", lambda self, n=1: n * 10),
    lambda: setattr(Base, "factor", 2.5),
    lambda: setattr(Derived.get, "__defaults__", (4,)),
    lambda: setattr(thing, "get", lambda: 100),
    lambda: Derived.__dict__["size"].__init__(lambda self: 70),
    lambda: Derived.__dict__["fixed"].__init__(lambda: 11),
    lambda: thing.__dict__.update(x=6.5),
    lambda: setattr(Derived, "x", property(lambda self: -3)),
    lambda: setattr(thing, "__class__", Other),
)
def attributes(i):
    return thing.get() + thing.factor + thing.x + thing.size + Derived.fixed() + Derived.made()


def helper(n):
    return n % 5


@each(
    lambda: globals().update(SCALE=4),
    lambda: setattr(helper, "__code__", (lambda n: n % 7).__code__),
    lambda: globals().update(helper=abs),
    lambda: globals().update(len=lambda item: 50),
    lambda: globals().pop("len"),
    lambda: globals().update({f"name{n}": n for n in range(200)}),
    lambda: setattr(math, "floor", math.ceil),
    lambda: setattr(builtins, "max", min),
)
def names(i):
    return helper(i) * SCALE + len("abc") + math.floor(i / 3) + max(i, 9)


def through_the_dict():
    space, total = globals(), 0
    for i in range(N):
        space["SCALE"] = i
        total += SCALE
        if i == N - 5:
            space["abs"] = lambda n: 0
        total += abs(-1)
    return total


print(through_the_dict())
code = compile("total = 0\nfor i in range(2400):\n    total += k", "", "exec")
for k in (1, 2.5):
    space, names = {"k": k}, {"k": -k}
    exec(code, space)
    exec(code, space, names)
    print(space["total"], names["total"])


def aliases():
    class Bag:
        pass

    total = 0
    for i in range(N):
        first = Bag()
        second = first if i % 3 else Bag()
        held = [first, second]
        held[0].a = 1
        held[1].b = 2
        held[0].b = 3
        first.me = first
        total += second.b + len(vars(second))
    return total


def shrinking():
    total = 0
    for i in range(N // 4):
        items = [1, 2, 3, 4, 5]
        for item in items:
            total += items.pop() * item
        source = iter(range(7))
        for left, right in zip(source, source):
            total += left * right
        items.extend(len(items) for _ in range(3))
        total += items[-1]
    return total


print(aliases(), shrinking())
table = dict.fromkeys(range(N))
try:
    for key in table:
        if key == N - 2:
            table[-1] = 0
except RuntimeError as error:
    print(error, key)
