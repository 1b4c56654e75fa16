# defaultdict, OrderedDict, Counter and namedtuple.
# level: 2
from collections import Counter, OrderedDict, defaultdict, namedtuple
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, show

groups = defaultdict(list, a=[1])
groups["b"].append(2)
show(
    lambda: groups,
    lambda: groups.get("c"),
    lambda: groups.copy(),
    lambda: {0: 0} | groups,
    lambda: groups.__reduce__()[:2],
    lambda: defaultdict()[1],
    lambda: defaultdict(1),
)
groups.default_factory = None
show(lambda: groups["c"], lambda: groups)

od = OrderedDict.fromkeys("abc", 0)
od.move_to_end("a")
od.move_to_end("c", last=False)
od.note = 1
show(
    lambda: od,
    lambda: od.keys(),
    lambda: od.values(),
    lambda: list(reversed(od.items())),
    lambda: dict(od),
    lambda: od.keys() & {"a"},
    lambda: od.__reduce__()[:4],
)
show(
    lambda: od == OrderedDict.fromkeys("abc", 0),
    lambda: od == dict.fromkeys("abc", 0),
    lambda: {1: 2} | od,
    lambda: od.copy(),
    lambda: od.move_to_end(1),
)
show(
    lambda: od.popitem(last=False),
    lambda: od.pop("z", default=1),
    lambda: od.pop("z"),
    lambda: od.setdefault("z"),
    lambda: OrderedDict().popitem(),
)
show(
    lambda: OrderedDict([(1,)]),
    lambda: OrderedDict([(1, 2, 3)]),
    lambda: OrderedDict({}, {}),
    lambda: [od.move_to_end(key) for key in od],
)
od["self"] = od
print(od)

recent = OrderedDict()
for step in range(3000):
    key = below(60)
    recent[key] = step
    recent.move_to_end(key, last=below(3) > 0)
    if len(recent) > 40:
        recent.popitem(last=below(4) == 0)
    if step % 500 == 0:
        print(list(recent))

Point = namedtuple("Point", "x y")
show(
    lambda: Counter("abracadabra").most_common(3),
    lambda: Counter([[]]),
    lambda: Point(1, 2).y,
    lambda: Point.x,
    lambda: Point.x.__doc__,
)
show(lambda: setattr(Point(1, 2), "x", 0), lambda: Point.x.__get__([]), lambda: Point.y.__get__((1,)))
show(lambda: dict.__new__(OrderedDict))
