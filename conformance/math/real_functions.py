# level: 1
import math


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


inf, nan = math.inf, math.nan
special = (0.0, -0.0, 0.5, -1, 1, 2.5, 1000, -1e308, inf, -inf, nan)
for name in """acos acosh asin asinh atan atanh cbrt ceil cos cosh degrees erf erfc exp exp2 expm1 fabs floor frexp
        isfinite isinf isnan log log10 log1p log2 modf radians sin sinh sqrt tan tanh trunc ulp""".split():
    print(name)
    for x in special:
        attempt(getattr(math, name), x)
for name in "atan2 copysign fmod pow remainder nextafter log hypot isclose".split():
    print(name)
    for x in (0.0, -2, 1e308, inf, nan):
        for y in (-0.0, 1, -2.5, -inf):
            attempt(getattr(math, name), x, y)
for x in (0, -1, 5, 0.5, 200, inf, -inf):
    attempt(lambda: round(math.gamma(x), 9))
    attempt(lambda: round(math.lgamma(x), 9))
print(math.log(10**400), math.log2(2**5000), math.log10(10**400), math.floor(1e20), math.ceil(True), math.pi, math.e, math.tau)
print(math.nextafter(1, 2, steps=3), math.nextafter(5e-324, -1, steps=2), math.nextafter(0, 1, steps=2**70))
attempt(math.ldexp, 1, 2**70)
attempt(math.ldexp, 1, 1.0)
attempt(math.fma, inf, 0, 1)
attempt(math.fma, 1e308, 10, 1)
attempt(math.sqrt, "a")
attempt(math.sqrt, 10**400)
attempt(math.trunc, "a")
attempt(math.sqrt)
