# level: 0
# Checks integer operators on values either side of 31, 32, 47, 48, 53, 63 and 64 bits.
def digest(values):
    state = 0
    for value in values:
        for char in str(value):
            state = (state * 131 + ord(char)) % 1000003
    return state

edges = []
for bits in (31, 32, 47, 48, 53, 63, 64):
    top = 1 << bits
    low = -top
    edges += [top - 1, top, top + 1, low - 1, low, low + 1]
    print(bits, (top - 1) + 1, low - 1, -low, abs(low), ~top, low // -1, low % -1, low * -1)
    print("  ", top & -top, (top - 1) | top, low ^ (top - 1), low >> bits, low >> 200, -1 << bits)
    print("  ", divmod(low, 7), divmod(top, -7), hash(top), hash(low), low.bit_length(), hex(low))

small = [-3, -1, 1, 2, 65537]
operators = [
    ("add", lambda a, b: a + b), ("sub", lambda a, b: a - b), ("mul", lambda a, b: a * b),
    ("floordiv", lambda a, b: a // b), ("mod", lambda a, b: a % b), ("and", lambda a, b: a & b),
    ("or", lambda a, b: a | b), ("xor", lambda a, b: a ^ b), ("lt", lambda a, b: a < b),
    ("eq", lambda a, b: a == b), ("truediv", lambda a, b: a / b),
]
for name, apply in operators:
    print(name, digest(apply(a, b) for a in edges + small for b in edges + small))
for count in (0, 1, 15, 16, 31, 32, 63, 64, 65):
    print(count, digest(a << count for a in edges + small), digest(a >> count for a in edges + small))

shrunk = (1 << 90) + 3 - (1 << 90)
print(shrunk, "abcdef"[shrunk], [0] * shrunk, {3: "found"}[shrunk], 2 ** -shrunk, 1 << shrunk)
