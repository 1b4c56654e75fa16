# level: 0
"""Making complex numbers, and their arithmetic."""


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


class Convertible:
    def __init__(self, value):
        self.value = value

    def __complex__(self):
        return self.value


inf, nan = float("inf"), float("nan")
for text in ("1", "j", "-J", "1+j", " ( 1.5-2e3j ) ", "1_0j", "1_j", "1+2", "1 + 2j", "(1", "", "infj", "nan+nanj", "1j+1"):
    show(f"complex({text!r})")
show("complex()", "complex(1, 2)", "complex(1j, 1j)", "complex(imag=-0.0)", "complex(-0.0, 0)", "complex('1', 2)",
     "complex(1, '2')", "complex(None)", "complex(1, None)", "complex(b'1')", "complex(Convertible(2j), 1)",
     "complex(Convertible(1))", "complex(10**400)", "complex(inf, nan)", "complex(1e16, -1e-7)")
show("(1+2j) * (3-4j)", "(1+2j) / (3-4j)", "1 / 2j", "1j / 0", "(1e200+1e200j) / (1e200+1j)", "(1+1j) ** 2", "(1+1j) ** -2",
     "2 ** 1j", "1j ** 0.5", "0j ** 0", "0j ** 2.5", "0j ** -1", "0j ** 1j", "(1e200+1j) ** 5.5", "pow(1j, 2, 3)", "1j // 1",
     "1j < 2j", "abs(3+4j)", "abs(complex(1.7e308, 1.7e308))", "-(1+0j)", "(1+2j).conjugate()", "bool(0j)",
     "2**53 + 1 == complex(2**53)", "1+0j == 1 == 1.0", "hash(1+0j)", "hash(1.5+2j)", "(1+2j).__getnewargs__()", "float(1j)")
for spec in ("", "10", "<12.2f", "+.1e", "#g", "^+15,.1f", "z.0f", "010", "=10", "%", "n", ".3"):
    show(f"format(1234.5-0.25j, {spec!r})", f"format(2j, {spec!r})")
