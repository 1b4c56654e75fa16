# partial, reduce, cmp_to_key and lru_cache.
# level: 2
from functools import cmp_to_key, lru_cache, partial, reduce
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, show


def echo(*args, **keywords):
    return args, keywords


p = partial(partial(echo, 1, a=1), 2, b=2)
show(
    lambda: p(3, a=0),
    lambda: p.func is echo,
    lambda: p.args,
    lambda: p.keywords,
    lambda: partial(echo, *range(20))(0, k=1),
    lambda: partial(max, 1, key=abs),
)
show(
    lambda: partial(),
    lambda: partial(1),
    lambda: p.__reduce__()[2][1:],
    lambda: p.__setstate__((len,)),
    lambda: p.__setstate__((len, ("ab",), None, {"k": 1})),
)
show(lambda: p(), lambda: p.k)
show(
    lambda: reduce(max, [1, 3, 2]),
    lambda: reduce(max, [], 0),
    lambda: reduce(max, []),
    lambda: reduce(max, 1),
    lambda: reduce(None, [1]),
)
key = cmp_to_key(lambda a, b: b - a)
show(
    lambda: sorted([1, 3, 2], key=key),
    lambda: key(1) > key(obj=2),
    lambda: key(1).obj,
    lambda: key(1) < 1,
    lambda: hash(key(1)),
    lambda: key(),
)

for size in (0, 3, None):
    for typed in (False, True):
        cached = lru_cache(size, typed)(echo)
        for _ in range(200):
            argument = [below(4), float(below(2)), "s"][below(3)]
            cached(argument) if below(3) else cached(argument, k=below(2))
        print(cached.cache_info(), cached.__name__, cached.cache_clear(), cached.cache_info())


class Fibonacci:
    @lru_cache(maxsize=8)
    def of(self, n):
        return n if n < 2 else self.of(n - 1) + self.of(n - 2)


show(lambda: Fibonacci().of(90), lambda: Fibonacci.of.cache_info(), lambda: cached([]), lambda: cached.__reduce__())
