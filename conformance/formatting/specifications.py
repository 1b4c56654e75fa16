# level: 0
"""Seeded random format specifications, applied to each kind of value."""
state = 3


def pick(*choices):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return choices[(state >> 33) % len(choices)]


def attempt(value, spec):
    try:
        return format(value, spec)
    except (ValueError, OverflowError) as error:
        return str(error)


def layout():
    return (pick("", "", "<", "^", "=", "*>", "0=", "\u20ac^") + pick("", "", "+", " ", "-") + pick("", "", "#")
            + pick("", "0") + pick("", "1", "9", "12") + pick("", "", ",", "_"))


for _ in range(120):
    spec = layout() + pick("", "d", "x", "X", "o", "b", "n", "c", "e")
    print(repr(spec), [attempt(value, spec) for value in (0, 97, -1234567, 2**70)])
for _ in range(160):
    spec = layout() + pick("", "", ".0", ".1", ".4", ".17") + pick("", "", "f", "F", "e", "E", "g", "G", "n", "%")
    print(repr(spec), [attempt(value, spec) for value in (-0.0, 2.5, 1000.0, -1234567.891, 1e-5, 1e16, float("-inf"))])
for spec in ("", "5", "^6.2", "05", "\u20ac>4s", ".0", "+", " ", "#", "z", "=3", ",", "d", "\n", ".", "5.f", "ss", ",_", ",,",
             "z.1f", "9" * 30, "\u0665"):
    print(repr(spec), [attempt(value, spec) for value in ("abc", 7, -0.01)])
for spec in ("d", "0d", "5d", "05d", "005d", "12d", "100d", "3.1d", "f", ".0f", ".2f", "8.2f", "08.2f", "2.10f", "5.f", "5dd"):
    print(repr(spec), [attempt(value, spec).strip()[:40] for value in (7, -42, -0.0, 2.675, float("-inf"), float("nan"))],
          len(attempt(7, spec)), len(attempt(-1.5, spec)))
