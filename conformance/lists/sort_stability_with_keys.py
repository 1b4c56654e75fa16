# level: 0
# Checks that sorting keeps equal items in their original order, with keys, reverse and long inputs.
people = [("ivy", 3), ("ash", 1), ("elm", 3), ("oak", 2), ("fir", 1), ("yew", 3), ("box", 2)]
rank = lambda pair: pair[1]
print(sorted(people, key=rank))
print(sorted(people, key=rank, reverse=True))
print(sorted(sorted(people), key=rank, reverse=True))
print(min(people, key=rank), max(people, key=rank))

equal = [1.0, 0, True, -0.0, 1, False, 0.0]
print(sorted(equal), sorted(equal, reverse=True), sorted(equal, reverse=False))
print(sorted(["b", "A", "a", "B"], key=str.lower), sorted([3, -3, 2, -2, 3], key=abs))

calls = []
numbers = [5, 2, 8, 2, 9]
print(numbers.sort(key=lambda n: calls.append(n) or n % 3), numbers, calls)

def shapes(size):
    yield [(i * 7919) % 13 for i in range(size)]
    yield [(size - i) // 5 for i in range(size)]
    yield [i % 70 // 2 * 0.5 for i in range(size)]
    yield [str(i * i % 11) for i in range(size)]
    yield [(i % 2, i % 3 * 2 ** 62) for i in range(size)]

for size in (10, 64, 65, 2000):
    for keys in shapes(size):
        up = sorted(range(size), key=keys.__getitem__)
        down = sorted(range(size), key=keys.__getitem__, reverse=True)
        print(size, up[:6], down[:6], sum(i * v for i, v in enumerate(up + down)))
