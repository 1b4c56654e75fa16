# level: 1
import cmath

inf, nan = cmath.inf, cmath.nan
points = (0j, 1, -1, 1j, 0.5 - 2j, complex(-4, -0.0), 1000, complex(inf, 1), complex(1, inf), complex(nan, 1))
for name in "acos acosh asin asinh atan atanh cos cosh exp log log10 sin sinh sqrt tan tanh phase".split():
    for point in points:
        try:
            print(name, point, format(getattr(cmath, name)(point), ".12g"))
        except (ValueError, OverflowError) as error:
            print(name, point, error)
print(cmath.polar(3 + 4j), cmath.rect(2, 0), cmath.rect(inf, 1), cmath.log(8, 2), cmath.infj, cmath.nanj)
print(cmath.isclose(1j, 1j + 1e-10), cmath.isinf(cmath.infj), cmath.isnan(1), cmath.isfinite(nan))
print(cmath.exp(-745 + 0.7j), cmath.acosh(cmath.nanj), cmath.tanh(cmath.nanj), cmath.tan(nan))
