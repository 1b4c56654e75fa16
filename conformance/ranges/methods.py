# range and slice, on ints of every size.
# level: 0
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


show(
    lambda: range(),
    lambda: range(1, 2, 3, 4),
    lambda: range(1.0),
    lambda: range(0, 1, 0),
    lambda: range(stop=1),
    lambda: range(True),
    lambda: range(1, 9, 2).__reduce__(),
)
for edge in (0, 2**62, 2**63, -(2**62), 10**30):
    for step in (1, 3, -4, 2**62):
        r = range(edge - 5 * step, edge + 1, step)
        print(r, len(r), list(r)[-2:], list(reversed(r))[:2], r[-1], r[1::2], r[::-1], edge in r, edge - 1 in r)
        print(r.index(edge - step), r.count(edge - step), hash(r), r == r[:], bool(r[9:]))
r = range(0, 10, 3)
show(
    lambda: r[4],
    lambda: r[-5],
    lambda: r["0"],
    lambda: r[::0],
    lambda: r[1.0:],
    lambda: r.index(1),
    lambda: r.index("a"),
    lambda: r.index(3.0),
    lambda: r.count(6.0),
    lambda: 3.0 in r,
)
show(
    lambda: range(0) == range(5, 2),
    lambda: range(1, 2) == range(1, 3, 5),
    lambda: r < r,
    lambda: len(range(2**64)),
    lambda: range(-(2**62), 2**62 - 1)[-1],
)
for r in (range(2, 12, 3), range(10**20, 10**20 + 4)):
    for iterator in (iter(r), reversed(r)):
        next(iterator)
        print(type(iterator).__name__, iterator.__length_hint__(), iterator.__reduce__()[1:])
        iterator.__setstate__(1)
        print(list(iterator))

show(
    lambda: slice(1),
    lambda: slice(1, "a", []),
    lambda: slice(),
    lambda: slice(1, 2, 3, 4),
    lambda: slice(1, 2).__reduce__(),
    lambda: slice(1, 2).step,
)
show(
    lambda: slice(1, 2) == slice(1, 2),
    lambda: slice(1, 2) < slice(1, 3),
    lambda: {slice(1, 2): 0}[slice(1, 2)],
    lambda: hash(slice([])),
)
show(
    lambda: slice(None, None, -1).indices(10**30),
    lambda: slice(-99, 99).indices(5),
    lambda: slice(1).indices(-1),
    lambda: slice("a").indices(1),
)
