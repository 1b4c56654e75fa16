# Checks keyword calls, super() and built-ins done in line at hot sites, as what they were specialised for changes.
# level: 0
class Point:
    def __init__(self, x, y=2, *, z=3):
        self.where = x, y, z

    def __repr__(self):
        return f"Point{self.where}"

    def label(self):
        return "point"


class Left(Point):
    def label(self):
        return "left " + super().label()


class Right(Point):
    def label(self):
        return "right " + super().label()


class Both(Left, Right):
    pass


def changing(x, y=5, z=6):
    return x, y, z


def sweep(action, subjects):
    last = None
    for subject in subjects * 2:
        for _ in range(30):
            try:
                result = repr(action(subject))
            except TypeError as error:
                result = str(error)
            if result != last:
                print(" ", result)
            last = result


callees = [lambda x, z: (x, z), lambda x, y=1, *, z, w=4: (x, y, z, w), lambda z, x=0: 0, lambda x, z, /: 0, lambda x, y, z: 0,
           lambda x, *, z, w: 0, lambda *a, **k: (a, k), Point, changing, dict]
sweep(lambda callee: callee(1, z=9), callees)
sweep(lambda defaults: setattr(changing, "__defaults__", defaults) or changing(z=0, x=1), [(5, 6), (7, 8, 9), (1,), None])

left = Left(0)
sweep(lambda item: item.label(), [left, Both(0), Right(0)])
sweep(lambda text: setattr(Point, "label", lambda self: text) or left.label(), ["one", "two"])

pairs = [(1, 2), (2, 1), (1, 1.0), (1.0, 1), (0.0, -0.0), (float("nan"), 1.0), (2**70, 3), ("a", "b"), (1, "a"), (True, 1)]
sweep(lambda pair: (min(pair[0], pair[1]), max(pair[0], pair[1]), max(pair[0], pair[1], pair[0])), pairs)
sweep(lambda bounds: [n for n in range(bounds[0], bounds[1])], [(0, 2), (3, 1), (-2, 0), (2**62 - 2, 2**62), (True, 3), (0, 1.0)])
sweep(lambda maker: [item for item in maker(2)], [range, bytes, lambda n: "ab", list])
sweep(lambda other: (left == other, left != other), [left, Left(0), None, 1, type("Eq", (), {"__eq__": lambda a, b: "eq"})()])
sweep(lambda text: (text <= "b", text > "", text in "abc", "b" < text), ["a", "", "b", "bb", "\u20ac", "\0", "bc"])
