"""complex() of one argument: text with and without separators, numbers, and subclasses."""


class Sub(complex):
    def __init__(self, value):
        self.given = value


class Convertible:
    def __complex__(self):
        return 3 - 4j


texts = ["1+2j", " (1_0+2_0j) ", "1_j", "_1", "1__0", "1e1_0", "j", "-j", "", "1+", "inf_j", "١+٢j", "1\0"]
for value in [*texts, 2, 2.5, True, 1j, Sub(2j), Convertible(), b"1", None, 10**400]:
    try:
        made = complex(value)
        print(repr(made), type(made).__name__, made is value)
    except (OverflowError, TypeError, ValueError) as error:
        print(type(error).__name__, error)
print(type(Sub("1+2j")).__name__, Sub("1+2j").given, complex(), complex(real=2), complex(imag=2))
