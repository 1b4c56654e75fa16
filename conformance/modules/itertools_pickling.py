# The tools of itertools can be pickled at any point, with a warning.
# level: 2
import itertools as it
import pickle
import warnings


makers = [
    lambda: it.accumulate([1, 2, 3], initial=5),
    lambda: it.chain("ab", "cd"),
    lambda: it.combinations("abcd", 2),
    lambda: it.combinations_with_replacement("abc", 2),
    lambda: it.compress("abcd", [1, 0, 1, 1]),
    lambda: it.count(1, 2),
    lambda: it.cycle("ab"),
    lambda: it.dropwhile(bool, [1, 0, 1, 2, 3]),
    lambda: it.islice(range(20), 1, 15, 3),
    lambda: it.permutations("abc"),
    lambda: it.product("ab", "cd"),
    lambda: it.repeat(1, 5),
    lambda: it.starmap(pow, [(2, 1), (2, 2), (2, 3)]),
    lambda: it.tee("abcd")[0],
    lambda: it.zip_longest("abcd", "e"),
]
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    for make in makers:
        tool = make()
        for _ in range(3):
            print(list(it.islice(pickle.loads(pickle.dumps(tool)), 4)), end=" ")
            next(tool)
        print()
print({str(warning.message) for warning in caught})
