# dict's methods and operators, with their errors.
# level: 0
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Lookup:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key * 2


d = {"a": 1, 2: "b", (3, 4): None}
show(
    lambda: dict(d, z=0),
    lambda: dict(Lookup()),
    lambda: dict(["ab", [1, 2]]),
    lambda: dict(zip("ab", "cd")),
    lambda: dict(enumerate("ab")),
    lambda: dict[str, int],
)
show(
    lambda: dict(1),
    lambda: dict([1]),
    lambda: dict(["ab", "c"]),
    lambda: dict(zip("a", "b", "c")),
    lambda: dict({}, {}),
    lambda: d.update(1, 2),
    lambda: hash(d),
)
show(
    lambda: d["a"],
    lambda: d[2.0],
    lambda: d[3, 4],
    lambda: d[5, 6],
    lambda: d[[]],
    lambda: [] in {},
    lambda: d.get(9),
    lambda: d.get(9, 0),
    lambda: d.get(),
    lambda: d.get(key=1),
)
show(
    lambda: d.setdefault("a", 5),
    lambda: d.setdefault("n"),
    lambda: d.pop(2),
    lambda: d.pop(2),
    lambda: d.pop(2, 0),
    lambda: {}.pop([], 0),
    lambda: d.__delitem__(()),
)
show(
    lambda: d.popitem(),
    lambda: {}.popitem(),
    lambda: list(reversed(d)),
    lambda: d.copy(),
    lambda: d.clear(),
    lambda: d,
)
show(
    lambda: dict.fromkeys("aba"),
    lambda: dict.fromkeys({1, 2}, 0),
    lambda: dict.fromkeys({1: 2}),
    lambda: dict.fromkeys(1),
)
show(
    lambda: {1: 2} | {1: 3, 4: 5},
    lambda: {} | [],
    lambda: {}.__ior__([(1, 2)]),
    lambda: {1: 2, 3: 4} == {3: 4, 1: 2.0},
    lambda: {1: 2} != {1: 3},
    lambda: {} < {},
)
print({1: "int", 1.0: "float", True: "bool"}, {-1: 0, -2: 1}, {2**61 - 1: 0, 0: 1}, {(1, (2.0, "x")): 0}[1.0, (2, "x")])


class Defaulting(dict):
    def __missing__(self, key):
        return [key]

    def __setitem__(self, key, value):
        super().__setitem__(key, (value,))


print(Defaulting()[1], Defaulting().get(1), Defaulting(a=1), Defaulting.fromkeys("a"), type(Defaulting().copy()))

for change in (lambda: d.pop(0), lambda: d.update({9: 9}), lambda: d.update({1: 9}), lambda: d.update({9: d.pop(0)})):
    d = dict.fromkeys(range(3))
    keys = iter(d)
    next(keys)
    change()
    show(keys.__length_hint__, lambda: list(keys), lambda: list(keys))

# Keys that are equal but not the same object, of each length and width.
for letter in "a\u20ac\U0001f40d":
    words = ["".join([letter] * size + ["z"]) for size in range(20)]
    table, keys = dict.fromkeys(words), set(words)
    copies = [word[:-1] + "z" for word in words]
    print([sum(word in group for word in copies) for group in (table, keys, table, keys)], letter * 9 in table)
