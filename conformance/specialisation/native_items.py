"""Hot subscripts of native containers, and hot calls of iter(), as their operands change."""
import array
import collections


class Doubled(collections.deque):
    def __getitem__(self, key):
        return 2 * super().__getitem__(key)

    def __setitem__(self, key, value):
        super().__setitem__(key, -value)


def outcomes(use, *cases):
    found = []
    for case in cases:
        for _ in range(200):
            try:
                outcome = repr(use(*case))
            except (IndexError, KeyError, TypeError, ValueError, StopIteration) as error:
                outcome = f"{type(error).__name__}: {error}"
            if found[-1:] != [outcome]:
                found.append(outcome)
    print(*found, sep="\n", end="\n\n")


def store(container, key, value):
    container[key] = value
    return list(container)


queue, numbers, alternate = collections.deque([1, 2, 3]), array.array("b", [4, 5, 6]), slice(None, None, 2)
outcomes(lambda container, key: container[key], (queue, 1), (queue, 3), (numbers, alternate), ("abc", alternate),
         (Doubled([7]), 0), (5, alternate), (object(), 0), ({}, alternate), (list, int), ([1], 0))
outcomes(lambda container: container[1], (queue,), (memoryview(b"xy"),), (Doubled([1, 8]),), (None,), (range(9),))
outcomes(store, (queue, 0, 9), (numbers, 0, "x"), ([1, 2, 3], alternate, "ab"), ([1, 2, 3], alternate, ""),
         (Doubled([1]), 0, 4), ((1,), alternate, ()), (1.5, 0, 0))
outcomes(lambda source: next(iter(source)), ([1],), ("ab",), ((),), (3,), ({"k": 1},))
outcomes(lambda iter, source: iter(source).__class__, (iter, [1]), (len, [1]), (reversed, [1]), (iter, {1}))
