# level: 0
# Checks that sequences compare by identity first, so a NaN equals only the very same NaN object.
inf = float("inf")
mine, other = float("nan"), float("nan")
print(mine == mine, mine != mine, mine is mine, mine is other)

for kind in (list, tuple):
    row = kind([1.5, mine, other, mine])
    print(kind.__name__, mine in row, inf - inf in row, row.count(mine), row.index(other))
    print(row == kind(row), row == row[:], row[1:2] == row[2:3], row[1:2] == row[3:])
    print(kind([mine, 1]) < kind([mine, 2]), kind([mine, 1]) < kind([other, 2]))

class Holder:
    pass

def through_call(*args, **named):
    return args[0] if args else named["value"]

holder = Holder()
holder.value = mine
routes = [holder.value, through_call(mine), through_call(value=mine), (lambda: mine)(),
          next(v for v in [mine]), float(mine), +mine, mine + 0.0, -mine, abs(mine), mine * 1]
print([value in [mine] for value in routes])

floats = [0.5, mine, 2.5, other]
floats.remove(other)
print(floats, floats[1] is mine, (floats * 3).count(mine))
try:
    floats.remove(other)
except ValueError as error:
    print(error)
print(max(mine, 1.0), max(1.0, mine), min([2.0, mine, 1.0]), sorted([3.0, mine, 1.0, 2.0]))
print([0.0, -0.0].index(-0.0), [0, 0.0, -0.0, False].count(0.0), max(-0.0, 0.0), max(0.0, -0.0))

def hot(probe):
    hits = 0
    for i in range(30000):
        value = probe if i % 1000 == 999 else i * 0.5
        hits += value != value and value in [1.0, mine]
    return hits

print(hot(mine), hot(other))
