# level: 0
"""Every operator on ints around the sizes where their representation changes."""
state = 1


def bits(count):
    global state
    number = 0
    for _ in range(0, count, 32):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        number = number << 32 | state >> 32
    return number & ((1 << count) - 1)


numbers = [0, 1, 3]
for size in (31, 53, 62, 63, 64, 127, 128, 192, 1100):
    numbers += [2**size - 1, 2**size, bits(size) | 1]
numbers += [-number for number in numbers[1:]]


def digest(results):
    total = 0
    for result in results:
        total = (total * 1000003 + int.from_bytes(repr(result).encode())) % (2**89 - 1)
    return total


def attempt(operation, *operands):
    try:
        return operation(*operands)
    except (ArithmeticError, ValueError) as error:
        return error


for name in "add sub mul floordiv mod divmod truediv and or xor lt eq".split():
    method = getattr(int, f"__{name}__")
    print(name, digest(attempt(method, left, right) for left in numbers for right in numbers))
for name in "lshift rshift".split():
    method = getattr(int, f"__{name}__")
    print(name, digest(method(left, count) for left in numbers for count in (0, 1, 2, 61, 63, 64, 65, 127, 128, 200)))
for function in (hash, abs, hex, oct, bin, float, int.__invert__, int.__neg__, int.bit_length, int.bit_count):
    print(function.__name__, digest(attempt(function, number) for number in numbers))
print("pow", digest(attempt(pow, base, power) for base in numbers for power in (-1, 0, 1, 2, 3, 5)))
print("powmod", digest(attempt(pow, a, b, c) for a in numbers[::4] for b in numbers[::7] for c in numbers[::5]))
print("round", digest(round(number, -places) for number in numbers for places in (1, 2, 18, 19, 40, 400)))
print("bytes", digest(attempt(lambda: n.to_bytes(size, order, signed=signed)) for n in numbers
                      for size in (1, 8, 9, 16, 17) for order in ("big", "little") for signed in (False, True)))
floats = [0.0, 0.5, -1.5, 2.0**53, 2.0**62, -(2.0**63), 2.0**64, 2.0**128, 1e308, float("inf"), float("nan")]
print("floats", digest((n < x, n == x, n > x) for n in numbers for x in floats))
for number in numbers:
    size = number.bit_length() // 8 + 1
    assert int(str(number)) == int(hex(number), 0) == int(bin(number), 2) == number
    assert int.from_bytes(number.to_bytes(size, signed=True), signed=True) == number
