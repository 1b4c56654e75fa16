# level: 0
# Checks that comprehension variables stay private while closures and := share the enclosing cells.
label = "global"

def shadowing():
    label = "outer"
    def inner():
        return label, [label for label in "ab"], [label for _ in "ab"], label
    return inner(), {label: [label for label in range(2)] for label in "pq"}, label

def capture():
    n = "kept"
    late = [lambda: n for n in range(3)]
    early = [lambda n=n: n for n in range(3)]
    fresh = [[lambda: k for k in range(size)][0] for size in (1, 2, 3)]
    return [f() for f in late], [f() for f in early], [f() for f in fresh], n

def walrus():
    total = 0
    running = [[total := total + a * b for a in (1, 2)] for b in (10, 100)]
    lazy = (total := v for v in (5, 6))
    before = total
    next(lazy)
    return running, before, total

def restored_after_error():
    x = "safe"
    try:
        [1 // x for x in (1, 0)]
    except ZeroDivisionError:
        return x

def generator_binding():
    rows, factor = [1, 2], 1
    lazy = (row * factor for row in rows)
    rows, factor = [7, 8], 100
    return list(lazy)

def emptied_cell():
    value = 1
    peek = lambda: value
    del value
    for attempt in (peek, lambda: [label for _ in "a" for label in label]):
        try:
            attempt()
        except NameError as error:
            print(type(error).__name__, error)

for check in (shadowing, capture, walrus, restored_after_error, generator_binding, emptied_cell):
    print(check.__name__, check())
print([label for label in (1, 2)], label)
