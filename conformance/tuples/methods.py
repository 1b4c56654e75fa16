# tuple's methods, operators, hashes and subclasses.
# level: 0
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


t = (3, 1, 4, 1)
show(
    lambda: tuple(),
    lambda: tuple("ab"),
    lambda: tuple(t) is t,
    lambda: tuple(1),
    lambda: tuple(1, 2),
    lambda: tuple(x=1),
    lambda: (1,),
    lambda: tuple[int, ...],
)
show(
    lambda: t[-1],
    lambda: t[4],
    lambda: t["0"],
    lambda: t[::-1],
    lambda: t[:] is t,
    lambda: t * 1 is t,
    lambda: t + () is t,
    lambda: t + [1],
    lambda: 2 * t,
    lambda: t * -1,
)
show(
    lambda: t.index(1, 2),
    lambda: t.index(9),
    lambda: t.count(1),
    lambda: t.__getnewargs__(),
    lambda: t < (3, 2),
    lambda: t > t[:2],
    lambda: t < [1],
    lambda: (1,) < ("a",),
)
show(
    lambda: hash(()),
    lambda: hash((1, 2, 3)),
    lambda: hash((-1, 2**70, 1.5)),
    lambda: hash(((), (0,), frozenset({1}))),
    lambda: hash((1, [])),
)
looped = ([],)
looped[0].append(looped)
print(looped)


class Point(tuple):
    def __new__(cls, x, y):
        return super().__new__(cls, (x, y))


class Labelled(tuple):
    def __init__(self, items, label):
        self.label = label


point = Point(1, 2)
point.note = "kept"
print(point, point.note, point == (1, 2), hash(point) == hash((1, 2)), type(point[:]), type(point + ()), {point: 1}[1, 2])
print(Labelled([], label="none").label, Labelled("ab", label=2), type(tuple(point)))
