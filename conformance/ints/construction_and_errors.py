# level: 0
"""Making ints and bools, and what goes wrong."""


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


class Wide(int):
    pass


for text in ("12", " -1_000\n", "+0", "0x1f", "0b_1", "0o7", "010", "00", "0_0", "1__0", "_1", "1_", "", "-", "1 2", "z",
             "\u0663\u0664", "\u2003 7", "1\0", "1.0"):
    show(f"int({ascii(text)})", f"int({ascii(text)}, 0)", f"int({ascii(text)}, 16)")
show("int()", "int(b'12')", "int(bytearray(b'z'), 36)", "int(memoryview(b'34'))", "int(b'\\xff')", "int(-2.9)", "int(1e22)",
     "int(None)", "int(1, 10)", "int(base=2)", "int('1', 1)", "int('1', 37)", "int('11', base=Index(2))", "int(1, 2, 3)",
     "int(float('nan'))", "int(float('inf'))", "int(1j)", "int(Index(3))", "int(Index('3'))", "int('x' * 300)",
     "int('1' * 4301)", "str(10**4300)", "len(str(10**4300 - 1))", "len(hex(10**5000))")
show("Wide(5) + 1", "type(+Wide(5))", "type(Wide(2**70).real)", "Wide('7').__getnewargs__()", "hash(Wide(-1))",
     "type(Wide.from_bytes(b'1'))", "Wide(0) or 'false'", "[10, 20][Wide(1)]")
show("1 // 0", "1 % 0", "divmod(1, 0)", "1 / 0", "0 ** -1", "1 << -1", "1 << 2**100", "0 << 2**100", "-1 >> 2**100",
     "10**400 / 1", "1 / 10**400", "float(10**400)", "pow(2, -1, 4)", "pow(3, -1, 7)", "pow(2, 3, 0)", "pow(2, 3, -5)",
     "pow(2, 3.0, 5)", "(-1) ** (2**100 + 1)", "round(25, -1)", "round(35, -1)", "round(5, 1.0)")
show("(256).to_bytes()", "(-1).to_bytes()", "(1).to_bytes(-1)", "(1).to_bytes(1, 'middle')", "(0).to_bytes(0)",
     "(-128).to_bytes(signed=True)", "(128).to_bytes(signed=True)", "int.from_bytes([1, 0], 'little')",
     "int.from_bytes('a')", "int.from_bytes(3)", "(7).as_integer_ratio()", "(7).is_integer()", "(7).denominator")
show("bool()", "bool([0])", "bool(1, 2)", "bool(x=1)", "True & False", "True | 0", "True ^ True", "True + True", "-True",
     "int.__and__(True, True)", "True.real", "bool.from_bytes(b'\\2')", "f'{True} {True:d} {True:>5}'",
     "type('B', (bool,), {})", "int.__new__(bool, 0)")
