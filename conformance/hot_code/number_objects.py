# Numbers that compiled code keeps in registers become the same objects as in the interpreter.


def product_again(x, y):
    first = x * y
    first = None
    other = y * y
    return x * y, other


print({product_again(1e150, 3e100) for _ in range(2600)})


def two_products(x, y):
    x = x * x
    x = x * x * x * x * x * x * x * x
    first, second = x * y, x * y
    return [first] == [second]


print(
    sum(two_products(1.5 if i < 2500 else 1e30, 0.0) for i in range(2600)),
    sum(two_products(1e30, 0.0) for i in range(3000)),
)


def twice(x):
    x = x * x
    x = x * x * x * x * x * x * x * x * 0.0
    z = complex(1, 2) * x
    a, b, c, d, e, f = -x, -x, abs(x), abs(x), z.real, z.real
    return [a] == [b], [c] == [d], [e] == [f]


print([sum(twice(1.5 if i < 2500 else 1e30)[k] for i in range(2600)) for k in range(3)])


def copies(n):
    same = 0
    for i in range(n):
        wide = (i + 9) * 0x7FFFFFFFFFFFFFF1 & 0xFFFFFFFFFFFFFFFF
        real = (1.0 if i < 2000 else 1e60) * 1e60
        other, another = wide, real
        for _ in (1, 2):
            pass
        same += (wide is other) + (real is another)
    return same


print(copies(2600))


def match_wide(n):
    total = 0
    for i in range(n):
        match (i + 5) * 0x7FFFFFFFFFFFFFF1 & 0xFFFFFFFFFFFFFFFF:
            case int(value) if value & 1:
                total += value
    return total


print(match_wide(2600))


def huge_part(n):
    for i in range(n):
        z = 1e300j
        id(i)
        z = z.imag
    return z


print(huge_part(2600))
