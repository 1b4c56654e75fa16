# level: 2
import cProfile
import doctest
import pstats


def fibonacci(number):
    """
    >>> [fibonacci(number) for number in range(6)]
    [0, 1, 1, 2, 3, 5]
    >>> fibonacci("a")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    TypeError: '<' not supported ...
    >>> for number in 1, 2:
    ...     number
    1
    3
    >>> _ + 1
    3
    >>> def broken(:
    Traceback (most recent call last):
    SyntaxError: invalid syntax
    """
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


print(doctest.testmod(verbose=False))

profile = cProfile.Profile()
print(profile.runcall(lambda: sorted(fibonacci(number) for number in range(10))))
for (_, line, name), (outermost, calls, *_, callers) in sorted(pstats.Stats(profile).stats.items()):
    print(line, name, outermost, calls, sorted(caller[2] for caller in callers))
