# level: 0
# Checks the iteration and pop order of sets of numbers and tuples, and dict order after edits.
values = [40, 8, 1000, -1, 16, 7, -2, 33, 24, 2 ** 40, 5]
grown = set()
for value in values:
    grown.add(value)
    print(list(grown))
print(set(values), set(reversed(values)), frozenset(values))
print({40, 8, 1000, 16}, {v for v in (40, 8, 1000, 16)}, set(dict.fromkeys(values)))

left, right = set(range(0, 100, 9)), set(range(90, 0, -15))
print(left | right, right | left)
print(left & right, left - right, right ^ left)
print(left.copy(), left.intersection([81, 9, 45]))

grown.discard(8)
grown.discard(40)
grown.add(72)
print(grown, [grown.pop() for _ in range(4)])
grown.add(0)
print([grown.pop() for _ in range(len(grown))])

print({0.5, 2.25, -1.5, 1e20, 3.0, 3}, {(x, y) for x in range(3) for y in range(3)})
print({True, 1, 1.0}, {1.0, True}, hash((1, 2)), hash(0.5), hash(frozenset([1, 2])))

table = dict.fromkeys("abcde", 0)
del table["b"]
table["b"] = 1
table["a"] = 2
print(table.popitem(), table, list(reversed(table)), {"e": 9, "z": 9} | table)
