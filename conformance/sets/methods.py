# The methods and operators of set and frozenset, with their errors.
# level: 0
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


s, f = {1, 2, 3}, frozenset({3, 4})
show(
    lambda: set(),
    lambda: frozenset(),
    lambda: f,
    lambda: set(1),
    lambda: set(1, 2),
    lambda: set(x=1),
    lambda: frozenset(1, 2),
    lambda: set([[]]),
    lambda: hash(s),
    lambda: set[int],
)
show(
    lambda: s | f,
    lambda: f | s,
    lambda: s & f,
    lambda: f - s,
    lambda: s ^ f,
    lambda: s | [1],
    lambda: frozenset(f) is f,
    lambda: f.copy() is f,
    lambda: s.copy() is s,
)
show(
    lambda: s.union([9], (8,)),
    lambda: s.intersection([1, 2], {2}),
    lambda: s.difference([1], {2: 0}),
    lambda: f.symmetric_difference([4, 5, 5]),
)
show(
    lambda: s.issubset(range(9)),
    lambda: s.issuperset([1, 1]),
    lambda: s.isdisjoint(f),
    lambda: s < s,
    lambda: s <= s,
    lambda: s > {1},
    lambda: s == frozenset(s),
    lambda: s < [1],
)
show(
    lambda: s.add([]),
    lambda: s.remove(9),
    lambda: s.remove((9,)),
    lambda: s.discard(9),
    lambda: set().pop(),
    lambda: s.pop(),
    lambda: s.__reduce__(),
    lambda: f.add,
)
show(
    lambda: {3, 4} in {f},
    lambda: [] in s,
    lambda: {f}.remove({3, 4}),
    lambda: {f}.remove({5}),
    lambda: hash(f),
    lambda: hash(frozenset()),
    lambda: hash(frozenset({f, 0.5})),
)
s |= {7, 8}
s -= {2}
s &= {3, 7, 8, 9}
s ^= {3, 4}
s.update([1], [2])
s.intersection_update(range(8), range(1, 9))
print(s)
s ^= s
print(s)


class Bag(set):
    def __hash__(self):
        return 1


class Fixed(frozenset):
    pass


bag = Bag()
print(bag, Fixed([1]), type(bag | bag), type(Fixed() & bag), Fixed([1]) in {frozenset([1])})
bag.add(bag)
print(bag)
keys = iter(s)
s.add(0)
show(lambda: next(keys), lambda: s.clear(), lambda: next(keys), lambda: iter({5}).__reduce__()[1])
