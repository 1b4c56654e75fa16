# level: 0
class Flag:
    def __init__(self, name, truth):
        self.name, self.truth = name, truth

    def __bool__(self):
        tested.append(self.name)
        return self.truth

    def __lt__(self, other):
        return Flag(self.name + "<" + other.name, self.truth)

    def __repr__(self):
        return self.name


for text in (
    "a and b or c", "a or b and c", "not (a and not b)", "(a if b else c) or a", "a < b < c", "not a < b < c",
    "(a < b < c) and b", "a is not None and b is None or c", "0 and a or 1 and b",
):
    for form in "{}", "1 if ({}) else 0", "[0 for _ in 'x' if ({})]":
        row = []
        for bits in range(8):
            tested = []
            a, b, c = (Flag(name, bool(bits >> at & 1)) for at, name in enumerate("abc"))
            row.append(f"{eval(form.format(text))}:{','.join(tested)}")
        print(form.format(text), *row)

print(1, 1.0, True, 0.0, -0.0, 0j, -0j, (0, 0.0), (0.0, 0), (-0.0, False), "a", b"a", 1e999, -(2**64), 7 // -2, "abc"[1])
print(2**200 >> 190, len("ab" * 5000), (1, 2) * 2, 3 * "x", "%s" % 1, not 0, ~5, +True, 1 < 2 < 2, (1, 2)[-1], 2**-1)
print({30, 1, 17, 9, 25}, {-1, 2**10, 8, 16, 24, 0}, [n for n in {64, 8, 0, 16}], {8, 0}, {(1, 2), 3, 4.5}, 3 in {1, 3})


def fails_later():
    try:
        return 1 / 0
    except ZeroDivisionError:
        return [1, 2, 3]


print(fails_later(), fails_later() is not fails_later())

for template in "[{}]", "({})", "{{{}}}", "max({})", "[x for x in [{}]]":
    for item in "{}", "n + {}", "*[{}]":
        n = 1
        value = eval(template.format(", ".join(item.format(at * 37 % 1000) for at in range(700))))
        print(template, item, str(value)[:60])
print(sum(eval("{" + ", ".join(f"{at}: n" for at in range(400)) + ", **{0: 5}}").values()))
print(len(eval("dict(" + ", ".join(f"k{at}=n" for at in range(400)) + ", **{'z': 5})")))
print(eval("f'" + "{n}-" * 100 + "'"), eval("n" + " + n" * 1500), eval("0" + " or 0" * 3000))


class Spec:
    def __repr__(self):
        print("repr")
        return "é"

    def __format__(self, spec):
        return f"<{spec}>"


print(f"{Spec()!r:>{print('width') or 3}}|{Spec()!a}|{Spec():{n}.{n}x}|{n = }|{Spec()}|{''}", f"")
