# Every tool of itertools, with its errors.
# level: 1
import itertools as it


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def some(iterator):
    return list(it.islice(iterator, 7))


show(
    lambda: some(it.count()),
    lambda: some(it.count(2**62 - 2)),
    lambda: some(it.count(0.5, -1)),
    lambda: it.count(True),
    lambda: it.count(1, 1.0),
    lambda: it.count("a"),
)
show(
    lambda: some(it.cycle("abc")),
    lambda: some(it.cycle("")),
    lambda: it.cycle(),
    lambda: it.repeat(1),
    lambda: it.repeat("a", -1),
    lambda: some(it.repeat(0, times=2)),
)
show(
    lambda: some(it.accumulate([1, 2, 3])),
    lambda: some(it.accumulate("ab", max, initial="")),
    lambda: some(it.accumulate([1, "a"])),
)
show(
    lambda: some(it.batched("abcde", 2)),
    lambda: some(it.batched("abc", 2, strict=True)),
    lambda: it.batched("", 0),
    lambda: some(it.pairwise("abc")),
)
show(
    lambda: some(it.chain("ab", [], (1,))),
    lambda: some(it.chain("a", 1)),
    lambda: some(it.chain.from_iterable(it.repeat("xy"))),
    lambda: it.chain(x=1),
)
show(
    lambda: some(it.compress("abcd", [1, 0, 1])),
    lambda: some(it.filterfalse(None, [0, 1])),
    lambda: some(it.starmap(pow, [(2, 3), [3, 2]])),
)
show(
    lambda: some(it.dropwhile(bool, [1, 0, 2])),
    lambda: some(it.takewhile(bool, [1, 0, 2])),
    lambda: it.takewhile(bool),
)
show(
    lambda: some(it.islice(range(20), 2, None, 5)),
    lambda: it.islice("", -1),
    lambda: it.islice("", "a", 1),
    lambda: it.islice("", 0, 1, 0),
    lambda: it.islice(""),
)
show(
    lambda: some(it.zip_longest("abc", "d", fillvalue=0)),
    lambda: some(it.zip_longest()),
    lambda: some(it.zip_longest("", "")),
)
show(
    lambda: some(it.product("ab", range(2))),
    lambda: some(it.product("a", repeat=0)),
    lambda: some(it.product("a", "")),
    lambda: it.product(repeat=-1),
)
show(
    lambda: it.permutations("a", -1),
    lambda: it.permutations("a", "b"),
    lambda: it.combinations("a", -1),
    lambda: it.tee("", -1),
    lambda: it.tee("", 0),
)
for size in range(5):
    for width in range(5):
        for tool in (it.permutations, it.combinations, it.combinations_with_replacement):
            print(*map("".join, tool("abcd"[:size], width)), end=" | ")
        print()

source = iter(range(10))
print(list(it.islice(source, 1, 6, 3)), next(source), list(it.islice(source, 2, 0)), next(source))
print([(key, "".join(group)) for key, group in it.groupby("aAbBBc", str.lower)])
print([(key, list(group)) for key, group in list(it.groupby("aabbc"))])
first, second, third = it.tee(range(200), 3)
print(sum(first), next(second), sum(second.__copy__()), list(zip(second, third))[-1])
reentered, _ = it.tee(map(lambda _: next(reentered), "a"))
show(lambda: next(reentered))
