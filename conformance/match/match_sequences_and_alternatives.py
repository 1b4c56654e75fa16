# level: 0
# Checks sequence, literal and alternative patterns, guards, and which names a match binds.
def classify(subject):
    match subject:
        case []:
            return "empty"
        case [("go" | "run") as verb, *rest] if rest:
            return "move", verb, rest
        case [True] | [None]:
            return "singleton"
        case [1 | 2.5 | -3 + 1j as number]:
            return "number", number
        case [x, [y, *_]] | [[y], x]:
            return "nested", x, y
        case [first, *middle, last] if first == last:
            return "ends", middle
        case [*_, "stop"]:
            return "stop"
        case [*items]:
            return "sequence", len(items)
        case str(text) | bytes(text):
            return "text", text
        case _:
            return "other"

class Row(list):
    pass

for subject in ([], (), range(0), ["go"], ["run", 1, 2], ["walk", 1], [True], [1], (1.0,), [-3 + 1j],
                [0, (1, 2)], ([5], 6), [0, "ab"], "go", b"go", bytearray(b"go"), range(4),
                Row([7, 8, 9, 7]), (4, 4), ("a", "b", "stop"), {1: 2}, {1}, memoryview(b"aba")):
    print(type(subject).__name__, classify(subject))
print(classify(iter([1])))

def bindings(subject):
    a = b = "unset"
    match subject:
        case [a, b] if a > b:
            pass
        case [_, _, a]:
            pass
    return a, b

print(bindings([2, 1]), bindings([1, 2]), bindings([1, 2, 3]), bindings([]))
