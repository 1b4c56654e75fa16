# level: 0
# Checks shortest float repr, the switch to exponent form, and correctly rounded round() and formatting.
samples = [0.1 + 0.7, 1 / 3, 1e15, 1e16, 9999999999999998.0, 1e22, 1e23, 0.0001, 0.00009999,
           5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, -0.0, 2.0 ** 63,
           2.0 ** 49 + 0.125, 2.0 ** 50 + 0.25, 2.0 ** -44, 123456789.125]
for value in samples:
    print(repr(value), format(value, ".3"), "%g" % value, "%.17g" % value, value.hex())

for value in (0.125, 0.375, 1.005, 2.5, 8.345, -0.004, 1e21, 99.995):
    print(value, round(value), round(value, 2), round(value, -1), "%.2f" % value, f"{value:.0f} {value:.1e}")
print(round(25, -1), round(35, -1), round(-15, -1), round(0.5), round(-0.5, 0), round(1.5, 400))

for value in (complex(0, -0.0), complex(-0.0, 1), 1e16 + 2.5j, complex("inf-nanj"), 1.0 + 0j):
    print(repr(value), format(value, ".2f"))

for text in ("1_0.2_5", " -Infinity ", "1e400", "1e-400", ".5", "5.", "9007199254740993", "1e", "1__0"):
    try:
        print(repr(float(text)))
    except ValueError as error:
        print(error)

state, digest, exact = 12345, 0, 0
for _ in range(3000):
    state = (state * 2862933555777941757 + 3037000493) % 2 ** 64
    value = (state >> 11) * 2.0 ** (state % 200 - 150)
    text = repr(value)
    exact += float(text) == value
    for char in text:
        digest = (digest * 33 + ord(char)) % 998244353
print(exact, digest)
print(sum([0.1] * 10), sum([1e100, 1.0, -1e100]), 7.5 // -2, 7.5 % -2, -0.0 % 3)
