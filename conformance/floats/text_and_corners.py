# level: 0
"""Floats to and from text, rounding, and the corners of arithmetic."""


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


inf, nan = float("inf"), float("nan")
for text in ("1", " 1_0.5e-1 ", "1_", "1._5", ".5", "5.", ".", "1e", "1e400", "-1e-400", "0.001e312", "+INFINITY", "infinit",
             "-nan", "nan(1)", "0x10", "", "--1", "\u0661.5", "4.9e-324", "2.4e-324"):
    show(f"float({ascii(text)})")
for text in ("0x1.8p1", "-.8", "1p-1074", "1p-1075", "3p-1075", "0x1.fffffffffffff8p1023", "0x1.00000000000008000001", "inf",
             "0x", "1p", "0p99999999999999999999", " 0XAP+0 "):
    show(f"float.fromhex({text!r})")
show("float()", "float(b'2')", "float(None)", "float(1, 2)", "float(x=1)", "(1.5).hex()", "(5e-324).hex()", "(-0.0).hex()",
     "(0.1).as_integer_ratio()", "(-1e20).as_integer_ratio()", "inf.as_integer_ratio()", "nan.as_integer_ratio()",
     "inf.is_integer()", "(-1.5).__floor__()", "(-1.5).__ceil__()", "float.__getformat__('x')")
show("1.0 / 0", "1.0 // 0", "1.0 % 0", "divmod(1.0, 0)", "0.0 ** -1", "1e300 ** 2", "(-8) ** 0.5", "1.0 + 10**400",
     "pow(1.0, 2, 3)", "round(inf)", "round(nan, 1)", "round(1.7e308, -308)", "round(-0.4, 0)", "round(25.0, -1)",
     "round(25.5, -1)", "round(2.675, 2)", "round(0.125, 2)", "round(1.5, 400)", "round(-1.5, -400)")
corners = [0.0, -0.0, 0.5, -1.0, 3.0, -7.5, inf, -inf, nan]
for left in corners:
    print([(left // right, left % right, left**right) for right in corners[3:] if left], hash(left) if left == left else "")

state = 7
for _ in range(60):
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    number = (state >> 11) / 2**53 * 10.0 ** (state % 47 - 23)
    assert float(repr(number)) == float.fromhex(number.hex()) == number
    print(number, hash(number), [round(number, places) for places in (-3, 0, 2, 9, 25)])
for number in (0.5, 1.5, 2.5, 0.125, 0.375, 0.995, 9.5, 1e-20, 1e-30, 2.0**52 - 0.5, 2.0**52, 1844.6744073709552, -0.001):
    print([f"{number:.{places}f}" for places in (0, 1, 2, 16, 19, 20)], round(number))
