# level: 0
# Checks that integers which outgrow a machine word in the middle of a hot loop stay exact.
def climb(start, step):
    value = start
    for _ in range(25000):
        value += step
    return value

def mix(mask):
    state = 88172645463325252 & mask
    for _ in range(20000):
        state ^= (state << 13) & mask
        state ^= state >> 7
        state = (state * 6364136223846793005 + 1) & mask
    return state

def late_growth():
    product, shifted = 1, 1
    for i in range(25000):
        product *= -7 if i >= 24970 else 1
        shifted <<= 3 if i >= 24970 else 0
    return product, shifted

def cubes():
    total = 0
    for i in range(70000):
        total += i * i * i * i
    return total

for bits in (31, 32, 47, 48, 53, 63, 64):
    edge = 2 ** bits
    print(bits, climb(edge - 22000, 1), climb(22000 - edge, -1), climb(edge + 22000, -1))
for bits in (32, 48, 64):
    print(bits, mix(2 ** bits - 1))
print(late_growth())
print(cubes(), sum(i ** 4 for i in range(70000)))
print(sum([2 ** 46] * 20000), sum([2 ** 62, 2 ** 62, -2 ** 63, True]))
