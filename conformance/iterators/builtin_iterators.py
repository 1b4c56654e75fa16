# enumerate, zip, map, filter, reversed and the iterators of sequences.
# level: 0
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


show(
    lambda: list(enumerate("ab", 2**62 - 1)),
    lambda: list(enumerate(start=-1, iterable="ab")),
    lambda: enumerate("a", "b"),
    lambda: enumerate(1),
)
show(
    lambda: list(zip()),
    lambda: list(zip("ab")),
    lambda: list(zip("abc", range(2), "xyz")),
    lambda: zip(1),
    lambda: list(zip("a", "b", strict=True)),
)
show(
    lambda: list(zip("ab", "c", strict=True)),
    lambda: list(zip("a", "b", "cd", strict=True)),
    lambda: [a for a, b in zip("a", "bc", strict=True)],
)
show(
    lambda: list(map(abs, [-1])),
    lambda: list(map(pow, [2, 3], [3, 2], [5, 5, 5])),
    lambda: map(abs),
    lambda: map(abs, 1),
    lambda: map(abs, [], x=1),
)
show(
    lambda: list(filter(None, [0, 1, ""])),
    lambda: list(filter(str.isupper, "aB")),
    lambda: filter(None),
    lambda: list(map(next, [iter("a"), iter("")])),
)
show(
    lambda: list(reversed("abc")),
    lambda: list(reversed((1, 2))),
    lambda: reversed({1}),
    lambda: reversed(iter([])),
    lambda: reversed(),
)


class Countdown:
    def __len__(self):
        return 3

    def __getitem__(self, position):
        return -position


class Irreversible(Countdown):
    __reversed__ = None


class Numbered(enumerate):
    def __next__(self):
        return super().__next__()[::-1]


show(
    lambda: list(reversed(Countdown())),
    lambda: reversed(Irreversible()),
    lambda: [(a, b) for a, b in Numbered("xy")],
    lambda: dict(Numbered("xy")),
)

for iterator in (iter([1, 2, 3]), iter((1, 2, 3)), reversed([1, 2, 3]), reversed("abc")):
    next(iterator)
    print(type(iterator).__name__, iterator.__length_hint__(), iterator.__reduce__()[1:])
    iterator.__setstate__(99)
    print(list(iterator), iterator.__length_hint__(), iterator.__reduce__()[1:])

for iterator in (enumerate("abc", 5), zip("abc", "def", strict=True), map(str, "abc"), filter(None, "abc")):
    next(iterator)
    maker, arguments, *state = iterator.__reduce__()
    print(list(maker(*arguments)), state)

items = [1, 2]
forwards, backwards = iter(items), reversed(items)
print(list(forwards), items.pop(), list(backwards), items.extend([3, 4]), list(forwards), list(backwards))

shared = iter([1, 2, 3])
print([(a, b) for a, b in zip(shared, shared)], list(zip([1, 2], [3])), list(zip([], [1])))
