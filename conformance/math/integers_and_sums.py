# level: 1
import math


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


print(math.gcd(), math.gcd(-12, 18), math.gcd(2**100, 6**50, 0), math.lcm(), math.lcm(-4, 6), math.lcm(2**70, 3, 0))
print(math.factorial(25), math.comb(60, 30), math.comb(2**70, 2), math.comb(3, 5), math.perm(5), math.perm(30, 20))
for function, *args in ((math.factorial, -1), (math.factorial, 1.0), (math.factorial, 2**70), (math.isqrt, -1),
                        (math.comb, -1, 1), (math.perm, 1, -1), (math.comb, 2**200, 2**100), (math.gcd, 1, 1.0),
                        (math.fsum, [1e308, 1e308]), (math.fsum, [math.inf, -math.inf]), (math.fsum, [math.nan, 1]),
                        (math.dist, [1], [1, 2]), (math.sumprod, [1], [])):
    attempt(function, *args)
print(math.fsum([]), math.fsum([1e100, 1, -1e100]), math.fsum([2.0**53, -0.5, -(2.0**-54)]), math.fsum([-0.0]))
print(math.prod([2, 3.0], start=2), math.prod(["a", 2]), math.sumprod([1, 2], [3, 4]), math.sumprod([0.1] * 10, [True] * 10))
print(math.hypot(), math.hypot(3e-320, 4e-320), math.hypot(1e308, 1e308), math.dist((1, 2), [4, 6]))

seed = 1


def draw():
    global seed
    seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
    return seed


for _ in range(150):
    xs = [(draw() / 2**63 - 1) * 10.0 ** (draw() % 13 - 6) for _ in range(2 + draw() % 9)]
    root = 1 + (draw() >> draw() % 40 + 20)
    print(math.fsum(xs), math.hypot(*xs), math.sumprod(xs, xs[::-1]), math.isqrt(root * root - 1), math.isqrt(root * root))
print(math.sumprod((2**31, -5, 2**40), (2**61, 1.5, 1.5)))
