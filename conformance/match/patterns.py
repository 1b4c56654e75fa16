import collections
import enum


class Colour(enum.Enum):
    RED = 1


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y

    def __repr__(self):
        return f"Point({self.x}, {self.y})"


def describe(subject):
    match subject:
        case None | True:
            return "singleton"
        case -1 | 1.5 | 2 + 3j | "text" | b"bytes" | Colour.RED:
            return "value"
        case bool(flag) | float(flag):
            return "self", flag
        case int() as number if number > 100:
            return "large", number
        case []:
            return "empty"
        case ("add", left, right) | ("flip", right, left):
            return "operands", left, right
        case [Point(0, y=height) as first, *_, Point(x=width)]:
            return "ends", height, first, width
        case [[a, b], *middle, (1 | 2) as last]:
            return "nested", a, b, middle, last
        case {"kind": "pair", "items": [first, _], **rest}:
            return "pair", first, rest
        case {Colour.RED: shade} | {0: [shade]}:
            return "shade", shade
        case {}:
            return "mapping"
        case Point(x, y) if x == y:
            return "diagonal", x
        case Point(z=_):
            return "never"
        case [*_]:
            return "sequence"
    return "no match", sorted(set(locals()) - {"subject"})


for subject in (
    None, True, False, 1, -1, 1.5, 2.5, 2 + 3j, "text", "other", b"bytes", bytearray(), Colour.RED, 101, [], range(0),
    ["add", 1, 2], ("flip", 1, 2), ["flip", 1], [Point(0, 5), 1, 2, Point(7, 7)], [Point(1, 5), Point(7, 7)],
    collections.deque([(1, 2), 3, 4, 2]), ["ab", 1], {"kind": "pair", "items": (1, 2), "more": 3}, {Colour.RED: 9},
    {0: [8]}, collections.defaultdict(list), Point(2, 2), Point(1, 2), iter([]).__class__, {1},
):
    print(describe(subject))


class Keys:
    one = also_one = 1


class Listed:
    __match_args__ = ["x"]


class Numbered:
    __match_args__ = (1,)


for subject, pattern in (
    (Point(1, 2), "Point(a, b, c)"), (Point(1, 2), "Point(a, x=b)"), (1, "int(a, b)"), (Keys(), "Keys(a)"),
    (1, "len()"), (Listed(), "Listed(a)"), (Numbered(), "Numbered(a)"), ({1: 1, 2: 2}, "{Keys.one: a, Keys.also_one: b}"),
):
    try:
        exec(f"match subject:\n case {pattern}: pass")
    except (TypeError, ValueError) as error:
        print(repr(error))
